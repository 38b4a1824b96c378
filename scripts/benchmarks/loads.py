"""`import` against `add`, the same file again, and the memory of a large load."""

import csv
import json
import random
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.frame import Bench, report, seconds

COLUMNS = ("id", "title", "date", "source", "body")
MEGABYTE = 1_000_000
LARGE_SIZES = (200 * MEGABYTE, 2000 * MEGABYTE)

Row = dict[str, str]


def write_csv(path: Path, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def write_tables(bench: Bench, folder: Path) -> None:
    rows = [{**{key: row[key] for key in COLUMNS if row.get(key)}, "id": str(number)}
            for number, row in enumerate(bench.rows())]
    write_csv(folder / "articles.csv", rows)
    (folder / "articles.jsonl").write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows),
                                           encoding="utf-8")


def spliced(rows: list[Row], size: int) -> Iterator[Row]:
    """New stories made of pieces of real ones, since repeats would only be filed as copies."""
    chance = random.Random(1)
    bodies = [row["body"] for row in rows if len(row["body"]) > 600]
    while size > 0:
        pieces = [(body, chance.randrange(len(body) - 300)) for body in chance.choices(bodies, k=8)]
        body = "\n\n".join(text[start:start + 300] for text, start in pieces)
        yield {**chance.choice(rows), "id": str(size), "body": body}
        size -= len(body.encode())


def peak_megabytes(command: list[str | Path]) -> float:
    """Of the largest process. GNU time measures it, as a child of Python would inherit its peak."""
    done = subprocess.run(["time", "-f", "%M", *command], check=True, capture_output=True, text=True)
    return int(done.stderr.split()[-1]) / 1024


def run(bench: Bench) -> None:
    files = seconds(bench.newsfs(bench.fresh("loads-store"), "add", bench.articles()))
    for table in sorted(bench.kept("tables", lambda folder: write_tables(bench, folder)).iterdir()):
        add = seconds(bench.newsfs(bench.fresh("loads-store"), "add", table))
        command = bench.newsfs(bench.fresh("loads-store"), "import", table, "--source", "Archive")
        first = seconds(command)
        report(f"import of {table.name}", first, "add, files", files)
        report(f"import of {table.name}", first, "add, table", add)
        report(f"import of {table.name} again", seconds(command, runs=3), "the first", first)

    for size in LARGE_SIZES if bench.limit is None else ():
        table = bench.fresh("loads-large") / "large.csv"
        write_csv(table, spliced(bench.rows(), size))
        peak = peak_megabytes(bench.newsfs(bench.fresh("loads-store"), "import", table, "--source", "Archive"))
        print(f"A load of {table.stat().st_size / MEGABYTE:.0f} MB peaks at {peak:.0f} MB of memory", flush=True)
