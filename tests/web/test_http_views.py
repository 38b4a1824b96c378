"""What the reader's briefing, downloads and bulk corrections ask of the server."""

import io
import re
import zipfile
from urllib.parse import unquote

import pytest

from clips import BARS, ffmpeg
from stories import bank, chess, flood

SUBTITLES = "1\n00:00:00,100 --> 00:00:00,900\nHello.\n\n2\n00:00:01,200 --> 00:00:01,900\nThe pier is shut.\n"


@pytest.fixture
def clip(newsfs, tmp_path):
    (tmp_path / "港口.srt").write_text(SUBTITLES)
    newsfs.run("add", ffmpeg(BARS, tmp_path / "港口.mp4"), tmp_path / "港口.srt")
    return newsfs.json("search", "--json", "pier")[0]["id"]


def test_the_briefing_has_the_entries_of_the_text(newsfs, reader):
    newsfs.add_rows(flood(source="Daily", event="Flood"), bank(source="Post", event="Flood"), chess(stars=5))
    briefing = reader.get("/api/briefing").json
    titles = [entry["lead"]["title"] for entry in briefing["entries"]]
    assert titles == re.findall(r"^\S+ (.*)\n  .*Reports", reader.get("/api/digests/briefing.txt").body.decode(), re.M)
    assert (briefing["items"], briefing["events"], len(titles)) == (3, 2, 2)
    assert reader.get("/api/briefing", skip=1).json["entries"] == briefing["entries"][1:]

    [entry] = reader.get("/api/briefing", q="levee OR zebra").json["entries"]
    assert (entry["count"], entry["event"]["count"], entry["sources"]) == (1, 2, ["Daily"])
    assert reader.refs(q=entry["query"]) == ["flood"]


def test_a_hit_names_its_moment_in_subscriptions_and_pages(reader, clip):
    reader.post("/api/subscriptions", {"name": "Quay", "query": "pier"})
    assert reader.get("/api/items", view="subscription:Quay", snippets=1).json["items"][0]["snippet"]["second"] == 1.2
    [entry] = reader.get("/api/briefing", view="subscriptions").json["entries"]
    assert (entry["lead"]["snippet"]["second"], entry["subscriptions"], entry["query"]) == (1.2, ["Quay"], None)
    for name in ("briefing.html", "digest.html"):
        page = reader.get(f"/api/digests/{name}", q="pier", standalone=1).body.decode()
        assert f'/#/item/{clip}?at=1"' in page and 'src="data:image/jpeg;base64,/9j/' in page and "/api/" not in page


def test_a_package_is_one_zip_file_that_needs_no_server(newsfs, reader, clip):
    newsfs.add_rows(flood(), chess())
    newsfs.run("edit", clip, "title=港口")
    package = zipfile.ZipFile(io.BytesIO(reader.get("/api/digests/package.zip", q="pier OR levee").body))
    assert package.testzip() is None
    links = re.findall(r'(?:href|src)="([^"#]*)', package.read("news/index.html").decode())
    tracks = [line for line in package.read("news/playlist.m3u").decode().splitlines() if line[0] != "#"]
    assert {f"news/{name}" for name in [*map(unquote, links), *tracks]} <= set(package.namelist())
    assert len(set(links)) == 3 and [track[-4:] for track in tracks] == [".mp4"] and "港口" in tracks[0]


def test_a_change_reaches_only_the_items_of_its_preview(newsfs, portal, reader):
    items = newsfs.add_rows(flood(source="Gazette"), chess(source="Gazette"))
    editor = portal.account("edda", "editor")
    change = {"query": "source:Gazette", "stars": 5}
    seen = editor.call("PATCH", "/api/items", {**change, "dry_run": True}).json["seen"]
    newsfs.add_rows(bank(source="Gazette"))
    assert sorted(editor.refs(q="source:Gazette", view=f"seen:{seen}")) == ["chess", "flood"]
    change |= {"seen": seen, "except": items["chess"]["id"]}
    assert editor.call("PATCH", "/api/items", change).json["changed"] == 1
    assert reader.refs(q="stars:5") == ["flood"]

    newsfs.run("edit", items["flood"]["id"], "source=Post")
    editor.call("DELETE", "/api/items", query="source:Gazette", seen=seen, status=409)
    editor.call("DELETE", "/api/items", query="source:Gazette", seen="ffffffff-0", status=400)
    assert len(reader.refs()) == 3
