"""Backups that are interrupted, and files that are none."""

import asyncio
import random
import zipfile

import pytest

from signalforge import backups
from signalforge.home import Home
from signalforge_shared.errors import BadInputError


async def test_an_interrupted_backup_ends_and_leaves_no_file(backend, tmp_path):
    await backend.admin.execute(
        "CREATE TABLE ballast AS SELECT repeat(md5(n::text), 50) FROM generate_series(1, 20000) n"
    )
    folder, chance = Home.at(tmp_path / "out").path, random.Random(0)
    for _ in range(12):
        writing = asyncio.create_task(
            backups.write(backend.admin, Home.at(backend.folder), folder / "backup.zip")
        )
        while not any(b"ballast" in file.read_bytes() for file in folder.iterdir()):  # noqa: ASYNC110
            await asyncio.sleep(0.001)
        for _ in range(chance.randrange(30)):
            await asyncio.sleep(0)
        writing.cancel()
        await asyncio.wait([writing], timeout=20)
        assert writing.cancelled() and not list(folder.iterdir())


def test_an_encrypted_zip_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        archive.writestr("manifest.json", "{}")
        archive.getinfo("manifest.json").flag_bits |= 1  # marks the entry as encrypted
    with pytest.raises(BadInputError, match="encrypted"):
        backups.open_backup(tmp_path / "backup.zip")
