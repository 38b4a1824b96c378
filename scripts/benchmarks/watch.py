"""Watching a running newsfs: when a drop shows, and how much memory the processes hold."""

import os
import re
import subprocess
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from benchmarks.frame import seconds

PATIENCE = 600


def drop_until_visible(point: Path) -> float:
    """The seconds until a new text is in latest/, with the two that every file is left to settle."""
    mark = uuid.uuid4().hex

    def drop() -> None:
        (point / "inbox" / f"{mark}.txt").write_text(f"Ferry {mark} sails\n\nIt is the {mark[::-1]} this year.\n")
        deadline = time.monotonic() + PATIENCE
        while not any(mark in name for name in os.listdir(point / "latest")):
            if time.monotonic() > deadline:
                raise SystemExit("A dropped text did not show")
            time.sleep(0.01)
    return seconds(drop)


def daemon_of(point: Path) -> int:
    return int(os.getxattr(point, "user.newsfs.pid"))


def megabytes_held(pid: int) -> float:
    """Resident in the process and those below it, with a page that several share counted once."""
    try:
        usage = Path(f"/proc/{pid}/smaps_rollup").read_text()
    except OSError:
        return 0
    children = subprocess.run(["pgrep", "--parent", str(pid)], capture_output=True).stdout.split()
    return (sum(map(int, re.findall(r"^Pss: +(\d+)", usage, re.MULTILINE))) * 1024 / 1e6
            + sum(megabytes_held(int(child)) for child in children))


def most_megabytes_during(work: Callable[[], object], pid: int) -> float:
    with ThreadPoolExecutor(1) as pool:
        doing, most = pool.submit(work), 0.0
        while not doing.done():
            wait([doing], timeout=0.25)
            most = max(most, megabytes_held(pid))
        doing.result()
    return most
