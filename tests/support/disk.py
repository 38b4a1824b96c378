"""Runs newsfs on a disk that fails, through tests/faults/disk-faults.c."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from driver import BUILD, eventually

BOOT_ID = Path("/proc/sys/kernel/random/boot_id").read_bytes().strip()


class Disk:
    """The folder `root`, with a fault of one kind at the call numbered `at`; 0 is never."""

    def __init__(self, root, kind="error", at=0):
        self.root = root
        self.notes = root.parent / "notes"
        shutil.rmtree(self.notes, ignore_errors=True)
        self.notes.mkdir()
        self.environment = {
            **os.environ,
            "LD_PRELOAD": str(BUILD / "tests/faults/disk-faults.so"),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
            "FAULT_ROOT": str(root), "FAULT_NOTES": str(self.notes), "FAULT_KIND": kind, "FAULT_AT": str(at),
        }

    def calls(self):
        return (self.notes / "calls").read_text().splitlines()

    def come_back(self, keeps_names):
        """Leaves what a power cut would: files as they were last synced, and folders too unless it `keeps_names`."""
        shutil.rmtree(self.root)
        self._restore(self.root, (self.notes / "root").read_text(), ".now" if keeps_names else "", {})

    def _restore(self, folder, identity, ending, made):
        folder.mkdir(mode=0o700)
        listing = self.notes / (identity + ending)
        for line in listing.read_text().splitlines() if listing.exists() else []:
            kind, child, name = line.split(" ", 2)
            if kind == "d":
                self._restore(folder / name, child, ending, made)
            elif child in made:
                os.link(made[child], folder / name)
            else:
                content = (self.notes / child).read_bytes() if (self.notes / child).exists() else b""
                made[child] = folder / name
                made[child].write_bytes(content.replace(BOOT_ID, b"0" * len(BOOT_ID)))


@contextmanager
def own_disk(folder, size="16m"):
    """Yields a function that mounts it again with other options."""
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        # The disk stays busy for a moment after a command has ended.
        yield lambda options: eventually(
            lambda: subprocess.run(["mount", "-o", "remount," + options, folder]).returncode == 0)
    finally:
        subprocess.run(["umount", "-l", folder], check=True)


def fill(folder):
    with pytest.raises(OSError), open(folder / "filler", "wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
