"""Excel workbooks, dropped and imported."""

import zipfile
from datetime import date, datetime, time

import pytest
import xlsxwriter

from stories import BANK, FLOOD
from tables import by_ref, load


def write_book(path, sheets, **options):
    with xlsxwriter.Workbook(path, {"default_date_format": 'yyyy"年"m"月"d"日" hh:mm', **options}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


SHEETS = {
    "English": [["March, 2024"], [], ["ID", "Headline", "Date", "Time", "Body", "Source"],
                [1041, 'A "great"\vflood', date(2024, 3, 2), time(8, 15), FLOOD + "\r\n\nMore, later.", None, "note"]],
    "Empty": [],
    "中文": [["编号", "标题", "发布时间", "来源", "正文"], ["007", "降准", datetime(2024, 1, 24, 15, 30), None, BANK]],
}


@pytest.mark.parametrize("command", ["add", "import"])
@pytest.mark.parametrize("options", [{}, {"date_1904": True}, {"constant_memory": True}], ids=str)
def test_every_sheet_is_a_table(newsfs, tmp_path, command, options):
    newsfs.run(command, write_book(tmp_path / "news.xlsx", SHEETS, **options))
    items = by_ref(newsfs)
    assert {ref: (item["title"], item["time"]) for ref, item in items.items()} == {
        "1041": ('A "great" flood', "2024-03-02T08:15:00"), "007": ("降准", "2024-01-24T15:30:00")}
    assert FLOOD + "\n\nMore, later." in newsfs.run("show", items["1041"]["id"]).stdout


def test_a_sheet_is_the_same_as_its_csv(newsfs, tmp_path):
    row = {"id": 7, "date": date(2024, 3, 2), "body": "Two\n\nparagraphs"}
    load(newsfs, [row], "--source", "Old")
    path = write_book(tmp_path / "news.xlsx", {"News": [row.keys(), row.values()]})
    assert "1 unchanged" in newsfs.run("import", path, "--source", "Old").stdout


def test_a_refused_row_has_its_number_in_the_sheet(newsfs, tmp_path):
    path = write_book(tmp_path / "news.xlsx", {"News": [["title", "date"], ["Two\nlines"], [], ["Flood", "soon"]]})
    assert 'line 4: "soon"' in newsfs.run("import", path, status=1).stderr


@pytest.mark.parametrize("sheets, count", [({}, 0), (SHEETS, 2)])
def test_a_workbook_with_another_sheet_is_kept_whole(newsfs, mount, tmp_path, sheets, count):
    content = write_book(tmp_path / "news.xlsx", {"Budget": [["Rent", 700]], **sheets}).read_bytes()
    (mount / "inbox/news.xlsx").write_bytes(content)
    newsfs.run("wait")
    kept, why = sorted(path for path in (mount / "rejected").rglob("*") if path.is_file())
    assert kept.read_bytes() == content and '"Budget"' in why.read_text()
    assert len(newsfs.search()) == count


@pytest.mark.parametrize("damage", [lambda xml: xml[:-200], lambda xml: xml.replace(
    b"<worksheet", b'<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><worksheet')], ids=["cut", "entity"])
def test_a_damaged_sheet_loads_nothing(newsfs, tmp_path, damage):
    with zipfile.ZipFile(write_book(tmp_path / "whole.xlsx", SHEETS)) as whole, \
            zipfile.ZipFile(tmp_path / "news.xlsx", "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, damage(whole.read(name)) if name.endswith("sheet3.xml") else whole.read(name))
    assert "damaged" in newsfs.run("import", tmp_path / "news.xlsx", status=1).stderr
    assert newsfs.search() == []
