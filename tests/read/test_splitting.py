"""Files with one heading a story, and articles that only look like them."""

import hashlib
import random
import sqlite3
import textwrap
import zipfile
from contextlib import closing
from email.message import EmailMessage
from html import escape
from pathlib import Path

import cairo
import pytest

from downloads import ARTICLES, as_docx, as_text, headline
from drops import article as filler, write

TITLES = [article.title for article in ARTICLES]
BROADCAST = [("古桥修缮完工重新开放", "一座百年石桥经过八个月修缮，昨天重新向行人开放，桥面石板全部按原样铺回。"),
             ("早稻收购价格稳中有升", "早稻收购全面展开，各地粮库延长收购时间，农户售粮排队时间明显缩短。"),
             ("图书馆夜间开放试点启动", "三家公共图书馆本周起开放至夜间十一点，首日到馆读者超过两千人。")]
FEATURE = [
    ("Night trains return to the coast line", ARTICLES[0].paragraphs[0]),
    ("Why the sleeper trains were stopped", "The sleeper carriages lost money for a decade, the operator said, and the "
     "coast line was closed at night for repairs to its sea wall."),
    ("What passengers will find on the trains", "Passengers on the coast line get a berth and breakfast, and the "
     "operator has fitted the sleeper carriages with showers."),
]


def read(newsfs, tmp_path, name, content, *options):
    return newsfs.json("inspect", "--json", *options, write(tmp_path / name, content))


def stories(heading):
    return [part for article in ARTICLES for part in [heading(article), *article.paragraphs]]


@pytest.mark.parametrize("name, content", [
    ("day.md", as_text(["# Evening bulletin, 4 March 2024", *stories(lambda a: f"## {a.title}")])),
    ("day.md", as_text(["---\nsource: Evening bulletin\ndate: 2024-03-04\n---", *stories(lambda a: f"# {a.title}")])),
    ("day.txt", as_text(["Evening bulletin", "Monday, March 4, 2024", *stories(lambda a: a.title)])),
    ("day.txt", as_text(textwrap.fill(part) for part in [
        "Evening bulletin 2024-03-04", *stories(lambda a: a.title)]).replace(b"\n", b"\r\n")),
    ("day.txt", as_text(["Evening bulletin 2024-03-04", *stories(lambda a: a.title)]).replace(b"\n", b"  \n")),
    ("day.docx", as_docx(["Evening bulletin", "4 March 2024", *stories(lambda a: headline(a.title))])),
], ids=["markdown", "front-matter", "text", "wrapped", "spaces", "docx"])
def test_a_bulletin_gives_its_date_and_name_to_each_story(newsfs, tmp_path, name, content):
    items = read(newsfs, tmp_path, name, content)
    assert [(item["title"], item["date"], item["source"], item["body"].split()) for item in items] == [
        (a.title, "2024-03-04", "Evening bulletin", " ".join(a.paragraphs).split()) for a in ARTICLES]


@pytest.mark.parametrize("heading", [lambda a: f"Title: {a.title}\nDate: {a.day}\nSource: {a.source}",
                                     lambda a: f"-----\n\n{a.title}\nSource: {a.source}\nDate: {a.day}"])
def test_stories_with_headers_of_their_own(newsfs, tmp_path, heading):
    items = read(newsfs, tmp_path, "cuttings.txt", as_text(stories(heading)))
    assert [(item["title"], item["date"], item["source"]) for item in items] == [
        (a.title, str(a.day), a.source) for a in ARTICLES]


def test_a_broadcast_with_a_summary_and_links(newsfs, tmp_path):
    summary = "本期节目主要内容：" + "；".join(title for title, _ in BROADCAST)
    parts = [f"### {title}\n\n<p><strong>示例网消息</strong>：{text}</p>\n\n[查看原文](https://tv.example/{n})"
             for n, (title, text) in enumerate(BROADCAST)]
    items = read(newsfs, tmp_path, "day.md", as_text(["# 《晚间新闻》 (20240304)", "## 摘要", summary, "## 详细", *parts]))
    assert [(item["title"], item["date"], item["source"], item["url"], item["body"]) for item in items] == [
        (title, "2024-03-04", "晚间新闻", f"https://tv.example/{n}", f"示例网消息：{text}")
        for n, (title, text) in enumerate(BROADCAST)]


@pytest.mark.parametrize("first, rest", [("# ", "## "), ("## ", "## "), ("", "")])
def test_an_article_with_subheadings_stays_whole(newsfs, tmp_path, first, rest):
    text = as_text(f"{rest if n else first}{heading}\n\n{body}" for n, (heading, body) in enumerate(FEATURE))
    (item,) = read(newsfs, tmp_path, "feature.md" if first else "feature.txt", text)
    assert (item["title"], item["notes"]) == (FEATURE[0][0], [])


def test_a_doubt_is_a_note_and_the_user_decides(newsfs, tmp_path):
    text = as_text(["# What caught the eye of our readers this week", *stories(lambda a: f"## {a.title}")])
    assert [item["title"] for item in read(newsfs, tmp_path, "week.md", text, "--split")] == TITLES
    assert "newsfs split" in newsfs.run("add", tmp_path / "week.md").stderr
    (whole,) = newsfs.search()
    newsfs.run("edit", whole["id"], "date=2024-03-04", "people+=Li Wei")
    newsfs.run("favourite", "add", whole["id"])
    assert f"newsfs edit {whole['id']} people=" in newsfs.run("split", whole["id"], status=2).stderr
    newsfs.run("edit", whole["id"], "people=")
    made = newsfs.run("split", whole["id"]).stdout.split()
    assert made[0] in newsfs.run("favourite", "list").stdout
    assert [(newsfs.show(item)["title"], newsfs.show(item)["date"]) for item in made] == [
        (title, "2024-03-04") for title in TITLES]
    assert len(newsfs.search()) == 3
    assert "no headings" in newsfs.run("split", made[0], status=2).stderr
    newsfs.run("check")


def test_a_footnote_goes_to_the_story_that_cites_it(newsfs, tmp_path):
    note = "<text:note><text:note-body><text:p>Checked by the desk.</text:p></text:note-body></text:note>"
    sections = "".join(f'<text:h text:outline-level="1">{a.title}</text:h>'
                       f"<text:p>{escape(a.paragraphs[0])}{note * (a is ARTICLES[1])}</text:p>" for a in ARTICLES)
    with zipfile.ZipFile(tmp_path / "day.odt", "w") as package:
        package.writestr("content.xml", f"<document-content><body>{sections}</body></document-content>")
    items = newsfs.json("inspect", "--json", "--split", tmp_path / "day.odt")
    assert [item["body"].endswith("Checked by the desk.") for item in items] == [False, True, False]


def test_so_does_a_footnote_of_an_rtf(newsfs, tmp_path):
    note = r"{\footnote Checked by the desk.}"
    sections = "".join(rf"{{\b\fs36 {a.title}\par}}{a.paragraphs[0]}{note * (a is ARTICLES[1])}\par " for a in ARTICLES)
    path = write(tmp_path / "day.rtf", rf"{{\rtf1\ansi {sections}}}")
    newsfs.run("add", "--split", path)
    assert [item["title"] for item in newsfs.search('"checked by the desk"')] == [ARTICLES[1].title]


def test_no_split_keeps_a_bulletin_whole(newsfs, tmp_path):
    text = as_text(["# Evening bulletin, 4 March 2024", *stories(lambda a: f"## {a.title}")])
    assert len(read(newsfs, tmp_path, "day.md", text, "--no-split")) == 1


def test_no_split_reaches_a_mails_attachments(newsfs, tmp_path):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "desk@example.org", "Tonight"
    mail.set_content("The bulletin is attached.")
    text = as_text(["# Evening bulletin, 4 March 2024", *stories(lambda a: f"## {a.title}")])
    mail.add_attachment(text, "text", "markdown", filename="day.md")
    assert len(read(newsfs, tmp_path, "day.eml", bytes(mail))) == 4
    assert len(read(newsfs, tmp_path, "day.eml", bytes(mail), "--no-split")) == 2


def make_page(path):
    with cairo.PDFSurface(str(path), 1000, 600) as surface:
        pen = cairo.Context(surface)

        def draw(x, y, size, lines):
            pen.set_font_size(size)
            for n, line in enumerate(lines):
                pen.move_to(x, y + n * size * 1.25)
                pen.show_text(line)

        draw(40, 90, 44, ["Example Coast Courier"])
        draw(40, 120, 10, ["Monday, March 4, 2024"])
        for column, article in enumerate(ARTICLES):
            draw(40 + 320 * column, 180, 17, textwrap.wrap(article.title, 28))
            draw(40 + 320 * column, 240, 10, textwrap.wrap(" ".join(article.paragraphs), 48))
    return path


@pytest.mark.parametrize("later", [False, True])
def test_a_newspaper_page(newsfs, tmp_path, later):
    path = make_page(tmp_path / "page.pdf")
    newsfs.run("add", *["--no-split"] * later, path)
    if later:
        newsfs.run("split", newsfs.search()[0]["id"])
    items = newsfs.search()
    assert sorted((item["title"], item["date"], item["source"]) for item in items) == [
        (title, "2024-03-04", "Example Coast Courier") for title in sorted(TITLES)]
    with newsfs.mounted(tmp_path / "mount") as mount:
        assert (mount / "item" / items[0]["id"] / "original.pdf").read_bytes() == path.read_bytes()
    newsfs.run("check")


def make_cuttings(path, picture=b"a picture"):
    write(path, as_docx(["Evening bulletin", "4 March 2024", *stories(lambda a: headline(a.title))]))
    with zipfile.ZipFile(path, "a") as package:
        package.writestr("word/media/image1.png", picture)
    return path


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize("size", [100, 3_000_000])
def test_the_stories_of_a_word_file_keep_it_with_its_pictures(newsfs, mount, tmp_path, later, size):
    path = make_cuttings(tmp_path / "cuttings.docx", bytes(size))
    newsfs.run("add", *["--no-split"] * later, path)
    if later:
        newsfs.run("split", newsfs.search()[0]["id"])
    assert "3 already stored" in newsfs.run("add", path).stdout
    assert [(mount / "item" / item["id"] / "original.docx").read_bytes() for item in newsfs.search()] == [
        path.read_bytes()] * 3
    newsfs.run("check")


def bytes_written():
    """By this process and by the commands that have ended."""
    return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])


@pytest.mark.parametrize("size", [100, 3_000_000])
def test_an_attached_file_is_not_written_again_for_each_story(newsfs, mount, tmp_path, size):
    sections = [line for n in range(40) for line in (headline(f"Report number {n} of the day"), filler(n))]
    path = write(tmp_path / "cuttings.docx", as_docx(["Evening bulletin", "4 March 2024", *sections]))
    with zipfile.ZipFile(path, "a") as package:
        package.writestr("word/media/image1.png", random.Random(0).randbytes(size))
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "desk@example.org", "Tonight"
    mail.set_content("The cuttings are attached.")
    mail.add_attachment(path.read_bytes(), "application", "octet-stream", filename=path.name)
    source = write(tmp_path / "day.eml", bytes(mail))
    before = bytes_written()
    newsfs.run("add", "--split", source)
    assert bytes_written() - before < 10 * source.stat().st_size + 2_000_000
    assert [file.read_bytes() for file in (mount / "item" / item["id"] / "original.docx" for item in newsfs.search())
            if file.exists()] == [path.read_bytes()] * 40
    newsfs.run("check")


@pytest.mark.parametrize("make, name", [(make_page, "page.pdf"), (make_cuttings, "cuttings.docx")])
def test_a_page_is_withheld_while_one_of_its_stories_is_hidden(newsfs, mount, tmp_path, make, name):
    page = make(tmp_path / name)
    newsfs.run("add", page)
    hidden, *others = newsfs.search()

    def originals():
        return [path.read_bytes() for item in others for path in (mount / "item" / item["id"]).glob("original.*")]

    newsfs.run("rm", hidden["id"])
    stand_ins = originals()
    assert [text.decode().splitlines()[0] for text in stand_ins] == [item["title"] for item in others]
    assert not any(hidden["title"].encode() in text for text in stand_ins)
    newsfs.run("restore", hidden["id"])
    assert originals() == [page.read_bytes()] * len(others)

    newsfs.run("rm", hidden["id"])
    newsfs.run("trash", "empty")
    assert originals() == stand_ins
    with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as catalogue:
        assert hashlib.sha256(page.read_bytes()).digest() not in [
            digest for digest, in catalogue.execute("SELECT hash FROM blobs")]
    newsfs.run("check")
