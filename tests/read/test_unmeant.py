"""What a file's maker hid, deleted or never meant as news is not filed."""

import json

import pytest
import xlsxwriter

from drops import make_photo
from stories import CHESS, FLOOD


def warc_record(kind, address, content_type, content, extra=""):
    return (f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <{address}>\r\nContent-Type: {content_type}\r\n"
            f"{extra}Content-Length: {len(content)}\r\n\r\n{content}\r\n\r\n")


def page(title, body):
    return f"<html><head><title>{title}</title></head><body><article><p>{body}</p></article></body></html>"


def test_a_crawl_gives_its_pages_and_nothing_of_the_crawler(newsfs, tmp_path):
    response = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page("Levee breaks", FLOOD)
    (tmp_path / "crawl.warc").write_text("".join([
        warc_record("response", "https://desk:sesame@daily.example/a@b", "application/http", response),
        warc_record("resource", "https://daily.example/c", "text/html", page("Chess", CHESS),
                    "WARC-Truncated: length\r\n"),
        warc_record("resource", "metadata://gnu.org/software/wget/warc/wget_arguments.txt", "text/plain",
                    '"--password=sesame" "https://daily.example/"'),
        warc_record("resource", "urn:text:https://daily.example/a.txt", "text/plain", "Signed in with sesame"),
        warc_record("metadata", "https://daily.example/a.txt", "text/plain", "via: sesame")]), newline="")
    newsfs.run("add", tmp_path / "crawl.warc")
    notes = {item["url"]: item["notes"] for item in newsfs.search()}
    assert notes == {"https://daily.example/a@b": [],
                     "https://daily.example/c": ["The crawler kept only the beginning of this"]}


@pytest.mark.parametrize("command", ["add", "import"])
def test_hidden_sheets_rows_and_columns_are_left_out_with_a_note(newsfs, tmp_path, command):
    with xlsxwriter.Workbook(tmp_path / "news.xlsx") as book:
        news = book.add_worksheet("News")
        for number, row in enumerate([["title", "comments", "body"], ["Levee breaks", "sesame", FLOOD],
                                      ["Spiked sesame", "", CHESS]]):
            news.write_row(number, 0, row)
        news.set_row(2, options={"hidden": True})
        news.set_column(1, 1, options={"hidden": True})
        for name, state in ("Drafts", 1), ("Sources", 2):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["title", f"{name} sesame"])
            sheet.hidden = state
    done = newsfs.run(command, tmp_path / "news.xlsx")
    assert "not read: 2 sheets, 1 row, 1 column" in done.stderr
    (item,) = newsfs.search()
    assert item["title"] == "Levee breaks" and "sesame" not in newsfs.run("show", item["id"]).stdout
    assert newsfs.search("sesame") == []


def mail(subject, *headers):
    return "\n".join([*headers, "From: desk@post.example", f"Subject: {subject}", "", f"About {subject}.", "", ""])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ["From - Sat Mar 02 08:15:00 2024\n", "From \n",
                                       "From - Sat Mar 02 08:15:00 2024\n>From - Fri Mar 01 08:15:00 2024\n"])
def test_mail_that_is_marked_deleted_is_passed_over(newsfs, tmp_path, separator, line_end):
    mails = [mail("ferries", "X-Mozilla-Status: 0001", "X-Mozilla-Status2: 10000000", "X-Status: AF"),
             mail("expunged", "X-Mozilla-Status: 0009"),
             mail("remote", "X-Mozilla-Status: 0001", "X-Mozilla-Status2: 00200000"),
             mail("flagged", "X-Status: DF"),
             mail("bridges", "X-Status: Delivered") + "X-Mozilla-Status: 0008\n"]
    (tmp_path / "Inbox").write_text("".join(separator + each for each in mails), newline=line_end)
    newsfs.run("add", tmp_path / "Inbox")
    assert sorted(item["title"] for item in newsfs.search()) == ["bridges", "ferries"]


@pytest.mark.parametrize("line_end", ["\n", "\r"])
@pytest.mark.parametrize("start", ["", "From - Sat Mar 02 08:15:00 2024\n"])
def test_a_file_of_deleted_mail_alone_says_so(newsfs, tmp_path, start, line_end):
    (tmp_path / "a.eml").write_text(start + mail("expunged", "X-Mozilla-Status: 0008"), newline=line_end)
    assert "as deleted" in newsfs.run("add", tmp_path / "a.eml", status=1).stderr


def download(number):
    access = {"url": "https://cdn.example/v?sig=sesame", "cookies": "sid=sesame", "http_headers": {"Key": "sesame"}}
    return {"id": f"x{number}", "title": f"Clip {number}", "description": [FLOOD, CHESS][number], "duration": 61,
            "webpage_url": f"https://video.example/x{number}", "extractor": "example", "tags": ["news"],
            "formats": [access], "a_later_key": "sesame", **access}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_downloaders_cookies_and_signed_addresses_are_not_kept(newsfs, mount, tmp_path, encoding):
    (tmp_path / "a.info.json").write_text(json.dumps(download(0)), encoding=encoding)
    newsfs.run("add", tmp_path / "a.info.json", make_photo(tmp_path / "a.jpg"))
    (item,) = newsfs.search()
    kept = (mount / "item" / item["id"] / "sidecar.json").read_bytes()
    assert json.loads(kept) == {key: value for key, value in download(0).items() if "sesame" not in str(value)}


@pytest.mark.parametrize("command", ["add", "import"])
def test_nor_are_those_in_a_downloaders_rows(newsfs, mount, tmp_path, command):
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(download(number)) + "\n" for number in range(2)))
    newsfs.run(command, tmp_path / "a.jsonl")
    files = [path for item in newsfs.search() for path in (mount / "item" / item["id"]).iterdir() if path.is_file()]
    assert [path.stem for path in files].count("original") == 2
    assert not any(b"sesame" in path.read_bytes() for path in files)
