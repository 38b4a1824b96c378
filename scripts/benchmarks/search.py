"""The first 20 hits beside recollq, and recall beside grep."""

import json
import random
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from benchmarks.frame import Bench, report, seconds

RUNS = 21
SAMPLES = 200

# Ours, and Recoll's where that differs.
QUERIES = {
    "glacier": None,
    "said": None,
    "the": None,
    "oil price": None,
    '"interest rates"': None,
    '"last year"': None,
    "econom*": None,
    "title:china": None,
    "said lang:en type:text": "said mime:text/plain",
    "冰川": None,
    "的": None,
    "中国": None,
    "中华人民共和国": None,
}


def time_first_hits(bench: Bench) -> None:
    store, (recoll, _) = bench.article_store(), bench.recoll_index()
    for query, theirs in QUERIES.items():
        ours = seconds(bench.newsfs(store, "search", "--limit", "20", query), RUNS)
        peer = seconds(["recollq", "-c", recoll, "-n", "20", theirs or query], RUNS)
        report(f"First 20 hits of {query}", 1000 * ours, "recollq", 1000 * peer, "ms")


def time_phrases(bench: Bench, store: Path) -> None:
    """By the command. A ratio of 0.5 means that the phrase takes twice as long."""
    def milliseconds(*args: str) -> float:
        return 1000 * seconds(bench.newsfs(store, "search", *args), RUNS)

    report('First 20 hits of "last year"', milliseconds("--limit=20", '"last year"'),
           "said", milliseconds("--limit=20", "said"), "ms")
    for words in "of the", "last year", "the government", "one of the":
        report(f'Counting "{words}"', milliseconds("--count", f'"{words}"'),
               "its words", milliseconds("--count", words), "ms")


def output_of(command: list[str | Path]) -> list[str]:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env={"LC_ALL": "C.UTF-8"})
    if done.stderr:
        raise SystemExit(done.stderr)
    return done.stdout.split("\n")[:-1]


def sample_queries(texts: list[str]) -> list[str]:
    """Words of two letters or more, and Chinese substrings of one to six characters."""
    chance = random.Random(1)
    queries = []
    for pattern in r"\b[A-Za-z]{2,}\b", "[\u4e00-\u9fff]+":
        found = [sorted(set(re.findall(pattern, text))) for text in chance.choices(texts, k=5 * SAMPLES)]
        for run in [chance.choice(runs) for runs in found if runs][:SAMPLES]:
            start = chance.randrange(len(run))
            queries.append(run.lower() if run.isascii() else run[start:start + chance.randint(1, 6)])
    return queries


def check_recall(bench: Bench) -> None:
    """Each article is a line of one file, and the line's number is the number in its `ref`.

    grep also finds page furniture, and header lines that became fields. Each miss is printed in its context."""
    store = bench.article_store()
    texts = [" ".join(f"{row['title']} | {row['body']}".split()) for row in bench.rows()]
    lines = bench.fresh("recall") / "articles.txt"
    lines.write_text("\n".join(texts) + "\n", encoding="utf-8")
    holders: dict[int, set[str]] = defaultdict(set)
    for item in map(json.loads, output_of(bench.newsfs(store, "search", "--json"))):
        for version in (item, *item["copies"]):
            holders[int(Path(version["ref"]).stem)].add(item["id"])

    queries = sample_queries(texts)
    expected = missed = 0
    for query in queries:
        hits = output_of(["grep", "-anoiwF" if query.isascii() else "-anoF", query, lines])
        articles = {int(hit.split(":")[0]) - 1 for hit in hits}
        found = {line.split(" ")[0] for line in output_of(bench.newsfs(store, "search", query))}
        lost = sorted(article for article in articles if not holders[article] & found)
        word = rf"\b{query}\b" if query.isascii() else query
        for article in lost:
            print(f"{query} misses article {article}:", re.findall(f"(?i).{{0,30}}{word}.{{0,30}}", texts[article]))
        expected += len(articles)
        missed += len(lost)
    print(f"Recall: {missed} missed of the {expected} articles that grep finds for {len(queries)} queries")


def run(bench: Bench) -> None:
    time_first_hits(bench)
    time_phrases(bench, bench.article_store())
    check_recall(bench)
