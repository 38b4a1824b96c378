"""A loopback cluster: `standby`, two workers beside one, and balanced slices beside one queue for each key.

See docs/performance.md for the method.
"""

import heapq
import os
import random
import resource
import signal
import statistics
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import standby
from benchmarks.frame import Bench, report, run_quietly, seconds
from loopback import Cluster

CLIPS = 12
BUSY_SOURCE_CLIPS = 10
SOURCES = 64
SIMULATED_FILES = 5000
JOB_SECONDS = 0.005  # The round trips of one slice.


def make_clips(folder: Path) -> None:
    """Clips of 2 to 6 seconds that must be encoded, from one busy source and some quiet ones."""
    for number in range(CLIPS):
        path = folder / f"source-{max(0, number + 1 - BUSY_SOURCE_CLIPS)}" / f"clip-{number}.avi"
        path.parent.mkdir(exist_ok=True)
        run_quietly(["ffmpeg", "-f", "lavfi", "-i", f"testsrc2=960x540:d={2 + number % 5},hue=h={number * 30}",
                     "-f", "lavfi", "-i", f"sine={200 + 40 * number}", "-shortest", "-q:v", "6", path])


@contextmanager
def workers(cluster: Cluster, count: int) -> Iterator[None]:
    cores = sorted(os.sched_getaffinity(0))
    for number in range(count):
        cluster.start_worker(f"worker-{number}", "--processes", "1", core=cores[number % len(cores)])
    yield
    for number in range(count):
        cluster.stop(f"worker-{number}", signal.SIGTERM)


def load(bench: Bench, cluster: Cluster, inputs: Path, count: int, splits: str = "on") -> float:
    store = bench.fresh("cluster-store")
    settings = cluster.settings(uuid.uuid4().hex) | {"queue.key": "source", "queue.split": splits}
    for key, value in settings.items():
        run_quietly(bench.newsfs(store, "config", "set", key, value))
    with workers(cluster, count):
        return seconds(bench.newsfs(store, "add", inputs))


def cpu_seconds(command: list[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run_quietly(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure_costs(bench: Bench, clips: Path) -> list[tuple[str, int, float]]:
    """Each file's extension, size, and CPU seconds on one machine."""
    files = sorted(clips.rglob("*.avi"))
    store = bench.fresh("cluster-store")
    return [(path.suffix, path.stat().st_size, cpu_seconds(bench.newsfs(store, "add", path))) for path in files]


def finishing_time(bench: Bench, files: list[tuple[str, int, float]], count: int, splits: str) -> float:
    """The slices are made from estimates, as in a real load; a free worker takes the next one."""
    plan = subprocess.run([bench.program.with_name("bench-plan"), str(count), splits], check=True, text=True,
                          input="".join(f"{name} {size}\n" for name, size, _ in files), capture_output=True)
    free_at = [0.0] * count
    for line in plan.stdout.splitlines():
        heapq.heapreplace(free_at, free_at[0] + JOB_SECONDS + sum(files[int(index)][2] for index in line.split()))
    return max(free_at)


def simulate(bench: Bench, costs: list[tuple[str, int, float]]) -> None:
    for skew in (0.5, 1.0, 1.5):
        chance = random.Random(1)
        sources = chance.choices(range(SOURCES), [(rank + 1) ** -skew for rank in range(SOURCES)], k=SIMULATED_FILES)
        files = [(f"{source}/file{extension}", size, cost)
                 for source, (extension, size, cost) in zip(sources, chance.choices(costs, k=SIMULATED_FILES))]
        for count in (8, 16, 32, 64):
            balanced, unsplit = (finishing_time(bench, files, count, splits) for splits in ("on", "off"))
            ideal = sum(cost for _, _, cost in files) / count
            report(f"simulated, Zipf {skew}, {count} workers: {1 - balanced / unsplit:.0%} less time "
                   f"(ideal {1 - ideal / unsplit:.0%})", balanced, "unsplit", unsplit)


def run(bench: Bench) -> None:
    clips = bench.kept("cluster-clips", make_clips)
    costs = measure_costs(bench, clips)
    print(f"a clip costs {statistics.median(cost for _, _, cost in costs):.2f} s of CPU (median)")
    simulate(bench, costs)

    cluster = Cluster(bench.fresh("cluster"), bench.program)
    os.environ.update(cluster.credentials)
    try:
        cluster.start_servers()
        standby.measure(bench, cluster)
        load(bench, cluster, min(clips.rglob("*.avi")), 1)  # The servers are slow at first.
        two = load(bench, cluster, clips, 2)
        report(f"{CLIPS} clips, two workers pinned to a core each", two, "one worker", load(bench, cluster, clips, 1))
        report(f"the same, {BUSY_SOURCE_CLIPS} from one source, in balanced slices", two, "unsplit",
               load(bench, cluster, clips, 2, "off"))
    finally:
        cluster.stop_all()
