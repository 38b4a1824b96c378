"""The word index by itself beside SQLite's FTS5 and Tantivy (`pip install tantivy`), in CPU time."""

import importlib
import importlib.util
import re
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.frame import Bench, bytes_below, report

RUNS = 25
QUERIES = ["glacier", "said", "the", "oil price", "the said", '"interest rates"', '"last year"', '"of the"',
           '"the government"', "冰川", "的", "中国", "中华人民共和国"]

Article = tuple[str, str]


@dataclass
class Peer:
    size: int
    first_hits: Callable[[str], object]
    count: Callable[[str], int]


def spaced(text: str) -> str:
    """The peers take each Chinese character as a word, and so find any run of them as a phrase."""
    return re.sub("([\u4e00-\u9fff])", r" \1 ", text)


def fts5(bench: Bench, articles: Iterable[Article]) -> Peer:
    folder = bench.fresh("fts5")
    db = sqlite3.connect(folder / "index.db")
    db.execute("CREATE VIRTUAL TABLE t USING fts5 (title, body, content='', tokenize='porter unicode61')")
    db.executemany("INSERT INTO t (title, body) VALUES (?, ?)", articles)
    db.commit()
    return Peer(bytes_below(folder),
                lambda query: db.execute("SELECT rowid FROM t (?) ORDER BY rank LIMIT 20", [query]).fetchall(),
                lambda query: int(db.execute("SELECT count(*) FROM t (?)", [query]).fetchone()[0]))


def tantivy(bench: Bench, articles: Iterable[Article]) -> Peer:
    library, folder = importlib.import_module("tantivy"), bench.fresh("tantivy")
    schema = library.SchemaBuilder()
    for field in "title", "body":
        schema.add_text_field(field, tokenizer_name="en_stem")
    index = library.Index(schema.build(), str(folder))
    writer = index.writer(256_000_000, 1)
    for title, body in articles:
        writer.add_document(library.Document(title=title, body=body))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()
    parse = partial(index.parse_query, default_field_names=["title", "body"], conjunction_by_default=True)
    return Peer(bytes_below(folder),
                lambda query: searcher.search(parse(query), 20, count=False),
                lambda query: int(searcher.search(parse(query), 1, count=True).count))


def milliseconds(work: Callable[[str], object], query: str) -> float:
    start = time.process_time()
    for _ in range(RUNS):
        work(query)
    return 1000 * (time.process_time() - start) / RUNS


def measure(bench: Bench, store: Path, *queries: str) -> list[list[float]]:
    output = subprocess.check_output([bench.program.with_name("bench-word-index"), store, *queries], text=True)
    return [[float(cell) for cell in line.split()] for line in output.splitlines()]


def has_tantivy() -> bool:
    if importlib.util.find_spec("tantivy") is None:
        print("Tantivy is not installed")
        return False
    return True


def compare_queries(bench: Bench, store: Path, name: str, peer: Peer) -> None:
    for query, (first, counting, hits) in zip(QUERIES, measure(bench, store, *QUERIES)):
        theirs = query if query.isascii() else f'"{spaced(query)}"'
        report(f"First 20 hits of {query}", 1000 * first, name, milliseconds(peer.first_hits, theirs), "ms")
        report(f"Counting {query} ({hits:.0f}; {peer.count(theirs)})", 1000 * counting,
               name, milliseconds(peer.count, theirs), "ms")


def run(bench: Bench) -> None:
    store = bench.copy_of(bench.article_store(), "word-index")
    ((indexing, size),) = measure(bench, store)
    articles = [(spaced(row["title"]), spaced(row["body"])) for row in bench.rows()]
    for name, make in ("FTS5", fts5), ("Tantivy", tantivy):
        if make is fts5 or has_tantivy():
            start = time.process_time()
            peer = make(bench, articles)
            report("Indexing", indexing, name, time.process_time() - start)
            report("Size", size / 1e6, name, peer.size / 1e6, "MB")
            compare_queries(bench, store, name, peer)
