"""What downloaders, photo managers, extractors and mail programs write."""

import json
from email.message import EmailMessage

import pytest

from downloads import ARTICLES
from drops import make_clip, make_photo, write

STORY = ARTICLES[0]
TEXT = "\n\n".join(STORY.paragraphs[::2])


def read(newsfs, tmp_path, name, content):
    return newsfs.json("inspect", "--json", write(tmp_path / name, content))


def facts(item):
    return item["title"], item["source"], item["date"]


@pytest.mark.parametrize("order", ["mp4 info.json", "info.json mp4"])
def test_a_download_takes_its_info_json(newsfs, tmp_path, order):
    make_clip(tmp_path / "Trains [x1].mp4", seconds=1)
    write(tmp_path / "Trains [x1].info.json", json.dumps({
        "id": "x1", "title": STORY.title, "description": TEXT, "channel": "Example TV", "upload_date": "20240304",
        "url": "https://cdn.example/signed", "webpage_url": "https://video.example/watch?v=x1", "extractor": "example",
        "categories": ["News & Politics"], "chapters": [{"start_time": 0, "title": "Opening"}], "timestamp": None}))
    for ending in order.split():
        newsfs.run("add", tmp_path / f"Trains [x1].{ending}")
    (item,) = newsfs.search()
    assert (*facts(item), item["type"]) == (STORY.title, "Example TV", "2024-03-04", "video")
    assert item["url"] == "https://video.example/watch?v=x1"


XMP = """<?xml version="1.0"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about=""
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"
 photoshop:Headline="Night train" photoshop:DateCreated="2024-03-04" photoshop:Credit="Example Pictures"
 photoshop:City="Leeds" photoshop:Country="United Kingdom">
<dc:description><rdf:Alt><rdf:li xml:lang="x-default">A guard waves from the café car.</rdf:li></rdf:Alt>
</dc:description></rdf:Description></rdf:RDF></x:xmpmeta>"""


@pytest.mark.parametrize("name, encoding, first", [("a.xmp", "utf-8", False), ("a.jpg.XMP", "utf-16", True)])
def test_a_photo_takes_its_xmp_sidecar(newsfs, tmp_path, name, encoding, first):
    paths = [make_photo(tmp_path / "a.jpg"), write(tmp_path / name, XMP.encode(encoding))]
    for path in paths[::-1] if first else paths:
        newsfs.run("add", path)
    (item,) = newsfs.search("guard")
    assert (*facts(item), item["type"]) == ("Night train", "Example Pictures", "2024-03-04", "image")
    assert item["places"][0][-1] == "Leeds" and len(newsfs.search()) == 1
    with newsfs.mounted(tmp_path / "mount") as mount:
        assert (mount / "item" / item["id"] / "sidecar.xmp").read_bytes() == paths[1].read_bytes()


@pytest.mark.parametrize("ending", ["json", "jsonl"])
@pytest.mark.parametrize("source, own", [
    ("news.example", {"maintext": TEXT, "date_download": "2024-07-05 09:31:00", "date_publish": "2024-03-04 10:00:00",
                      "source_domain": "www.news.example", "url": "https://news.example/a", "authors": "Ida Inkwell"}),
    ("Example Post", {"text": TEXT, "raw_text": "flat", "date": "2024-03-04", "filedate": "2024-07-05", "id": None,
                      "hostname": "news.example", "source": "https://news.example/a", "author": "Ida Inkwell",
                      "source-hostname": "Example Post"}),
], ids=["news-please", "trafilatura"])
def test_an_extractors_json(newsfs, tmp_path, source, own, ending):
    (item,) = read(newsfs, tmp_path, f"a.{ending}", json.dumps({"title": STORY.title, **own}) + "\n")
    assert facts(item) == (STORY.title, source, "2024-03-04")
    assert (item["url"], item["byline"], item["body"]) == ("https://news.example/a", "Ida Inkwell", TEXT)


def mail(subject, text, kind="plain", sender="Dana Desk <dana@example.org>", day="Fri, 05 Jul 2024 09:31:00 +0000"):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = sender, subject, day
    message.set_content(text, subtype=kind)
    return message


FROM = "Example Brief <brief@news.example>"
GMAIL = (f"---------- Forwarded message ---------\nFrom: {FROM}\nDate: Mon, Mar 4, 2024 at 6:00 AM\n"
         f"Subject: {STORY.title}\nTo: <dana@example.org>\n\n\n{TEXT}")
FORWARDS = {
    "gmail": GMAIL,
    "outlook": ("________________________________\nFrom: Example Brief [mailto:brief@news.example]\n"
                f"Sent: Monday, March 4, 2024 6:00 AM\nTo: Desk, Dana <dana@example.org>;\n Al <al@example.org>\n"
                f"Subject: {STORY.title}\n\n{TEXT}"),
    "apple": "> " + (f"Begin forwarded message:\n\nFrom: \"Example Brief\" <brief@news.example>\n"
                     f"Subject: {STORY.title}\nDate: 4 March 2024 at 06:00:00 GMT\n"
                     f"To: dana@example.org\n\n{TEXT}").replace("\n", "\n> "),
    "chinese": (f"------------------ 原始邮件 ------------------\n发件人: {FROM};\n发送时间: 2024年3月4日(星期一) 上午6:00\n"
                f"收件人: <dana@example.org>;\n主题: {STORY.title}\n\n{TEXT}"),
    "twice": ("-------- Forwarded Message --------\nSubject: Fwd: look\nDate: Thu, 4 Jul 2024 10:00:00 +0000\n"
              f"From: Al <al@example.org>\n\n{GMAIL}"),
}


@pytest.mark.parametrize("kind", ["plain", "html"])
@pytest.mark.parametrize("program", FORWARDS)
def test_a_forwarded_newsletter_is_its_senders(newsfs, tmp_path, program, kind):
    text = "Worth a look\n\n" + FORWARDS[program]
    if kind == "html":
        text = text.replace("<", "&lt;").replace("\n", "<br>")
    (item,) = read(newsfs, tmp_path, "a.eml", mail("FW: look at this", text, kind).as_bytes())
    assert facts(item) == (STORY.title, "Example Brief", "2024-03-04")
    assert (item["body"], item["comments"]) == (TEXT, "Worth a look")


def test_a_mail_forwarded_as_an_attachment_is_one_item(newsfs, tmp_path):
    message = mail("Fwd: " + STORY.title, "")
    message.add_attachment(mail(STORY.title, TEXT, sender=FROM, day="Mon, 04 Mar 2024 06:00:00 +0000"))
    assert [facts(item) for item in read(newsfs, tmp_path, "a.eml", message.as_bytes())] == [
        (STORY.title, "Example Brief", "2024-03-04")]


def test_a_reply_stays_its_writers(newsfs, tmp_path):
    (item,) = read(newsfs, tmp_path, "a.eml", mail("Re: trains", "Not so.\n\n" + FORWARDS["outlook"]).as_bytes())
    assert facts(item) == ("Re: trains", "Dana Desk", "2024-07-05") and item["body"].startswith("Not so.")


@pytest.mark.parametrize("kind, opening", [
    ("html", '<div style="max-height: 0px; overflow: hidden"><span>Plus: bees</span></div>'),
    ("html", "<div>" + "&#8199;&#847;&shy; &zwnj;&nbsp;" * 60 + "</div>"),
    ("plain", "\u034f \u200c \u00a0" * 60 + "\n\n"),
])
def test_a_preheader_is_not_the_story(newsfs, tmp_path, kind, opening):
    (item,) = read(newsfs, tmp_path, "a.eml", mail("Brief", opening + STORY.paragraphs[0], kind).as_bytes())
    assert item["body"] == STORY.paragraphs[0]
