"""The first step of a compose stack, with folders for its volumes."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def test_a_private_checkout_is_copied_for_the_services_user_and_utc_is_pointed_out():
    services_user = os.geteuid() or 10001  # only root can act as another
    with tempfile.TemporaryDirectory() as name:
        project, volumes = Path(name, "project"), Path(name, "volumes")
        Path(name).chmod(0o755)
        project.mkdir(mode=0o700)
        (project / "deploy").mkdir()
        (project / "deploy/nats.conf").write_text("# NATS")
        (project / "signalforge.toml").touch(mode=0o600)
        (project / "signalforge.toml").write_text('publish_at = "07:15"')
        volumes.mkdir()
        os.chown(volumes, services_user, -1)
        told = {
            "SIGNALFORGE_HOME": str(volumes),
            "SIGNALFORGE_COMPOSE_POSTGRES": "postgresql://postgres:5432/signalforge",
            "SIGNALFORGE_COMPOSE_NATS": "nats://nats:4222",
            "TZ": "UTC",
        }
        command = [sys.executable, "-m", "signalforge.compose", "prepare", project, volumes]
        done = subprocess.run(command, env=told, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        assert "07:15 (UTC)" in done.stderr and "TZ=" in done.stderr
        assert (volumes / "nats/nats.conf").read_text() == "# NATS"
        assert {file.stat().st_uid for file in volumes.rglob("*")} == {services_user}
