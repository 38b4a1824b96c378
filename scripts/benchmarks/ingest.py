"""Filing the articles by `add` and through the inbox, against recollindex."""

import os
import time
from pathlib import Path

from benchmarks.frame import Bench, bytes_below, report, run_quietly, seconds

MEGABYTE = 1e6


def drop_and_wait(bench: Bench, store: Path, point: Path) -> None:
    run_quietly(["cp", "-r", bench.articles(), point / "inbox"])
    run_quietly(bench.newsfs(store, "wait"))
    if any(path.is_file() for name in ("inbox", "rejected") for path in (store / name).rglob("*")):
        raise SystemExit("Not every article was filed")


def rename_and_watch(article: Path, point: Path) -> None:
    before = len(os.listdir(point / "latest"))
    partial = point / "inbox" / f"{article.name}.part"
    partial.write_bytes(article.read_bytes())
    partial.rename(partial.with_suffix(""))
    while len(os.listdir(point / "latest")) == before:
        time.sleep(0.002)


def run(bench: Bench) -> None:
    articles = bench.articles()
    _, recoll_seconds = bench.recoll_index()

    store = bench.fresh("ingest-add")
    report("add of the articles as files", seconds(bench.newsfs(store, "add", articles)), "recollindex", recoll_seconds)
    report("the whole store", bytes_below(store) / MEGABYTE, "the input", bytes_below(articles) / MEGABYTE, "MB")

    store = bench.fresh("ingest-inbox")
    with bench.mounted(store) as point:
        report("cp -r into the inbox until wait returns", seconds(lambda: drop_and_wait(bench, store, point)),
               "recollindex", recoll_seconds)

    with bench.mounted(bench.fresh("ingest-inbox")) as point:
        one_a_folder = (min(folder.iterdir()) for folder in sorted(articles.iterdir()))
        visible = seconds(lambda: rename_and_watch(next(one_a_folder), point), runs=min(5, len(os.listdir(articles))))
        print(f"A file that is renamed in the inbox is visible after {visible:.2f} s", flush=True)
