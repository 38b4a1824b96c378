"""`ls` and search during a bulk load and a conversion, and a text dropped behind an hour of video."""

import random
import statistics
import time
from pathlib import Path

from benchmarks import generate, watch
from benchmarks.frame import Bench, report, run_quietly, seconds

SAMPLES = 400
PAUSE = 0.005
LOADED_LOTS = (1, 2)
SETTLING = 3


def make_video(folder: Path) -> None:
    """In a codec that has to be encoded again."""
    piece = folder / "piece.avi"
    run_quietly(["ffmpeg", "-f", "lavfi", "-i", "testsrc2=s=1280x720:d=4", "-c:v", "mpeg4", "-q:v", "31", piece])
    run_quietly(["ffmpeg", "-stream_loop", "899", "-i", piece, "-c", "copy", folder / "hour.avi"])
    piece.unlink()


def percentiles(bench: Bench, store: Path, top: Path) -> dict[str, float]:
    """The 99th, of the same days and words each time."""
    chance = random.Random(1)
    listings, searches = [], []
    for word in chance.sample(generate.language(chinese=False).subjects, SAMPLES):
        day = generate.day_of(chance.randrange(bench.lot_size))
        listings.append(seconds(["ls", "-l", top / f"by-date/{day:%Y/%m/%d}"]))
        searches.append(seconds(bench.newsfs(store, "search", "--limit", "20", word)))
        time.sleep(PAUSE)
    return {name: statistics.quantiles(times, n=100)[-1]
            for name, times in (("ls -l of a day", listings), ("search", searches))}


def require_working(bench: Bench, store: Path, files: int) -> None:
    if bench.status(store)["inbox"]["working"] < files:
        raise SystemExit("The work ended before the measurement did; use a higher --limit")


def run(bench: Bench) -> None:
    video, lots = bench.kept("long-video", make_video), [bench.lot(number) for number in LOADED_LOTS]
    store = bench.copy_of(bench.lot_store(), "busy-store")
    with bench.mounted(store) as top:
        idle, idle_drop = percentiles(bench, store, top), watch.drop_until_visible(top)

    with bench.mounted(store) as top:
        run_quietly(["cp", video / "hour.avi", top / "inbox"])
        time.sleep(SETTLING)
        drop = watch.drop_until_visible(top)
        require_working(bench, store, 1)
        report("a text dropped behind an hour of video, until visible", drop, "idle", idle_drop)

        run_quietly(["cp", "-r", *lots, top / "inbox"])
        time.sleep(SETTLING)
        busy = percentiles(bench, store, top)
        require_working(bench, store, 2)
    for work in idle:
        report(f"{work}, 99th percentile, while busy", 1000 * busy[work], "idle", 1000 * idle[work], "ms")
