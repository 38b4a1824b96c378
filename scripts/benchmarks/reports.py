"""Reports against the plain GROUP BY over the same catalogue in the sqlite3 shell."""

from benchmarks.frame import Bench, report, seconds

RUNS = 5
MEASURES = "count(DISTINCT item), count(*) - count(DISTINCT item), count(DISTINCT source)"
VERSIONS = "items i JOIN versions v USING (item)"


def by_column(column: str) -> str:
    return f"SELECT {column}, {MEASURES} FROM {VERSIONS} WHERE state = 0 GROUP BY {column}"


def by_value(dimension: str) -> str:
    return (f"SELECT value, {MEASURES} FROM news_values JOIN versions USING (item)"
            f" WHERE dimension = '{dimension}' GROUP BY 1")


# The SQL reads the catalogue's own columns where there are any. For an analysis it is only the grouping that the
# analysis starts from.
PAIRS = {
    "--by year": by_column("i.day / 10000"),
    "--by month": by_column("i.day / 100"),
    "--by day": by_column("i.day"),
    "--by type": by_column("type"),
    "--by stars": by_column("i.stars"),
    "--by source": by_column("source"),
    "--by month,source": by_column("i.day / 100, source"),
    "--by country": by_value("country"),
    "--by city": by_value("city"),
    "--by category": by_value("category"),
    "--by person": by_value("person"),
    "share": f"SELECT source, count(DISTINCT item) FROM {VERSIONS} WHERE state = 0 GROUP BY 1",
    "tone": "SELECT day / 100, count(*), sum(tone >= 10), sum(tone <= -10), avg(tone)"
            " FROM items WHERE state = 0 GROUP BY 1",
    "first": f"SELECT event, source, min(v.moment) FROM {VERSIONS} WHERE state = 0 GROUP BY 1, 2",
    "gaps": f"SELECT source, v.day, count(*) FROM {VERSIONS} WHERE state = 0 GROUP BY 1, 2",
    "rising": "SELECT dimension, value, count(*) FROM news_items JOIN news_values USING (item)"
              " WHERE day > date((SELECT max(day) FROM news_items), '-35 days')"
              " AND dimension IN ('person', 'country', 'city') GROUP BY 1, 2",
}


def run(bench: Bench) -> None:
    store = bench.article_store()
    for call, sql in PAIRS.items():
        report(f"report {call}", seconds(bench.newsfs(store, "report", *call.split(), "--csv"), RUNS),
               "sqlite3", seconds(["sqlite3", "-readonly", "-csv", store / "catalogue.db", sql], RUNS))
