"""newsfs report, reports/ and the analysts' views."""

import csv
import io
import sqlite3
import time
import unicodedata
from collections import Counter
from contextlib import closing
from xml.etree import ElementTree

import pytest

from figures import archive, story
from stories import flood

DIMENSIONS = "year month day country region city person category subcategory source type stars language".split()


def report(newsfs, *args):
    return newsfs.json("report", *args, "--json")


def table(newsfs, *args):
    return [tuple(value for key, value in row.items() if key != "query") for row in report(newsfs, *args)]


def moment():
    """A second that lies after all that was done and before all that follows."""
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 0.05))
    time.sleep(1.1)
    return now


@pytest.fixture
def items(newsfs):
    found = newsfs.add_rows(*archive())
    found.setdefault("quake", found.get("reprint"))
    return found


def test_counts_items_copies_and_sources(newsfs, items):
    assert table(newsfs, "--by", "month") == [
        ("2023-12", 1, 0, 1), ("2024-01", 0, 0, 0), ("2024-02", 0, 0, 0), ("2024-03", 2, 1, 2),
        ("2024-04", 1, 0, 1), ("undated", 1, 0, 0)]
    assert table(newsfs) == [(5, 1, 4, 0)]
    assert table(newsfs, "--by", "月", "-source:Daily", "--limit", "1") == [("2024-04", 1, 0, 1)]
    assert table(newsfs, "--by", "person", "--limit", "1") == [("Li Wei", 2, 1, 2)]


def test_a_roll_up_counts_an_item_once_and_keeps_regions_in_their_country(newsfs, items):
    rows = report(newsfs, "--by", "country,region", "--rollup", "place:China")
    assert [(row["region"], row["items"], row["rollup"]) for row in rows if row["country"] == "China"] == [
        ("Chongqing", 1, 0), ("Sichuan", 1, 0), (None, 1, 0), (None, 2, 1)]
    assert (rows[-1]["items"], rows[-1]["rollup"]) == (2, 2)


def test_a_municipality_is_a_city(newsfs, items):
    cities = {row["city"] for row in report(newsfs, "--by", "city")}
    assert {"China/Chongqing", "China/Sichuan/Chengdu"} <= cities and "China/Sichuan" not in cities


@pytest.mark.parametrize("by", [",".join(DIMENSIONS[:3]), "country", "city,source", "person,stars",
                                "category,subcategory,type", "event"])
def test_each_row_has_the_query_that_finds_its_items(newsfs, items, by):
    rows = [row for row in report(newsfs, "--by", by, "--rollup", "-stars:2") if row["query"] is not None]
    assert len(rows) > 2
    for row in rows:
        assert len(newsfs.search(row["query"])) == row["items"], row


def test_a_few_items_of_many_count_alike(newsfs):
    newsfs.add_rows(*archive(), *(story(f"filler{n}", date="2020-01-01", source="Filler") for n in range(200)))
    assert table(newsfs, "--by", "month,person", "source:Daily") == [
        ("2024-03", "Li Wei", 2, 1, 2), ("2024-03", "Ann Moss", 1, 0, 1)]


def test_as_of_gives_what_the_report_gave_then(newsfs, items):
    calls = [("--by", "month,source"), ("--by", "person", "date:2024-03"), ("--by", "day", "category:politics"),
             ("--by", "year", items["old"]["title"]), ("--by", "type", "date:undated"), ("first",)]
    then = [report(newsfs, *call) for call in calls]
    when = moment()
    newsfs.run("edit", items["vote"]["id"], "date=2022-01-01", "category=finance")
    newsfs.run("rm", items["old"]["id"], items["quake"]["id"])
    newsfs.add_rows(story("late", source="Daily"))
    for call, rows in zip(calls, then):
        assert report(newsfs, *call) != rows
        assert report(newsfs, *call, "--as-of", when) == rows
    assert report(newsfs, "--by", "year", "--as-of", "2001-01-01") == []


def test_as_of_has_the_words_tone_and_events_of_then(newsfs, items):
    good = story("news", source="Wire", date="2024-05-02", title="A happy victory, a success to celebrate")
    news = newsfs.add_rows(good)["news"]
    newsfs.run("edit", news["id"], "abstract=Zebras")
    calls = [("victory",), ("disaster",), ("zebras", "-disaster"), ("title:renamed",), ("tone", "--by", "source"),
             (items["match"]["title"], "-title:renamed"), ("event-date:2024-03",),
             ("victory NEAR/3 success", "-(deadly NEAR/2 fear)"), ('="happy victory" -=deadly',),
             (f'event:"{items["old"]["event"]}"',)]
    then = [report(newsfs, *call) for call in calls]
    when = moment()
    newsfs.add_rows({**good, "title": "A deadly disaster: fear, death and failure", "date": "2024-05-03"})
    newsfs.run("edit", items["match"]["id"], "title=Renamed")
    newsfs.run("event", "merge", items["old"]["connector"], items["vote"]["connector"])
    for call, rows in zip(calls, then):
        assert report(newsfs, *call) != rows or call == ("victory",), call
        assert report(newsfs, *call, "--as-of", when) == rows, call


def test_as_of_is_not_misled_by_a_clock_that_was_wrong_for_a_while(newsfs):
    newsfs.add_rows(*(story(f"filler{n}", date="2020-01-01") for n in range(20)))
    newsfs.tamper("UPDATE history SET at = 1000 WHERE item IN (SELECT item FROM items ORDER BY item LIMIT 6 OFFSET 8)")
    assert sum(row["items"] for row in report(newsfs, "--by", "year", "--as-of", "2001-01-01")) == 6


def test_as_of_counts_changed_and_unchanged_items_together(newsfs, items):
    newsfs.add_rows(*(story(f"filler{n}", date="2020-01-01", source="Daily") for n in range(100)))
    calls = [("--by", "source,year"), ("--by", "event", "date:2023..2024"), ("--by", "person", "--limit", "1"),
             ("source:Daily", "-date:2020"), (f"connector:{items['vote']['connector']}",), ("event-date:2020",)]
    then = [report(newsfs, *call) for call in calls]
    when = moment()
    newsfs.run("edit", items["vote"]["id"], "date=2020-01-01", "source=Other", "people=Bo Lund")
    newsfs.run("rm", items["old"]["id"])
    newsfs.add_rows(story("late", date="2020-01-01", source="Daily"))
    now = [report(newsfs, *call) for call in calls]
    assert [report(newsfs, *call, "--as-of", "2099-01-01") for call in calls] == now != then
    newsfs.run("restore", items["old"]["id"])
    assert [report(newsfs, *call, "--as-of", when) for call in calls] == then


def test_as_of_names_nobody_from_a_purged_item(newsfs, items):
    when = moment()
    newsfs.run("rm", items["vote"]["id"])
    newsfs.run("trash", "empty")
    assert report(newsfs, "--as-of", when)[0]["items"] == 5
    assert table(newsfs, "--by", "person", "--as-of", when) == [("Li Wei", 1, 1, 2), (None, 4, 0, 3)]
    assert report(newsfs, "tone", "--by", "type", "--as-of", when)[0]["neutral"] == 4


def test_history_of_an_item(newsfs, items):
    item = items["vote"]["id"]
    newsfs.run("edit", item, "category=finance")
    newsfs.run("rm", item)
    rows = report(newsfs, "history", item)
    assert "person:Ann Moss" in rows[0]["change"]
    assert rows[-2]["change"] == "now category:finance; no longer category:politics"
    assert rows[-1]["state"] == "trashed"


def test_rising_ignores_the_steady_and_the_undated(newsfs):
    newsfs.add_rows(*(story(f"s{day}", date=f"2024-03-{day:02}", people=["Ann Steady"]) for day in range(1, 29)),
                    *(story(f"n{n}", date="2024-03-27", people=["Bo Newman"]) for n in range(4)),
                    *(story(f"u{n}", people=["Cy Undated"]) for n in range(20)))
    rows = report(newsfs, "rising")
    assert [(row["value"], row["recent"], row["before"]) for row in rows] == [("Bo Newman", 4, 0)]
    assert len(newsfs.search(rows[0]["query"])) == 4
    assert report(newsfs, "rising", "--until", "2024-03-20") == []


def test_share_of_voice(newsfs, items):
    assert table(newsfs, "share", "--by", "month,source", "date:2024-03") == [
        ("2024-03", "Daily", 2, 2, 100.0), ("2024-03", "Post", 1, 2, 50.0)]


def test_who_published_first(newsfs, items):
    assert table(newsfs, "first") == [("Daily", 1, 1, 0, 0.0), ("Post", 1, 0, 0, 3.0)]
    newsfs.add_rows({**archive()[0], "id": "third", "source": "Herald", "date": "2024-03-02"})
    assert {row["source"]: row["tied"] for row in report(newsfs, "first")} == {"Daily": 1, "Herald": 1, "Post": 0}


@pytest.mark.parametrize("daily, post, behind", [
    ("2024-03-02T12:00:00Z", "2024-03-02T21:00:00+08:00", 1), ("2024-03-02 12:00", "2024-03-02 14:30", 2.5),
    ("2024-03-02 18:00", "2024-03-02T19:00:00+08:00", 0), ("2024-03-02 18:00", "2024-03-03T01:00:00+08:00", 24)])
def test_times_are_compared_only_on_one_clock(newsfs, daily, post, behind):
    newsfs.add_rows(story("a", source="Daily", date=daily), story("a", id="b", source="Post", date=post))
    assert {row["source"]: row["hours_behind"] for row in report(newsfs, "first")} == {"Daily": 0, "Post": behind}


def test_first_follows_a_corrected_time(newsfs, items):
    newsfs.run("edit", items["quake"]["id"], "date=2024-03-02T12:00:00Z")
    assert table(newsfs, "first") == [("Post", 1, 1, 0, 0.0), ("Daily", 1, 0, 0, 1.0)]


def test_gaps_follow_a_sources_own_rhythm(newsfs):
    days = {"Daily": [1, 2, 3, 4, 5, 8, 9, 10, 20, 21, 22], "Weekly": [1, 8, 15, 22], "Gone": [1, 2, 3]}
    newsfs.add_rows(*(story(f"{name}{day}", source=name, date=f"2024-03-{day:02}")
                      for name in days for day in days[name]))
    assert table(newsfs, "gaps") == [("Gone", "2024-03-04", "2024-03-22", "open", 19, 1),
                                     ("Daily", "2024-03-11", "2024-03-19", "ended", 9, 1)]
    assert len(report(newsfs, "gaps", "--days", "6")) == 5


def test_tone_in_both_languages(newsfs):
    newsfs.add_rows(flood(source="Bad"), {"title": "中国队成功夺冠", "body": "队员们表现出色，球迷喜悦地庆祝胜利。", "source": "Good"})
    tones = {row["source"]: row["tone"] for row in report(newsfs, "tone", "--by", "source")}
    assert tones["Bad"] < 0 < tones["Good"]
    assert "rough" in newsfs.run("report", "tone").stderr


def test_csv_cells_stay_text(newsfs):
    names = ["=1+2", "@SUM(A1)", "-x", "007", 'a,"b"', "新华社"]
    newsfs.add_rows(*(story(name, source=name) for name in names))
    rows = csv.DictReader(io.StringIO(newsfs.run("report", "--by", "source", "--csv").stdout))
    assert {row["source"] for row in rows} == {"'=1+2", "'@SUM(A1)", "'-x", "'007", 'a,"b"', "新华社"}


def test_columns_line_up_with_chinese(newsfs, items):
    lines = [line.rstrip("█▏▎▍▌▋▊▉ ") for line in newsfs.run("report", "--by", "source").stdout.splitlines()]
    assert len({sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in lines}) == 1


@pytest.mark.parametrize("args", [("--by", "colour"), ("--by", "day,day"), ("--as-of", "soon"), ("gaps", "--rollup"),
                                  ("--csv", "--json"), ("rising", "--by", "day"), ("stars:9",), ("history",)])
def test_wrong_calls(newsfs, args):
    assert newsfs.run("report", *args, status=2).stderr


def test_the_tree_has_tables_and_charts(newsfs, mount):
    assert (mount / "reports/by-year.csv").read_text("utf-8-sig") == "year,items,copies,sources\n"
    newsfs.add_rows(*archive(), story("markup", source="<b>&"))
    for path in (mount / "reports").iterdir():
        size, content = path.stat().st_size, path.read_bytes()
        assert size == len(content) > 0
        if path.suffix == ".svg":
            ElementTree.fromstring(content)
    assert "<b>&" in "".join(ElementTree.parse(mount / "reports/by-source.svg").getroot().itertext())
    assert (mount / "reports/tone-by-year,source.csv").read_text("utf-8-sig") == \
        newsfs.run("report", "tone", "--by", "year,source", "--csv").stdout
    assert not (mount / "reports/by-colour.csv").exists()


def test_sql_views_agree_with_reports_and_hide_what_is_hidden(newsfs, items):
    newsfs.add_rows(*(story(f"p{n}", people=[f"Person Number{n}x{m}" for m in range(5)]) for n in range(40)))
    newsfs.run("rm", items["vote"]["id"])
    with closing(sqlite3.connect(f"file:{newsfs.store}/catalogue.db?mode=ro", uri=True)) as db:
        values = Counter(db.execute("SELECT dimension, value FROM news_values"))
        assert db.execute("SELECT count(*), sum(copies), min(day), min(type) FROM news_items").fetchone() == (
            44, 1, "2023-12-31", "text")
        assert db.execute("SELECT count(*) FROM news_copies").fetchone() == (1,)
        assert db.execute("SELECT sum(items) FROM news_events").fetchone() == (44,)
    assert values == {(by, row[by]): row["items"] for by in DIMENSIONS for row in report(newsfs, "--by", by)
                      if row[by] not in (None, "undated") and row["items"]}
