"""PDF, scans, mail and archives, read by the confined reader."""

import ctypes.util
import gzip
import io
import json
import struct
import textwrap
import zipfile
from email.message import EmailMessage

import cairo
import pytest

FIRST = ("The harbour ferry returned to service on Saturday after a winter in dry dock, and the first "
         "crossing carried more than two hundred passengers to the island in calm weather.")
SECOND = ("Fares will stay as they were last year, the operator said, although the timetable has been "
          "cut to six crossings a day while the new pier is built on the northern shore.")
CHINESE = "重庆市今天上午发生地震，多个区县震感明显，当地政府已经启动应急预案，目前没有人员伤亡的报告，救援队伍正在赶往震中地区开展排查工作。"


def draw(pen, headline, paragraphs, width):
    pen.select_font_face("WenQuanYi Micro Hei")
    y = 110
    for size, lines in [(20, headline)] + [(11, textwrap.wrap(text, width)) for text in paragraphs]:
        pen.set_font_size(size)
        for line in lines:
            pen.move_to(70, y)
            pen.show_text(line)
            y += size * 1.4
        y += 12


def make_pdf(path, headline, paragraphs, width=80, scanned=False):
    with cairo.PDFSurface(str(path), 595, 420) as surface:
        surface.set_metadata(cairo.PDFMetadata.TITLE, "Microsoft Word - draft3.doc")
        surface.set_metadata(cairo.PDFMetadata.CREATE_DATE, "2024-03-02T23:30:00-08:00")
        page = pen = cairo.Context(surface)
        if scanned:
            image = cairo.ImageSurface(cairo.FORMAT_RGB24, 595 * 3, 420 * 3)
            pen = cairo.Context(image)
            pen.set_source_rgb(1, 1, 1)
            pen.paint()
            pen.set_source_rgb(0, 0, 0)
            pen.scale(3, 3)
        draw(pen, headline, paragraphs, width)
        if scanned:
            page.scale(1 / 3, 1 / 3)
            page.set_source_surface(image)
            page.paint()
    return path


def inspect(newsfs, path):
    (item,) = newsfs.json("inspect", "--json", path)
    return item


needs_ocr = pytest.mark.skipif(not ctypes.util.find_library("tesseract"), reason="tesseract is not installed")
text_or_scan = pytest.mark.parametrize("scanned", [False, pytest.param(True, marks=needs_ocr)])


@text_or_scan
def test_pdf_has_its_headline_and_whole_paragraphs(newsfs, tmp_path, scanned):
    headline = ["Harbour ferry returns to service after", "a long winter"]
    item = inspect(newsfs, make_pdf(tmp_path / "a.pdf", headline, [FIRST, SECOND], scanned=scanned))
    assert item["title"] == " ".join(headline)
    assert item["body"] == f"{FIRST}\n\n{SECOND}"
    assert item["date"] == "2024-03-02"


@text_or_scan
def test_chinese_pdf(newsfs, tmp_path, scanned):
    item = inspect(newsfs, make_pdf(tmp_path / "a.pdf", ["重庆发生地震"], [CHINESE], 36, scanned))
    assert item["title"] == "重庆发生地震"
    assert "目前没有人员伤亡" in item["body"]


@pytest.mark.parametrize("lines, body", [
    (["The ferry is well-", "known here."], "The ferry is well-known here."),
    (["A crossing or cross-", "ing for passen-", "gers."], "A crossing or crossing for passengers."),
])
def test_hyphens_at_line_ends(newsfs, tmp_path, lines, body):
    text = " ".join(line.ljust(21) for line in lines)
    assert inspect(newsfs, make_pdf(tmp_path / "a.pdf", ["Ferry"], [text], 21))["body"] == body


def test_scan_without_ocr_is_kept(newsfs, tmp_path):
    newsfs.run("config", "set", "ocr.languages", "")
    newsfs.run("add", make_pdf(tmp_path / "Ferry notice.pdf", ["Ferry"], [FIRST], scanned=True))
    (item,) = newsfs.search()
    assert item["title"] == "Ferry notice"
    assert "no text" in item["notes"]


@needs_ocr
def test_a_missing_ocr_language_is_noted(newsfs, tmp_path):
    newsfs.run("config", "set", "ocr.languages", "eng+none")
    item = inspect(newsfs, make_pdf(tmp_path / "a.pdf", ["Ferry"], [FIRST], scanned=True))
    assert item["notes"] == ["read by OCR", "OCR lacked the language none, which is not installed"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.json"])
@pytest.mark.parametrize("last, day", [("13/04/2024", "2024-04-03"), ("04/13/2024", "2024-03-04"), ("", None)])
def test_a_far_row_settles_the_order_of_day_and_month(newsfs, tmp_path, name, last, day):
    rows = [json.dumps({"title": "Ferry", "date": date, "comments": "x" * 600000}) for date in ("03/04/2024", last)]
    data = (f"[{','.join(rows)}]" if name == "a.json" else "\n".join(rows)).encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    first = newsfs.json("inspect", "--json", tmp_path / name)[0]
    assert (first["date"], bool(first["notes"])) == (day, day is None)


@pytest.mark.parametrize("text, encoding, is_doubted", [
    (f"{FIRST} It’s late.", "cp1252", False), (CHINESE, "gbk", False), (f"{FIRST} It’s “late”.", "gbk", True)])
def test_a_guessed_encoding_is_right_or_noted(newsfs, tmp_path, text, encoding, is_doubted):
    (tmp_path / "a.txt").write_text(f"Ferry\n\n{text}", encoding=encoding)
    item = inspect(newsfs, tmp_path / "a.txt")
    assert any("guessed" in note for note in item["notes"]) == is_doubted
    assert is_doubted or item["body"] == text


def test_half_a_pdf_is_no_item(newsfs, tmp_path):
    path = make_pdf(tmp_path / "a.pdf", ["Ferry"], [FIRST])
    path.write_bytes(path.read_bytes()[:2000])
    assert "cut short" in newsfs.run("add", path, status=1).stderr
    assert newsfs.search() == []


def test_mail_and_attachments_share_an_event(newsfs, tmp_path):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Desk <desk@post.example>", "Ferry returns"
    mail.set_content(FIRST)
    pdf = make_pdf(tmp_path / "a.pdf", ["重庆发生地震"], [CHINESE], 36).read_bytes()
    mail.add_attachment(pdf, maintype="application", subtype="pdf", filename="地震.pdf")
    (tmp_path / "a.eml").write_bytes(mail.as_bytes())
    newsfs.run("add", tmp_path / "a.eml")
    items = newsfs.search()
    assert {item["title"] for item in items} == {"Ferry returns", "重庆发生地震"}
    assert len({item["connector"] for item in items}) == 1


def make_zip(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_zip_is_read_like_a_folder(newsfs, tmp_path):
    data = make_zip({"新闻/渡轮.txt": f"Ferry\n\n{FIRST}", "新闻/渡轮.json": '{"source": "Harbour Post"}',
                     "XXXX.txt": f"地震\n\n{CHINESE}".encode("gbk"),
                     "__MACOSX/新闻/._渡轮.txt": b"\0\5\26\7", ".DS_Store": b"\0\0\0\1Bud1"})
    (tmp_path / "a.zip").write_bytes(data.replace(b"XXXX", "地震".encode("gbk")))
    newsfs.run("add", tmp_path / "a.zip")
    sources = {item["ref"]: item["source"] for item in newsfs.search()}
    assert sources == {"渡轮.txt": "Harbour Post", "地震.txt": None}


def test_zip_that_declares_too_much_is_refused_unread(newsfs, tmp_path):
    data = bytearray(make_zip({"a.txt": FIRST, "b.txt": SECOND}))
    struct.pack_into("<I", data, data.rindex(b"PK\3\4") + 22, 3 << 30)
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, 3 << 30)
    (tmp_path / "a.zip").write_bytes(data)
    assert "past the limit" in newsfs.run("add", tmp_path / "a.zip", status=1).stderr
    assert newsfs.search() == []
