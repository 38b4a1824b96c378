"""A standby on loopback: how far it lags under load, and how long it takes to replace a killed primary.

It drops 500 stories a second into a primary, and times how long new items of its tree take to appear in the
standby's. It then kills the primary, and times `promote` and the first drop after it. It is also the first part
of `cluster`.
"""

import json
import os
import signal
import statistics
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from benchmarks import generate
from benchmarks.frame import Bench, report, run_quietly, seconds
from loopback import BUCKET, Cluster

FIRST_STORIES = 5000
STORIES_A_DROP = 50
DROPS_A_SECOND = 10
LOAD_SECONDS = 12
PATIENCE = 120


def wait_until(is_done: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not is_done():
        if time.monotonic() > deadline:
            raise SystemExit("standby: it has hung")
        time.sleep(0.01)


def lots(first: int, size: int, count: int) -> list[str]:
    stories = generate.stories(first, size * count)
    return ["".join(json.dumps(row) + "\n" for row in islice(stories, size)) for _ in range(count)]


def drop_steadily(inbox: Path, drops: list[str]) -> None:
    start = time.monotonic()
    with suppress(OSError):  # The mount is killed at the end.
        for number, text in enumerate(drops):
            time.sleep(max(0, start + number / DROPS_A_SECOND - time.monotonic()))
            (inbox / f"{number}.jsonl").write_text(text)


def delays(first: Path, second: Path) -> list[float]:
    """For items that have just appeared in the first tree, the seconds until the second has them."""
    waiting: dict[str, float] = {}
    found: list[float] = []
    seen = set(os.listdir(first / "latest"))
    end = time.monotonic() + LOAD_SECONDS

    def probe() -> bool:
        nonlocal seen
        if time.monotonic() < end:
            before, seen = seen, set(os.listdir(first / "latest"))
            if new := seen - before:
                waiting[Path(min(new)).stem.rpartition("_")[2]] = time.monotonic()
        for item in [item for item in waiting if (second / "item" / item).exists()]:
            found.append(time.monotonic() - waiting.pop(item))
        time.sleep(0.05)
        return time.monotonic() >= end and not waiting

    wait_until(probe)
    return found


def takes_a_drop(tree: Path) -> bool:
    with suppress(OSError):
        (tree / "inbox" / "after.txt").write_text("The second machine has taken over\n\nIt files this story.\n")
        return True
    return False


def measure(bench: Bench, cluster: Cluster) -> None:
    os.environ.update(cluster.variables())
    primary, standby, inputs = (bench.fresh(f"standby-{name}") for name in ("first", "second", "inputs"))
    replica = f"s3://{BUCKET}/replica"
    for number, text in enumerate(lots(0, FIRST_STORIES, 2)):
        (inputs / f"{number}.jsonl").write_text(text)
    drops = lots(2 * FIRST_STORIES, STORIES_A_DROP, 2 * LOAD_SECONDS * DROPS_A_SECOND)

    def items(store: Path) -> int:
        return int(subprocess.check_output(bench.newsfs(store, "search", "--count")))

    run_quietly(bench.newsfs(primary, "config", "set", "s3.endpoint", cluster.endpoint))
    run_quietly(bench.newsfs(primary, "blobs", "move", f"s3://{BUCKET}/blobs"))
    alone = seconds(bench.newsfs(primary, "add", inputs / "0.jsonl"))
    cluster.spawn("primary", bench.newsfs(primary, "replicate", replica))
    cluster.wait_until("primary", lambda: bench.status(primary).get("replica", {}).get("as_of"))
    replicating = seconds(bench.newsfs(primary, "add", inputs / "1.jsonl"))
    report(f"add {FIRST_STORIES:,} more stories, while replicating", replicating, "no replica", alone)
    run_quietly(bench.newsfs(standby, "standby", replica))
    cluster.spawn("standby", bench.newsfs(standby, "replicate"))
    wait_until(lambda: items(standby) == items(primary))

    with bench.mounted(standby) as second, bench.mounted(primary) as first:
        dropper = threading.Thread(target=drop_steadily, args=(first / "inbox", drops))
        dropper.start()
        lags = delays(first, second)
        os.kill(int(os.getxattr(first, "user.newsfs.pid")), signal.SIGKILL)
        cluster.send("primary", signal.SIGKILL)
        start = time.monotonic()
        run_quietly(bench.newsfs(standby, "promote"))
        promoted = time.monotonic() - start
        replicated = items(standby)
        wait_until(lambda: takes_a_drop(second))
        wait_until(lambda: items(standby) > replicated)
        filing = time.monotonic() - start
        dropper.join()
        lost = items(primary) - replicated
        run_quietly(bench.newsfs(primary, "mount", first))  # to be unmounted

    run_quietly(bench.newsfs(standby, "check"))
    print(f"behind the primary at {STORIES_A_DROP * DROPS_A_SECOND} stories a second: "
          f"{statistics.median(lags):.1f} s (median of {len(lags)}), {max(lags):.1f} s at most")
    print(f"after kill -9: promoted in {promoted:.1f} s, first drop filed after {filing:.1f} s; "
          f"{lost} of {replicated + lost:,} items had not reached the replica")
    cluster.stop("standby", signal.SIGTERM)


def run(bench: Bench) -> None:
    cluster = Cluster(bench.fresh("cluster"), bench.program)
    try:
        cluster.start_s3()
        measure(bench, cluster)
    finally:
        cluster.stop_all()
