import subprocess
import sys

import pytest

from signalforge_lab import faults


@pytest.mark.timeout(900)
def test_a_freeze_a_sleep_a_full_disk_and_a_lost_network_lose_nothing():
    command = [sys.executable, "-m", "signalforge_lab.faults", "4", "0", *faults.SPELLS]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "4 faults" in done.stdout, done.stderr
