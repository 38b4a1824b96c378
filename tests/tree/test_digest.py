"""The formed document, the web page, the playlist and the feed, read by real clients."""

import re
import subprocess
import xml.etree.ElementTree as ElementTree
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest

from driver import Newsfs

ATOM = "{http://www.w3.org/2005/Atom}"
HOSTILE = '<script>alert("x")</script> & more'
ROWS = [
    dict(
        id="late",
        title="Bridge reopens",
        body="Traffic crosses again.",
        abstract="Cars are back.",
        date="2024-03-09",
        source="Post",
        event="Bridge closure",
        url="https://example.org/a?b=1&c=2",
    ),
    dict(
        id="early",
        title="Bridge shuts",
        body="Cracks were found in a pier.",
        abstract="A pier has cracks.",
        date="2024-03-01",
        source="Daily",
        event="Bridge closure",
    ),
    dict(id="between", title="重庆举行马拉松", body="三万名选手参加比赛。", date="2024-03-05", source="新华社"),
    dict(id="odd", title='A < b & "c" \uffff', body="Nothing else is known.", url="javascript:alert(1)"),
]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("digest")
    newsfs = Newsfs(folder / "store")
    items = newsfs.add_rows(*ROWS)
    newsfs.run("edit", items["odd"]["id"], f"abstract={HOSTILE}")
    media = {
        "2024-03-02 harbour 港口.jpg": ["-f", "lavfi", "-i", "testsrc=s=320x240", "-frames:v", "1"],
        "2024-03-03 bulletin.wav": ["-f", "lavfi", "-i", "sine=d=1"],
        "2024-03-04 clip 片段.mp4": ["-f", "lavfi", "-i", "mandelbrot=s=160x120", "-t", "1"],
    }
    for name, source in media.items():
        subprocess.run(["ffmpeg", "-v", "error", *source, folder / name], check=True, timeout=60)
    newsfs.run("add", *(folder / name for name in media))
    return newsfs


@pytest.fixture(scope="module")
def view(archive):
    with archive.mounted(archive.store.parent / "mount") as point:
        yield point / "by-date" / "2024"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_document_goes_by_event_and_time(archive):
    document = archive.run("search", "--mode", "document", "type:text").stdout
    expected = ["## Bridge closure", "2024-03-01 – 2024-03-09", "Bridge shuts", "Daily", "A pier has cracks."]
    expected += ["Bridge reopens", "Post", "Cars are back.", "## 重庆举行马拉松", "新华社", "undated"]
    places = [document.index(text) for text in expected]
    assert places == sorted(places)
    assert "There are more" not in document


def test_users_text_stays_text_in_the_page(archive):
    page = Page(archive.run("search", "--mode", "combined").stdout)
    assert HOSTILE in page.text and "script" not in page.tags
    assert {"img", "audio"} <= page.tags
    assert "https://example.org/a?b=1&c=2" in page.links
    assert not any(link.startswith("javascript") for link in page.links)
    assert sum(link.startswith("data:image/jpeg;base64,/9j/") for link in page.links) == 2


def test_a_large_digest_says_what_it_leaves_out(newsfs):
    newsfs.add_rows(
        *(
            dict(
                title=f"Notice {n}",
                body=" ".join(f"w{n + 10}x{i}" for i in range(9)),
                date=f"{2000 + (n > 2)}-01-01",
            )
            for n in range(1003)
        )
    )
    document = newsfs.run("search", "--mode", "document").stdout
    assert document.count("\n* ") == 1000 and "newest of 1003" in document
    assert "2000-01-01" not in document
    assert newsfs.run("search", "--mode", "document", "--limit", "5").stdout.count("\n* ") == 5


def test_links_work_from_the_directory(view):
    links = [link for link in Page((view / "digest.html").read_text()).links if "://" not in link]
    assert sum(link.endswith("thumbnail.jpg") for link in links) == 2
    assert all((view / unquote(link)).is_file() for link in links)


def test_playlist_plays_in_mpv(view):
    playlist = view / "playlist.m3u"
    command = [
        "mpv",
        "--no-config",
        "--vo=null",
        "--ao=null",
        "--length=0.1",
        "--term-playing-msg=played ${path}",
    ]
    shown = subprocess.run(
        [*command, playlist], capture_output=True, text=True, check=True, timeout=60
    ).stdout
    assert re.findall(r"played .*\.(\w+)", shown) == ["mp3", "flv"]


def test_feed_is_atom(view):
    feed = ElementTree.parse(view.parent / "undated" / "feed.xml").getroot()
    (entry,) = feed.findall(ATOM + "entry")
    assert entry.findtext(ATOM + "summary") == HOSTILE
    for element in feed, entry:
        assert element.findtext(ATOM + "id") and element.findtext(ATOM + "title")
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", element.findtext(ATOM + "updated"))

    enclosures = ElementTree.parse(view / "feed.xml").findall(f".//{ATOM}link[@rel='enclosure']")
    assert len(enclosures) == 3
    for link in enclosures:
        assert (view / unquote(link.get("href"))).stat().st_size == int(link.get("length"))


def test_feed_reads_in_newsboat(view, tmp_path):
    (tmp_path / "urls").write_text(f"file://{view}/feed.xml\n")
    command = ["newsboat", "-u", tmp_path / "urls", "-c", tmp_path / "cache", "-x", "reload", "print-unread"]
    environment = {"HOME": str(tmp_path), "LC_ALL": "C.UTF-8", "PATH": "/usr/bin:/bin"}
    shown = subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True, timeout=60
    ).stdout
    assert shown.startswith("6 unread")
