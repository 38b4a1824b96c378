"""CSV and TSV as programs and spreadsheets save them, by `add`, the inbox and `import` alike."""

import gzip

import pytest

from stories import BANK, FLOOD
from tables import as_csv, by_ref, row, rows, save

TABLE = [
    {"id": "1", "title": 'Levee breaks, "worst yet"', "body": FLOOD + "\n\nMore; later.", "date": "2024-03-02"},
    {"id": "2", "title": "央行宣布降准", "body": BANK, "date": "2024-03-14"},
]
PLAIN = as_csv(TABLE)
BOTH_WAYS = pytest.mark.parametrize("command", ["add", "import"])

VARIANTS = {
    "plain": PLAIN.encode(),
    "semicolons": as_csv(TABLE, delimiter=";").encode("utf-8-sig"),
    "sep-line": ("sep=;\r\n" + as_csv(TABLE, delimiter=";")).encode(),
    "unicode-text": as_csv(TABLE, delimiter="\t").encode("utf-16"),
    "big-endian": b"\xfe\xff" + PLAIN.encode("utf-16-be"),
    "gbk-chinese-header": PLAIN.replace("id,title,body,date", "编号,标题,正文,发布时间").encode("gbk"),
    "title-and-empty-rows": ("Title,,,\r\n,,,\r\n\r\n" + PLAIN + ",,,\r\n\r\n").encode(),
    "header-case": PLAIN.replace("id,title,body,date", "ID, Headline ,Full Text,Published_At").encode(),
    "old-mac": PLAIN.replace("\r\n", "\r").replace("\n", "\r").encode(),
    "day-first": PLAIN.replace("2024-03-02", "02/03/2024").replace("2024-03-14", "14/03/2024").encode(),
    "month-first": PLAIN.replace("2024-03-02", "3/2/24").replace("2024-03-14", "3/14/24").encode(),
    "serial-dates": PLAIN.replace("2024-03-02", "45353").replace("2024-03-14", "45365").encode(),
    "no-stars": as_csv([{**TABLE[0], "stars": "#N/A"}, {**TABLE[1], "stars": "0"}]).encode(),
    "gzip": gzip.compress(PLAIN.encode()),
}


@BOTH_WAYS
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_spelling_of_a_table_gives_the_same_items(newsfs, tmp_path, command, variant):
    path = tmp_path / {"unicode-text": "t.txt", "gzip": "t.csv.gz"}.get(variant, "t.csv")
    path.write_bytes(VARIANTS[variant])
    newsfs.run(command, path)
    items = by_ref(newsfs)
    assert {ref: (item["title"], item["date"]) for ref, item in items.items()} == {
        each["id"]: (each["title"], each["date"]) for each in TABLE}
    assert TABLE[0]["body"] in newsfs.run("show", items["1"]["id"]).stdout


@BOTH_WAYS
def test_dates_that_no_row_settles_get_a_message(newsfs, tmp_path, command):
    path = save(tmp_path / "t.csv", [row(1, date="2024-01-01"), row(2, date="03/04/2024")])
    message = newsfs.run(command, path, status=1).stderr
    assert "03/04/2024" in message and "line 3" in message and "date.order" in message
    assert newsfs.search() == []
    newsfs.run("config", "set", "date.order", "dmy")
    newsfs.run(command, path)
    assert by_ref(newsfs)["2"]["date"] == "2024-04-03"


@BOTH_WAYS
def test_a_bad_row_costs_only_itself(newsfs, tmp_path, command):
    lines = ["id,title,body", '1,First,"two\nlines"', "2,Too,many,cells", '3,"Never closed,oops',
             '4,A 5" disk,"fine, too"', "5,,", '6,"He said "no" twice",text', "7,Last,end", ""]
    message = newsfs.run(command, save(tmp_path / "t.csv", "\n".join(lines)), status=1).stderr
    assert {ref: item["title"] for ref, item in by_ref(newsfs).items()} == {
        "1": "First", "4": 'A 5" disk', "6": 'He said "no" twice', "7": "Last"}
    assert "4 cells" in message and "quote" in message and "no title" in message


@BOTH_WAYS
def test_a_tsv_headline_may_open_with_a_quote(newsfs, tmp_path, command):
    newsfs.run(command, save(tmp_path / "t.tsv", 'id\ttitle\tbody\n1\t"No" says mayor\tone\n2\t"Open\ttwo\n3\tC\tx\n'))
    assert [item["title"] for _, item in sorted(by_ref(newsfs).items())] == ['"No" says mayor', '"Open', "C"]


@BOTH_WAYS
def test_a_table_with_no_known_header_says_so(newsfs, tmp_path, command):
    assert "--format" in newsfs.run(command, save(tmp_path / "t.csv", "a,b\n1,2\n"), status=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_slices_keep_the_lines_and_the_order_of_dates(newsfs, tmp_path, encoding):
    table = rows(1300, date="03/04/2024") + [row(0, title="", body=""), row(2000, date="25/04/2024")]
    text = as_csv(table).replace("\r\n1299,", "\r\n\r\n1299,")
    assert "1303" in newsfs.run("add", save(tmp_path / "t.csv", text, encoding), status=1).stderr
    assert len(newsfs.search("date:2024-04-03")) == 1300


def test_the_inbox_reads_tables_and_keeps_each_row_as_it_was(newsfs, mount):
    (mount / "inbox" / "t.csv").write_bytes(VARIANTS["gbk-chinese-header"])
    newsfs.run("wait")
    original = mount / "item" / by_ref(newsfs)["2"]["id"] / "original.csv"
    assert original.read_bytes() == f"2,央行宣布降准,{BANK},2024-03-14".encode("gbk")
