"""A million generated items, or as many as --lots says, against the first 100,000 of them."""

import http.client
import json
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks import generate, search, watch, words
from benchmarks.frame import Bench, bytes_below, cost_of, report, run_quietly, seconds

RUNS = 15
MOST_LOTS_WALKED = 10  # by find, and by Tantivy's indexer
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
    for number in range(bench.lots):
        with open(bench.lot(number) / f"lot-{number}.jsonl", encoding="utf-8") as lines:
            yield from ((words.spaced(row["title"]), words.spaced(row["body"])) for row in map(json.loads, lines))


def next_lot(bench: Bench, store: Path) -> Path:
    """A lot that the store lacks. The large store is never copied, so each run leaves it larger."""
    counter = bench.work / f"{store.name}.lots"
    number = int(counter.read_text() if counter.exists() else bench.lots)
    counter.write_text(str(number + 1))
    return bench.lot(number)


def print_memory(bench: Bench, store: Path) -> None:
    def load() -> None:
        run_quietly(["cp", "-r", lot, top / "inbox"])
        run_quietly(bench.newsfs(store, "wait"))

    lot = next_lot(bench, store)
    with bench.mounted(store) as top:
        daemon = watch.daemon_of(top)
        print(f"Memory of the idle daemon: {watch.megabytes_held(daemon):.0f} MB", flush=True)
        print(f"Most while loading, with its workers: {watch.most_megabytes_during(load, daemon):.0f} MB", flush=True)


def time_finding(bench: Bench, store: Path) -> float:
    with bench.mounted(store) as top:
        start = time.perf_counter()
        most = watch.most_megabytes_during(lambda: run_quietly(["find", top]), watch.daemon_of(top))
        print(f"Most memory during a find in {store.name}: {most:.0f} MB", flush=True)
        return time.perf_counter() - start


def compare_reading(bench: Bench, small: Path, large: Path) -> None:
    measures: list[Callable[[Bench, Path], Times]] = [time_mounting, time_searching, time_front_page, time_dropping]
    for measure in measures:
        at_small, at_large = measure(bench, small), measure(bench, large)
        for work in at_small:
            report(work, 1000 * at_large[work], "one lot", 1000 * at_small[work], "ms")
    search.time_phrases(bench, large)


def run(bench: Bench) -> None:
    first, small, large = bench.lot(0), bench.fresh("scale-small"), bench.lot_store(bench.lots)
    first_seconds = seconds(bench.newsfs(small, "add", first))
    print(f"The stores hold {bench.status(large)['items']:,} and {bench.status(small)['items']:,} items")
    report("the store", bytes_below(large) / 1e6, "one lot", bytes_below(small) / 1e6, "MB")
    compare_reading(bench, small, large)
    if bench.lots <= MOST_LOTS_WALKED:
        if words.has_tantivy():
            words.compare_queries(bench, large, "Tantivy", words.tantivy(bench, articles(bench)))
        report("find over the whole mount", time_finding(bench, large), "one lot", time_finding(bench, small))
    report("add of a further lot", seconds(bench.newsfs(large, "add", next_lot(bench, large))), "the first",
           first_seconds)
    print_memory(bench, large)
    for store in small, large:
        print(f"check of {store.name}: {cost_of(bench.newsfs(store, 'check'))}", flush=True)
