"""Hits as tables, a row's own columns, and packages."""

import csv
import datetime
import io
import json
import re
from urllib.parse import unquote

import openpyxl
import pytest

from clips import ffmpeg, stream
from figures import story
from stories import FLOOD, bank, chess, filler, flood

AWKWARD = 'She said "no", twice.\n\nThen 她走了 _x0041_ \U0001f600.'


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def sheet_rows(sheet):
    head, *rest = sheet.iter_rows(values_only=True)
    return [dict(zip(head, row)) for row in rest]


@pytest.fixture
def items(newsfs):
    return newsfs.add_rows(
        flood(source="Daily", people=["Li Wei", "Ann Moss"], url="https://example.org/a?b=1", byline="Ann Quill",
              **{"Page No": "007", "desk": "Metro East", "reach": {"web": -12.5, "paid": True}}),
        chess(source="Post", desk="Metro", byline="ANN QUILL"), bank(),
        {"id": "odd", "title": "=1+1", "body": AWKWARD, "date": "1850-01-02", "desk": "@home"})


def test_count(newsfs, items):
    assert [newsfs.run("search", "--count", *words).stdout for words in ([], ["levee"], ["zebra"], ["--limit", "2"])] \
        == ["4\n", "1\n", "0\n", "2\n"]


@pytest.mark.parametrize("form", [[], ["--json"], ["--count"], ["--csv"], ["--mode", "briefing"]])
def test_no_hits_are_mentioned_in_every_form(newsfs, items, form):
    assert newsfs.run("search", *form, "floodwatter").stderr == "Nothing found. Did you mean: floodwater\n"


def test_csv_keeps_text_and_runs_nothing(newsfs, items):
    text = newsfs.run("search", "--csv", "--sort", "oldest", "--fields", "ref, Title,people,copies,body,extra").stdout
    odd, first, *_ = rows_of(text)
    assert (odd["title"], odd["body"], odd["extra.desk"]) == ("'=1+1", AWKWARD, "'@home")
    assert first == {"ref": "flood", "title": "Levee breaks in Arden valley", "people": "Li Wei; Ann Moss",
                     "copies": "0", "body": FLOOD, "extra.desk": "Metro East", "extra.page_no": "007",
                     "extra.reach_paid": "true", "extra.reach_web": "-12.5"}
    assert len(rows_of(newsfs.run("search", "--fields", "source").stdout)) == 4


def test_the_usual_columns_and_no_hits(newsfs, items):
    (row,) = rows_of(newsfs.run("search", "--csv", "barley").stdout)
    assert row["id"] == items["flood"]["id"] and "barley" in row["snippet"] and "body" not in row
    assert newsfs.run("search", "--csv", "--fields", "id,date", "zebra").stdout == "id,date\n"


def test_json_with_fields(newsfs, items):
    assert newsfs.json("search", "--json", "--fields", "title,body,extra,extra.nothing,moment", "ref:odd") == [
        {"title": "=1+1", "body": AWKWARD, "extra": {"desk": "@home"}, "extra.nothing": None, "moment": None}]


def test_every_key_of_an_item_is_a_field(newsfs, items):
    whole = newsfs.json("search", "--json", "ref:flood")
    assert newsfs.json("search", "--json", "--fields", ",".join(whole[0]), "ref:flood") == whole


@pytest.mark.parametrize("args", [["--fields", "titel"], ["--fields", ","], ["--csv", "--json"],
                                  ["--count", "--fields", "id"], ["--csv", "--mode", "briefing"], ["--xlsx", "/"]])
def test_wrong_calls(newsfs, args):
    assert newsfs.run("search", *args, status=2).stdout == ""


def test_workbook(newsfs, items, tmp_path):
    newsfs.add_rows(story("long", body="\U0001f600 wide " * 5000))
    done = newsfs.run("search", "--xlsx", tmp_path / "hits.xlsx", "--fields", "ref,title,date,stars,url,body,extra")
    assert "32767" in done.stderr
    sheet = openpyxl.load_workbook(tmp_path / "hits.xlsx").active
    rows = {row["ref"]: row for row in sheet_rows(sheet)}
    assert (rows["flood"]["date"], rows["flood"]["extra.page_no"]) == (datetime.datetime(2024, 3, 2), "007")
    assert (rows["flood"]["stars"], rows["flood"]["url"]) == (items["flood"]["stars"], "https://example.org/a?b=1")
    assert (rows["odd"]["title"], rows["odd"]["date"]) == ("=1+1", "1850-01-02")
    assert openpyxl.utils.escape.unescape(rows["odd"]["body"]) == AWKWARD
    assert rows["long"]["body"].endswith("[cut]") and 32000 < len(rows["long"]["body"].encode("utf-16-le")) / 2 <= 32767
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    assert "Cannot write" in newsfs.run("search", "--xlsx", tmp_path / "no/hits.xlsx", status=1).stderr


@pytest.mark.parametrize("command", ["add", "import"])
@pytest.mark.parametrize("name, text", [
    ("rows.csv", f'id,title,body,Page No,desk,empty\na,Levee,"{FLOOD}",007,Metro,\n'),
    ("rows.jsonl", json.dumps({"id": "a", "title": "Levee", "body": FLOOD, "Page No": "007", "empty": None,
                               "source": {"name": "Daily", "rank": 1}, "extra": {"desk": "Metro"}}) + "\n")])
def test_own_columns_are_kept(newsfs, tmp_path, command, name, text):
    (tmp_path / name).write_text(text)
    newsfs.run(command, tmp_path / name, *(["--source", "Daily"] if command == "import" else []))
    assert [item["extra"] for item in newsfs.search("extra.page-no:007")] == [{"Page No": "007", "desk": "Metro"}]
    newsfs.run("check")


def test_a_load_follows_a_change_in_an_own_column(newsfs, tmp_path):
    for desk in "Metro", "Sport":
        (tmp_path / "rows.csv").write_text(f'id,title,body,desk\na,Levee,"{FLOOD}",{desk}\n')
        newsfs.run("import", "--source", "Daily", tmp_path / "rows.csv")
    assert [item["extra"] for item in newsfs.search()] == [{"desk": "Sport"}]
    assert [row["extra.desk"] for row in newsfs.json("report", "--by", "extra.desk", "--json")] == ["Sport"]


def test_moved_columns_change_no_row(newsfs, tmp_path):
    for head, cells in ("desk,page", "Metro,4"), ("page,desk", "4,Metro"):
        (tmp_path / "rows.csv").write_text(f'id,title,body,{head}\na,Levee,"{FLOOD}",{cells}\n')
        said = newsfs.run("import", "--source", "Daily", tmp_path / "rows.csv").stdout
    assert "1 unchanged" in said


def test_own_columns_are_searched_and_counted(newsfs, items):
    def refs(query):
        return {item["ref"] for item in newsfs.search(query)}

    assert (refs("extra.desk:metro"), refs('extra.Desk:"=metro"')) == ({"flood", "chess"}, {"chess"})
    assert (refs("-extra.desk:*"), refs("extra.page_no:metro")) == ({"bank"}, set())
    rows = newsfs.json("report", "--json", "--by", "extra.desk")
    assert {row["extra.desk"]: row["items"] for row in rows} == {"Metro": 1, "Metro East": 1, "@home": 1, None: 1}
    assert all(len(refs(row["query"])) == 1 for row in rows if row["query"])


def test_bylines_are_counted_as_they_show(newsfs, items):
    def counts():
        return [(row["byline"], row["items"]) for row in newsfs.json("report", "--json", "--by", "byline", "byline:*")]

    assert counts() == [("Ann Quill", 2)]
    newsfs.run("edit", items["chess"]["id"], "byline=Bo Reed")
    assert counts() == [("Ann Quill", 1), ("Bo Reed", 1)]


def test_a_purge_leaves_no_column(newsfs):
    found = newsfs.add_rows(flood(tipster="Zebulon Quarrington"), chess())
    newsfs.run("rm", found["flood"]["id"])
    assert "tipster" not in newsfs.run("search", "--csv").stdout
    newsfs.run("trash", "empty")
    assert not any(b"quarrington" in path.read_bytes().lower() for path in newsfs.store.rglob("*") if path.is_file())


def test_the_tree_has_a_whole_table_in_every_view(newsfs, items, mount):
    newsfs.add_rows(*(filler(number, date="2023-05-06") for number in range(1010)))
    assert len(rows_of((mount / "by-date/2023/table.csv").read_text())) == 1010
    table = mount / "search/barley/table.csv"
    (row,) = rows_of(table.read_text())
    assert row["body"] == FLOOD and "barley" in row["snippet"] and table.stat().st_size == len(table.read_bytes())


def test_http(newsfs, items, reader):
    assert reader.get("/api/count", q="extra.desk:metro").json == {"count": 2}
    assert reader.get("/api/items", q="levee", fields="ref,body").json["items"] == [{"ref": "flood", "body": FLOOD}]
    assert reader.get("/api/digests/table.csv", fields="ref").text == "\ufeffref\nbank\nchess\nflood\nodd\n"
    book = openpyxl.load_workbook(io.BytesIO(reader.get("/api/digests/table.xlsx", q="levee", full=1).body))
    assert [row["body"] for row in sheet_rows(book.active)] == [FLOOD]
    reader.get("/api/digests/table.csv", fields="nothing", status=400)


def test_a_package_needs_nothing_outside_it(newsfs, items, tmp_path):
    ffmpeg("-f lavfi -i testsrc=s=64x48:d=0.5:r=4", tmp_path / "harbour.mp4")
    newsfs.run("add", tmp_path / "harbour.mp4")
    newsfs.add_rows(*(filler(number) for number in range(1001)))
    newsfs.run("rm", items["bank"]["id"])
    package = tmp_path / "out/package"
    assert newsfs.run("export", "--package", package, "-chess").stdout == "Items written: 1004\n"

    pages = "".join(page.read_text() for page in package.glob("index*.html"))
    links = {unquote(link) for link in re.findall(r'(?:href|src)="(?!https:)([^"]*)"', pages)}
    files = {str(path.relative_to(package)) for path in package.rglob("*") if path.is_file()}
    assert links == files - {"table.csv", "playlist.m3u"} and "index-2.html" in links
    [track] = (line for line in (package / "playlist.m3u").read_text().splitlines() if line[0] != "#")
    assert track in files
    assert FLOOD in next(package.glob("2024-03-02_Levee-breaks-in-Arden-valley_*.txt")).read_text()
    assert stream(next(package.glob("*harbour*.mp4")), "video")["codec_name"] == "h264"
    assert len({row["path"] for row in rows_of((package / "table.csv").read_text())} & files) == 1004
    assert "no empty folder" in newsfs.run("export", "--package", package, status=1).stderr
    assert [path.name for path in package.parent.iterdir()] == ["package"]
