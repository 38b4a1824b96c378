"""Forms that the formats' own specifications allow, and that few files use."""

import base64
import json
import zlib

import pytest

from downloads import ARTICLES, as_docx, as_rtf, package
from drops import write

STORY = ARTICLES[0]
QUERY = "See ?a=1&region=eu <now>"
ESCAPED = "See ?a=1&amp;region=eu &lt;now>"


def read(newsfs, tmp_path, name, content):
    return newsfs.json("inspect", "--json", write(tmp_path / name, content))


def test_a_docx_names_its_main_part(newsfs, tmp_path):
    (item,) = read(newsfs, tmp_path, "a.docx", as_docx([STORY.title, STORY.paragraphs[0]], main="word/document2.xml"))
    assert (item["title"], item["body"]) == (STORY.title, STORY.paragraphs[0])


@pytest.mark.parametrize("name, chunk", [
    ("a.html", "<html><body><p>Café one.</p><p>Two.</p></body></html>"),
    ("a.mht", 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
              "Content-Type: text/html; charset=utf-8\n\n<p>Café one.</p><p>Two.</p>\n--b--\n"),
    ("a.rtf", as_rtf(["Café one.", "Two."])),
    ("a.txt", "Café one.\n\nTwo."),
    ("a.docx", as_docx(["Café one.", "Two."])),
], ids=lambda value: value if len(value) < 8 else "")
def test_a_docx_has_the_text_of_its_chunks(newsfs, tmp_path, name, chunk):
    body = (f'<w:p><w:r><w:t>{STORY.title}</w:t></w:r></w:p><w:altChunk r:id="c1"/><w:altChunk r:id="c2"/>'
            "<w:p><w:r><w:t>Three.</w:t></w:r></w:p>")
    links = [("c1", "aFChunk", f"../{name}"), ("c2", "aFChunk", "lost.html")]
    (item,) = read(newsfs, tmp_path, "a.docx", package(body, links, members=[(name, chunk)]))
    assert item["body"] == "Café one.\n\nTwo.\n\nThree."
    assert len(item["notes"]) == 1 and "word/lost.html was not read" in item["notes"][0]


@pytest.mark.parametrize("rtf, text", [
    (r"\ansi\ansicpg10000 Caf\'8e opens", "Café opens"),
    (r"\mac{\fonttbl\f0\fcharset77 Geneva;}\f0 Caf\'8e opens", "Café opens"),
    (r"\pc Caf\'82 \'9b opens", "Café ¢ opens"),
    (r"\pca Caf\'82 \'9b opens", "Café ø opens"),
    (r"\ansi\ansicpg65001 Caf\'c3\'a9 opens", "Café opens"),
    (r"\ansi{\fonttbl{\f1\cpg1251 Arial;}}\f1\'ca\'e0\'f4\'e5 opens", "Кафе opens"),
    (r"\ansi{\upr{?? opens}{\*\ud{\u33590?\u39302? opens}}} today", "茶馆 opens today"),
])
def test_rtf_code_pages(newsfs, tmp_path, rtf, text):
    (item,) = read(newsfs, tmp_path, "a.rtf", rf"{{\rtf1{rtf}\par Tea is served.\par}}")
    assert (item["title"], item["body"]) == (text, "Tea is served.")


def atom(entry, feed=""):
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {feed}><title>Example</title>{entry}</feed>'


def test_plain_text_in_feeds_stays_as_written(newsfs, tmp_path):
    entry = f"<entry><title>{ESCAPED}</title><summary>{ESCAPED}.</summary><content>{ESCAPED}!</content></entry>"
    feed = {"version": "https://jsonfeed.org/version/1.1",
            "items": [{"id": "1", "title": QUERY, "summary": QUERY + ".", "content_text": QUERY + "!"}]}
    for (item,) in read(newsfs, tmp_path, "a.xml", atom(entry)), read(newsfs, tmp_path, "a.json", json.dumps(feed)):
        assert (item["title"], item["abstract"], item["body"]) == (QUERY, QUERY + ".", QUERY + "!")


def test_atom_content_in_base64(newsfs, tmp_path):
    encoded = base64.b64encode(b"<p>Tea is served.</p>").decode()
    binary, old = read(newsfs, tmp_path, "a.xml", atom(
        f'<entry><title>A</title><summary>A map.</summary><content type="image/png">{encoded}</content></entry>'
        f'<entry><title>B</title><content type="text/html" mode="base64">{encoded}</content></entry>'))
    assert (binary["body"], old["body"]) == ("A map.", "Tea is served.")
    assert "no text" in binary["notes"][0]


def test_each_xml_base_is_relative_to_the_one_around_it(newsfs, tmp_path):
    entry = '<entry xml:base="2024/"><title>A</title><link xml:base="03/" href="a.html"/></entry>'
    (item,) = read(newsfs, tmp_path, "a.xml", atom(entry, 'xml:base="https://news.example/desk/"'))
    assert item["url"] == "https://news.example/desk/2024/03/a.html"


@pytest.mark.parametrize("more, title, source", [
    ('<source url="https://post.example">Post - Late</source>', "Bees - a crisis", "Post - Late"),
    ("<description>&lt;a href='x'>Bees - a crisis - Post&lt;/a>&amp;nbsp;&lt;font>Late&lt;/font></description>",
     "Bees - a crisis - Post", "Late"),
    ("<description>Hives are empty.</description>", "Bees - a crisis - Post - Late", "Top stories"),
])
def test_an_aggregators_headline_loses_its_publisher(newsfs, tmp_path, more, title, source):
    (item,) = read(newsfs, tmp_path, "a.xml", "<rss><channel><title>Top stories</title><item>"
                   f"<title>Bees - a crisis - Post - Late</title>{more}</item></channel></rss>")
    assert (item["title"], item["source"]) == (title, source)


def test_a_feeds_date_with_a_numbered_chinese_month(newsfs, tmp_path):
    (item,) = read(newsfs, tmp_path, "a.xml", "<rss><channel><item><title>A</title>"
                   "<pubDate>周三, 13 3月 2024 16:08:18 +0800</pubDate></item></channel></rss>")
    assert item["time"] == "2024-03-13T16:08:18+08:00"


@pytest.mark.parametrize("bits", [15, -15, None])
def test_a_crawled_page_in_either_deflate(newsfs, tmp_path, bits):
    body = f"<html><body><h1>{STORY.title}</h1><p>{STORY.paragraphs[0]}</p></body></html>".encode()
    if bits is not None:
        packer = zlib.compressobj(wbits=bits)
        body = packer.compress(body) + packer.flush()
    response = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: deflate\r\n\r\n" + body
    head = f"WARC/1.1\r\nWARC-Type: response\r\nContent-Length: {len(response)}\r\n\r\n".encode()
    (item,) = read(newsfs, tmp_path, "a.warc", head + response + b"\r\n\r\n")
    assert (item["title"], item["body"]) == (STORY.title, STORY.paragraphs[0])
