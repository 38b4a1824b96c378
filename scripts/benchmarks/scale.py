"""A million generated items against the first 100,000 of them, and the daemon's memory."""

import http.client
import json
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks import generate, search, watch, words
from benchmarks.frame import Bench, report, run_quietly, seconds

LOTS = 10
RUNS = 15
QUERIES = ("glacier", "flood", "said", "the said", "oil price", '"last year"', "flood lang:en stars:2..", "冰川", "中国",
           'about:"central bank raises interest rates"')
FRONT_PAGE = ("/", "/api/facets/lang?limit=4", "/api/facets/category", "/api/events?view=headlines",
              "/api/items?view=hot-pictures", "/api/items?sort=date")

Times = dict[str, float]


def time_mounting(bench: Bench, store: Path) -> Times:
    """Each day is opened in a mount that has not listed it before."""
    mountings, openings = [], []
    for run in range(RUNS):
        day = generate.day_of(run * bench.lot_size // RUNS)
        start = time.perf_counter()
        with bench.mounted(store) as top:
            mountings.append(time.perf_counter() - start)
            openings.append(seconds(["ls", "-l", top / f"by-date/{day:%Y/%m/%d}"]))
    return {"mounting": statistics.median(mountings), "opening a day": statistics.median(openings)}


def time_searching(bench: Bench, store: Path) -> Times:
    return {f"first 20 hits of {query}": seconds(bench.newsfs(store, "search", "--limit", "20", query), RUNS)
            for query in QUERIES}


def time_front_page(bench: Bench, store: Path) -> Times:
    with bench.served(store) as (url, token):
        connection = http.client.HTTPConnection(urlsplit(url).netloc)

        def load() -> None:
            for path in FRONT_PAGE:
                connection.request("GET", path, headers={"Authorization": f"Bearer {token}"})
                answer = connection.getresponse()
                if not answer.read() or answer.status != 200:
                    raise SystemExit(f"{path} gave status {answer.status}")
        return {"the front page, first": seconds(load), "the front page, repeated": seconds(load, RUNS)}


def time_dropping(bench: Bench, store: Path) -> Times:
    with bench.mounted(store) as top:
        return {"one drop until visible": watch.drop_until_visible(top)}


def articles(bench: Bench) -> Iterator[words.Article]:
    for number in range(LOTS):
        with open(bench.lot(number) / f"lot-{number}.jsonl", encoding="utf-8") as lines:
            yield from ((words.spaced(row["title"]), words.spaced(row["body"])) for row in map(json.loads, lines))


def print_memory(bench: Bench, store: Path) -> None:
    def load() -> None:
        run_quietly(["cp", "-r", lot, top / "inbox"])
        run_quietly(bench.newsfs(store, "wait"))

    lot = bench.lot(LOTS)
    with bench.mounted(store) as top:
        daemon = watch.daemon_of(top)
        print(f"Memory of the idle daemon: {watch.megabytes_held(daemon):.0f} MB", flush=True)
        print(f"Most while loading, with its workers: {watch.most_megabytes_during(load, daemon):.0f} MB", flush=True)
    with bench.mounted(store) as top:
        start = time.perf_counter()
        most = watch.most_megabytes_during(lambda: run_quietly(["find", top]), watch.daemon_of(top))
        print(f"Most during and after a find over everything ({time.perf_counter() - start:.0f} s): {most:.0f} MB")


def run(bench: Bench) -> None:
    first, last = bench.lot(0), bench.lot(LOTS - 1)
    small, large = bench.fresh("scale-small"), bench.copy_of(bench.lot_store(LOTS - 1), "scale-large")
    first_seconds = seconds(bench.newsfs(small, "add", first))
    report("add of the last lot", seconds(bench.newsfs(large, "add", last)), "the first", first_seconds)
    print(f"The stores hold {bench.status(large)['items']:,} and {bench.status(small)['items']:,} items")

    measures: list[Callable[[Bench, Path], Times]] = [time_mounting, time_searching, time_front_page, time_dropping]
    for measure in measures:
        at_small, at_large = measure(bench, small), measure(bench, large)
        for work in at_small:
            report(work, 1000 * at_large[work], "at a tenth", 1000 * at_small[work], "ms")
    search.time_phrases(bench, large)
    if words.has_tantivy():
        words.compare_queries(bench, large, "Tantivy", words.tantivy(bench, articles(bench)))
    print_memory(bench, large)
