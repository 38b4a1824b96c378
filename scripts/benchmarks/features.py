"""Each feature by the command, the tree and HTTP, on the large generated store against the small one.

Each is asked about one month, which is the same in both stores, or about the most-named person, of whom
the large store has more. So only the second kind, and what reads everything, may cost more there.
"""

import http.client
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, urlsplit

from benchmarks import generate
from benchmarks.frame import Bench, report, seconds

MONTH = f"date:{generate.FIRST_DAY:%Y-%m}"
DAY = f"date:{generate.FIRST_DAY}"
PERSON = 'person:"Donald Trump"'
ORGANISATION = "Peking University"

Timing = tuple[str, float]


def by_command(bench: Bench, store: Path, item: str) -> Iterator[Timing]:
    for args in (("status",), ("drops",), ("headlines",), ("show", item), ("search", "--limit=20", f"like:{item}"),
                 ("search", "--mode=briefing", DAY), ("search", "--mode=briefing", PERSON), ("search", "--csv", DAY),
                 ("search", "--count", "flood", "tone:negative"), ("edit", "--dry-run", f"--query={DAY}", "stars=5"),
                 ("report", "--by=organisation", MONTH), ("report", "--by=story", MONTH),
                 ("report", "--by=event", MONTH), ("report", "--by=week", PERSON),
                 ("report", "tone", "--by=year", PERSON), ("report", "rising", MONTH), ("report", "first", MONTH),
                 ("report", "compare", "flood", "storm", "--by=week", f"--within={MONTH}"),
                 ("report", "--by=organisation"), ("report", "--by=story")):
        yield " ".join(args).replace(item, "ID"), seconds(bench.newsfs(store, *args))


def by_tree(bench: Bench, store: Path) -> Iterator[Timing]:
    month, day = f"{generate.FIRST_DAY:%Y/%m}", f"{generate.FIRST_DAY:%Y/%m/%d}"
    with bench.mounted(store) as top:
        for path in ("by-organisation", f"by-organisation/{ORGANISATION}", "by-story", "by-folder", f"by-event/{month}",
                     f"by-date/{month}/by-person", f"by-date/{month}/by-story", "headlines", "latest"):
            yield f"ls {path}", seconds(["ls", top / path])
        for path in (f"by-date/{day}/briefing.txt", f"by-date/{day}/table.csv",
                     f"by-organisation/{ORGANISATION}/briefing.html"):
            yield f"cat {path}", seconds(["cat", top / path])


def by_http(bench: Bench, store: Path, item: str) -> Iterator[Timing]:
    with bench.served(store) as (url, token):
        connection = http.client.HTTPConnection(urlsplit(url).netloc)

        def get(path: str) -> None:
            connection.request("GET", quote(path, safe="/?=&:"), headers={"Authorization": f"Bearer {token}"})
            answer = connection.getresponse()
            if not answer.read() or answer.status != 200:
                raise SystemExit(f"{path} gave status {answer.status}")

        for path in ("status", "pending", "drops", f"items/{item}", f"briefing?q={DAY}", f"facets?q={DAY}",
                     f"facets?q={PERSON}", f"running-stories?q={PERSON}", f"events?q={PERSON}",
                     f"reports/tone?by=month&q={PERSON}", f"digests/table.xlsx?q={DAY}", "facets", "running-stories"):
            yield f"GET /api/{path}".replace(item, "ID"), seconds(lambda: get(f"/api/{path}"))


def time_all(bench: Bench, store: Path) -> dict[str, float]:
    item = json.loads(subprocess.check_output(bench.newsfs(store, "search", "--json", "--limit=1", DAY)))["id"]
    return dict([*by_command(bench, store, item), *by_tree(bench, store), *by_http(bench, store, item)])


def run(bench: Bench) -> None:
    at_small, at_large = (time_all(bench, bench.lot_store(lots)) for lots in (1, bench.lots))
    for work in at_small:
        report(work, 1000 * at_large[work], "one lot", 1000 * at_small[work], "ms")
