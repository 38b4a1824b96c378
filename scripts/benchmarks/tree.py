"""Listing, grepping and reading through the mount, beside the same files on disk, bindfs and mergerfs."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.frame import Bench, report, run_quietly, seconds

PEERS = ("bindfs", "mergerfs")
REPEATS = 5


@contextmanager
def passed_through(bench: Bench, peer: str, folder: Path) -> Iterator[Path]:
    point = bench.work / f"{peer}-mount"
    point.mkdir(exist_ok=True)
    run_quietly([peer, folder, point])
    try:
        yield point
    finally:
        run_quietly(["fusermount3", "-u", point])


def time_walk(name: str, folder: Path, runs: int = 1) -> float:
    """grep looks for what is not there, so it reads everything and exits 1."""
    command = [*name.split(), *(["no-such-words"] if name.startswith("grep") else []), str(folder)]
    return seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=name.split()[0] != "grep"), runs)


def first_and_repeated(name: str, folder: Path) -> tuple[float, float]:
    return time_walk(name, folder), time_walk(name, folder, 3)


def copy_out(bench: Bench, store: Path) -> Path:
    def copy(folder: Path) -> None:
        with bench.mounted(store) as top:
            run_quietly(["cp", "-r", top / "by-date", folder])
    return bench.kept(f"{store.name}-files", copy)


def walk(bench: Bench) -> None:
    store = bench.lot_store()
    plain = copy_out(bench, store)
    count = sum(len(files) for _, _, files in os.walk(plain))
    for name in ("ls -lR", "grep -r", "find"):
        # Both sides start with their own files in the page cache, and a mount that is new.
        time_walk(name, plain)
        on_disk = time_walk(name, plain, REPEATS)
        with bench.mounted(store) as top:
            first, repeated = first_and_repeated(name, top / "by-date")
        if name != "grep -r":
            report(f"{name} of {count:,} items, repeated", repeated, "disk", on_disk)
        for peer in PEERS if name != "find" else ():
            with passed_through(bench, peer, plain) as top:
                peer_first, peer_repeated = first_and_repeated(name, top / "by-date")
            report(f"{name} of {count:,} items, first", first, peer, peer_first)
            report(f"{name} of {count:,} items, repeated", repeated, peer, peer_repeated)


def read_clip(bench: Bench) -> None:
    def file_clip(store: Path) -> None:
        clip = bench.work / "noise.flv"
        run_quietly(["ffmpeg", "-y", "-f", "lavfi", "-i", "nullsrc=s=1280x720:d=6,noise=alls=100:allf=t",
                     "-c:v", "libx264", "-preset", "ultrafast", "-qp", "10", "-pix_fmt", "yuv420p", clip])
        run_quietly(bench.newsfs(store, "add", clip))
        clip.unlink()

    store = bench.kept("clip-store", file_clip)
    plain = copy_out(bench, store)
    (path,) = (found.relative_to(plain) for found in plain.rglob("*.flv"))
    ours, theirs = [], []
    for _ in range(REPEATS):
        with bench.mounted(store) as top:
            ours.append(seconds(["cat", top / path]))
        with passed_through(bench, "bindfs", plain) as top:
            theirs.append(seconds(["cat", top / path]))
    report(f"cat of a {(plain / path).stat().st_size >> 20} MB flv, in a new mount", min(ours), "bindfs", min(theirs))


def run(bench: Bench) -> None:
    walk(bench)
    read_clip(bench)
