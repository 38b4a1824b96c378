"""What a thousand subscriptions cost while the articles are filed, against the same load with none."""

import os
import random
import re
import resource
import subprocess
import time
from collections import Counter
from pathlib import Path

from benchmarks.frame import Bench, report, run_quietly, seconds

SUBSCRIPTIONS = 1000


def queries(bench: Bench) -> list[str]:
    """Words of headlines in both languages: alone, in pairs and with a key."""
    counts = Counter(word for row in bench.rows()
                     for word in re.findall(r"[a-z]{5,}|[\u4e00-\u9fff]{2}", row["title"].lower()))
    words = [word for word, _ in counts.most_common(3 * SUBSCRIPTIONS)]
    chooser = random.Random(1)
    shapes = ["{}", "{} OR {}", "{} {}", "title:{}", "{} stars:2.."]
    return [shapes[n % len(shapes)].format(*chooser.sample(words, 2)) for n in range(SUBSCRIPTIONS)]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def load(bench: Bench, store: Path) -> tuple[float, float]:
    """The wall time of `add` beside a mount, and the CPU time of both until it ends."""
    point = bench.fresh("subscriptions-mount")
    with subprocess.Popen(bench.newsfs(store, "mount", "-f", point)) as daemon:
        try:
            while not os.path.ismount(point) and daemon.poll() is None:
                time.sleep(0.02)
            before = children_cpu()
            wall = seconds(bench.newsfs(store, "add", bench.articles()))
            ticks = Path(f"/proc/{daemon.pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
            return wall, children_cpu() - before + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        finally:
            run_quietly(bench.newsfs(store, "unmount", point))


def run(bench: Bench) -> None:
    bench.articles()
    plain_wall, plain_cpu = load(bench, bench.fresh("subscriptions-none"))

    store, feeds = bench.fresh("subscriptions-many"), bench.fresh("subscriptions-feeds")
    for number, query in enumerate(queries(bench)):
        run_quietly(bench.newsfs(store, "subscribe", "add", str(number), query, "--kind", "abstract",
                                 "--atom", feeds / f"{number}.xml"))
    run_quietly(bench.newsfs(store, "subscribe", "deliver"))
    wall, cpu = load(bench, store)
    report(f"add with {SUBSCRIPTIONS} subscriptions being delivered", wall, "with none", plain_wall)
    report("the same, in CPU time with the mount's", cpu, "with none", plain_cpu)

    before = children_cpu()
    run_quietly(bench.newsfs(store, "subscribe", "deliver"))
    entries = sum(feed.read_text(encoding="utf-8").count("<entry>") for feed in feeds.iterdir())
    print(f"Delivering the rest took {children_cpu() - before:.1f} s of CPU; the feeds hold {entries} entries")
