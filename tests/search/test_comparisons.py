"""Weeks, empty periods, and `report compare`."""

import datetime
import io
from xml.etree import ElementTree

import openpyxl
import pytest

from figures import story


def told(ref, date, words="", **fields):
    row = story(ref, date=date, **fields)
    return {**row, "body": f"{words} {row['body']}"}


@pytest.fixture
def items(newsfs):
    return newsfs.add_rows(
        told("a1", "2024-12-29", "acme", source="Daily"), told("a2", "2024-12-30", "acme", source="Daily"),
        told("both", "2025-01-05", "acme globex", source="Post"), told("other", "2025-01-01", source="Post"),
        told("quiet", "2025-01-08"), told("g", "2025-01-20", "globex " + "disaster killed fraud " * 5, source="Post"),
        told("late", "2025-03-01"))


def figures(newsfs, columns, *args):
    return [tuple(row[name] for name in columns.split()) for row in newsfs.json("report", *args, "--json")]


def test_weeks_are_those_of_iso(newsfs):
    days = [datetime.date(year, 12, 27) + datetime.timedelta(n) for year in (1969, 2020, 2024) for n in range(10)]
    newsfs.add_rows(*(story(str(day), date=str(day)) for day in days))
    rows = newsfs.json("report", "--by", "week", "--json")
    weeks = ["%d-W%02d" % day.isocalendar()[:2] for day in days]
    assert {row["week"]: row["items"] for row in rows if row["items"]} == {week: weeks.count(week) for week in weeks}
    assert len(rows) == len({(days[0] + datetime.timedelta(n)).isocalendar()[:2]
                             for n in range((days[-1] - days[0]).days + 1)})
    assert all(len(newsfs.search(row["query"])) == row["items"] for row in rows[:4] + rows[-2:])


def test_an_empty_period_has_a_row(newsfs, items):
    assert figures(newsfs, "month items", "--by", "month") == [
        ("2024-12", 2), ("2025-01", 4), ("2025-02", 0), ("2025-03", 1)]
    assert figures(newsfs, "year month", "--by", "year,month")[:2] == [("2024", "2024-12"), ("2025", "2025-01")]
    assert ("2025-02", None, 0) in figures(newsfs, "month source items", "--by", "month,source")
    assert ("Post", "2024-12", 0) in figures(newsfs, "source month items", "--by", "source,month")
    assert ("2025-02", 0, None) in figures(newsfs, "month items tone", "tone")
    assert figures(newsfs, "month", "--by", "month", "zebra") == []


def test_compare(newsfs, items):
    columns = "week topic items share_of_voice all_news share_of_news"
    assert figures(newsfs, columns, "compare", "acme", "globex", "--by", "week") == [
        ("2024-W52", "acme", 1, 100, 1, 100), ("2024-W52", "globex", 0, 0, 1, 0),
        ("2025-W01", "acme", 2, 66.7, 3, 66.67), ("2025-W01", "globex", 1, 33.3, 3, 33.33),
        ("2025-W02", "acme", 0, None, 1, 0), ("2025-W02", "globex", 0, None, 1, 0),
        ("2025-W03", "acme", 0, None, 0, None), ("2025-W03", "globex", 0, None, 0, None),
        ("2025-W04", "acme", 0, 0, 1, 0), ("2025-W04", "globex", 1, 100, 1, 100)]
    rows = newsfs.json("report", "compare", "acme", "globex OR zebra", "--by", "source", "--rollup", "--json",
                       "--within", "date:2025", "--names", "A, G")
    assert [(row["source"], row["topic"], row["items"], row["all_news"]) for row in rows] == [
        ("Post", "A", 1, 3), ("Post", "G", 2, 3), (None, "A", 1, 5), (None, "G", 2, 5)]
    assert all(len(newsfs.search(row["query"])) == row["items"] for row in rows)
    assert rows[1]["negative"] == 1 and rows[1]["tone"] == (items["g"]["tone"] + items["both"]["tone"]) / 2


def test_a_comparison_spans_what_it_is_within(newsfs, items):
    assert figures(newsfs, "month items all_news", "compare", "acme", "--within", "date:2025") == [
        ("2025-01", 1, 4), ("2025-02", 0, 0), ("2025-03", 0, 1)]


def test_a_terminal_and_a_chart_have_them_side_by_side(newsfs, items):
    head, first, second = newsfs.run("report", "compare", "acme", "globex").stdout.splitlines()
    assert head.split()[:2] == ["month", "acme"] and "globex" in head
    assert first.split()[:4] == ["2024-12", "2", "100.0", "100.00"]
    chart = ElementTree.fromstring(newsfs.run("report", "compare", "acme", "globex", "--svg").stdout)
    assert len({box.get("fill") for box in chart.findall("{*}rect")}) == 2


@pytest.mark.parametrize("args", [["compare"], ["compare", "a", "b", "--names", "A"], ["compare", "a", "date:soon"],
                                  ["--within", "a"], ["--names", "A"], ["compare", "a", "--by", "year,month,day,type"],
                                  ["first", "--by", "byline"], ["rising", "--by", "week"]])
def test_wrong_calls(newsfs, args):
    newsfs.run("report", *args, status=2)


def test_a_workbook_to_hand_over(newsfs, items, tmp_path):
    newsfs.run("report", "compare", "acme", "globex", "--names", "=Acme [US],Tone", "--xlsx", tmp_path / "v.xlsx")
    book = openpyxl.load_workbook(tmp_path / "v.xlsx")
    assert book.sheetnames == ["Summary", "Items", "Share of voice", "Share of all news", "Tone", "Figures", "Acme US",
                               "Tone 2", "About"]
    assert [row[:4] for row in book["Summary"].values][1:] == [("=Acme [US]", 3, 60, 7), ("Tone", 2, 40, 7)]
    assert list(book["Share of voice"].values) == [
        ("month", "=Acme [US]", "Tone"), ("2024-12", 100, 0), ("2025-01", 33.3, 66.7)]
    assert len(book["Share of voice"]._charts) == 1
    assert [row[3].startswith("acme") for row in book["Acme US"].values][1:] == [True] * 3
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}


def test_the_tree_and_http_give_the_same(newsfs, items, mount, reader):
    wanted = newsfs.run("report", "compare", "acme", "globex", "--by", "week", "--csv").stdout
    assert (mount / "reports/acme vs globex by-week.csv").read_text("utf-8-sig") == wanted
    assert (mount / "reports/by-week.csv").read_text("utf-8-sig").splitlines()[1].startswith("2024-W52,1,")
    answer = reader.get("/api/reports/compare", q=["acme", "globex"], by="week", format="csv")
    assert answer.text == wanted
    book = openpyxl.load_workbook(io.BytesIO(reader.get("/api/reports/counts", by="year", format="xlsx").body))
    assert [row[:2] for row in book.active.values] == [("year", "items"), ("2024", 2), ("2025", 5)]
