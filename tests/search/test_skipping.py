"""Searches that pass over postings and positions, in a store whose lists are long enough for that."""

import contextlib
import random
import sqlite3
import subprocess

import pytest

from driver import Newsfs, eventually

ITEMS = 2600
COMMON = ["the", "of", "said", "says", "reef", "kelp"]
RARER = {"coral": 0.01, "squid": 0.003, "krill": 0.0005, "walrus": 0.00005}
QUERIES = ["reef", "walrus", "the said", "kelp coral", "krill reef squid", "coral OR krill", "(krill the) OR squid",
           "reef -coral", '"of the"', '"said the"', '"reef kelp"', '"the coral"', '"of the reef" kelp',
           "title:reef coral", "coral NEAR/3 reef", "ke* squid"]


def prose(chance, length):
    words = [*COMMON, *RARER, None]
    weights = [0.2, 0.06, 0.02, 0.01, 0.04, 0.03, *RARER.values(), 0.6]
    return " ".join(word or f"w{chance.randrange(3000)}" for word in chance.choices(words, weights, k=length))


@pytest.fixture(scope="module")
def sea(tmp_path_factory):
    newsfs, chance = Newsfs(tmp_path_factory.mktemp("skipping") / "store"), random.Random(7)
    rows = [dict(id=str(n), title=f"t{n} {prose(chance, 4)}", abstract=f"a{n} {prose(chance, 5)}",
                 body=prose(chance, chance.choice([30, 60, 150])), stars=chance.choice([1, 1, 1, 2, 3, 5]),
                 source="Gull" if n % 150 == 1 else "Tern", date=f"{chance.randrange(2019, 2024)}-03-{1 + n % 28:02}")
            for n in range(ITEMS)]
    newsfs.add_rows(*rows[:2300])
    assert len(newsfs.add_rows(*rows[2300:])) == ITEMS
    return newsfs, rows


def hits(newsfs, query, *options):
    return [line.split()[0] for line in newsfs.run("search", *options, query).stdout.splitlines() if line[0] != " "]


@pytest.mark.parametrize("query", QUERIES)
def test_a_page_is_the_start_of_all_hits(sea, query):
    newsfs, _ = sea
    for order, limits in ("rank", [1, 5, 20, 300]), ("date", [3]):
        every = hits(newsfs, query, "--sort", order)
        assert every
        for limit in limits:
            assert hits(newsfs, query, "--sort", order, "--limit", limit) == every[:limit]


@pytest.mark.parametrize("query", ["the", "reef OR coral", '"reef kelp"', '"of the"'])
def test_a_few_items_rank_as_they_do_among_all(sea, query):
    newsfs, _ = sea
    few = hits(newsfs, f"({query}) source:Gull")
    assert few and few == [item for item in hits(newsfs, query) if item in few]


@pytest.mark.parametrize("phrase", ["of the", "said the", "of the reef", "kelp of the", "the krill", "reef kelp"])
def test_phrases_agree_with_the_texts(sea, phrase):
    newsfs, rows = sea
    for key, parts in ("", ["title", "abstract", "body"]), ("title:", ["title"]), ("abstract:", ["abstract"]):
        having = sum(any(f" {phrase} " in f" {row[part].replace('says', 'said')} " for part in parts) for row in rows)
        assert int(newsfs.run("search", "--count", f'{key}"{phrase}"').stdout) == having, key


def test_a_purge_leaves_the_long_lists_whole(sea, tmp_path):
    newsfs = Newsfs(tmp_path / "store")
    sea[0].run("backup", tmp_path / "store")
    before = set(hits(newsfs, '"the reef"'))
    gone = hits(newsfs, '"the reef" source:Gull')
    newsfs.run("rm", *gone)
    newsfs.run("trash", "empty")
    assert gone and set(hits(newsfs, '"the reef"')) == before - set(gone)
    newsfs.run("check")


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_list_that_waits_on_a_pager_holds_no_snapshot(sea, tmp_path, form):
    newsfs = Newsfs(tmp_path / "store")
    sea[0].run("backup", newsfs.store)

    def log_is_emptied():
        with contextlib.closing(sqlite3.connect(newsfs.store / "catalogue.db", timeout=0.1)) as catalogue:
            return catalogue.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0

    last = hits(newsfs, "the")[-1]
    with subprocess.Popen(newsfs.command("search", "the", *form), stdout=subprocess.PIPE, encoding="utf-8") as paged:
        paged.stdout.readline()
        newsfs.run("rm", last)
        eventually(log_is_emptied, seconds=10)
        rest = paged.stdout.read()
    assert paged.returncode == 0 and last not in rest and len(rest.splitlines()) > 2000
