"""What the API says about the archive. The client checks each answer against the description."""

import json
import re
import subprocess
from urllib.parse import urlencode, urlsplit

import pytest

from damage import wipe
from drops import article, make_clip, make_photo, write
from portal import Client, serving
from stories import FLOOD, bank, chess, flood


def test_items_are_those_of_the_command(newsfs, reader):
    items = newsfs.add_rows(flood(), chess(), bank())
    assert reader.get("/api/items").json == {"items": newsfs.search(), "next": None}
    assert reader.get(f"/api/items/{items['bank']['id']}").json == items["bank"]
    assert reader.refs(q="降准") == ["bank"]
    assert reader.refs(sort="oldest") == ["flood", "chess", "bank"]
    hit = reader.get("/api/items", q="levees", snippets=1).json["items"][0]
    assert hit["snippet"]["title"] == ["", "Levee", " breaks in Arden valley"]
    for wrong in ({"q": "stars:9"}, {"limit": "many"}, {"limit": 0}, {"cursor": "x"}, {"view": "x"}, {"q": b"\xff"}):
        reader.get("/api/items", status=400, **wrong)
    reader.get("/api/items/zzzzzz", status=404)


def test_paging_gives_each_item_once_while_the_archive_changes(newsfs, reader):
    def row(number):
        return {"id": f"{number:02}", "body": article(number), "date": f"2024-01-{number + 1:02}"}

    items = newsfs.add_rows(*map(row, range(12)))
    seen, cursor = [], ""
    while cursor is not None:
        page = reader.get("/api/items", sort="date", limit=3, cursor=cursor).json
        seen += [item["ref"] for item in page["items"]]
        cursor = page["next"]
        newsfs.add_rows(row(12 + len(seen)))
        newsfs.run("rm", items[seen[-1 if len(seen) % 2 else -2]]["id"])
    assert seen == sorted(items, reverse=True)


@pytest.mark.parametrize("sort", ["rank", "date"])
def test_paging_keeps_its_place_however_much_is_removed_or_corrected(newsfs, reader, sort):
    rows = ({"id": str(n), "body": article(n), "date": f"2024-01-{n % 28 + 1:02}"} for n in range(400))
    items = newsfs.add_rows(*rows)
    seen, cursor = [], ""
    while cursor is not None:
        page = reader.get("/api/items", sort=sort, limit=150, cursor=cursor).json
        seen += [item["ref"] for item in page["items"]]
        cursor = page["next"]
        newsfs.run("rm", *(item["id"] for item in page["items"][1:]))
        newsfs.run("edit", page["items"][0]["id"], "date=1999-01-01", "stars=1")
    assert sorted(seen) == sorted(items)


def test_a_cursor_outlives_its_server_or_says_that_it_has_not(newsfs):
    newsfs.add_rows(*({"id": str(number), "body": article(number)} for number in range(6)))
    with serving(newsfs) as portal:
        rita = portal.account("rita")
        everything, first = rita.refs(), rita.get("/api/items", limit=2).json
    with serving(newsfs) as portal:
        assert Client(portal.url, rita.headers).refs(cursor=first["next"]) == everything[2:]
    newsfs.run("rm", first["items"][0]["id"])
    with serving(newsfs) as portal:
        assert "expired" in Client(portal.url, rita.headers).get("/api/items", cursor=first["next"], status=400).text


def test_facets_events_and_versions(newsfs, reader):
    items = newsfs.add_rows(flood(source="Daily", places=["China/Chongqing"], comments="Sad."), chess(source="Daily"),
                            flood(id="reprint", source="Post", date="2024-03-03"))
    facets = reader.get("/api/facets").json
    assert facets["total"] == 2
    assert [(tag["key"], tag["count"]) for tag in facets["source"]] == [("Daily", 2), ("Post", 1)]
    assert [tag["key"] for tag in facets["date"]] == ["2024-03-02", "2024-03-03"]
    assert [tag["key"] for tag in reader.get("/api/facets/source", q="chess").json["values"]] == ["Daily"]
    assert reader.get("/api/facets/place", under="China").json["values"][0]["key"] == "China/Chongqing"

    story = reader.get(f"/api/stories/{items['flood']['id']}").json
    assert (story["body"], story["comments"]) == (FLOOD, "Sad.")
    assert [(version["kind"], version["source"]) for version in story["versions"]] == [
        ("first", "Daily"), ("reprint", "Post")]
    for part in story["parts"]:
        reader.get(f"/api/items/{story['id']}/{part}")
    event, = reader.get("/api/events", q="levee").json["events"]
    assert reader.get(f"/api/events/{event['connector']}").json["items"][0]["versions"] == story["versions"]


def test_ranges_and_etags_of_a_clip_that_is_repackaged(newsfs, reader, tmp_path):
    newsfs.run("add", make_clip(tmp_path / "clip.mp4"))
    base = f"/api/items/{newsfs.search()[0]['id']}"
    assert reader.get(f"{base}/original").body == (tmp_path / "clip.mp4").read_bytes()
    for part in ("hd.flv", "hd.mp4", "normal.mp4", "thumbnail.jpg"):
        whole = reader.get(f"{base}/{part}")
        size, etag = len(whole.body), whole.headers["ETag"]

        def ranged(wanted, status, **more):
            return reader.get(f"{base}/{part}", headers={"Range": f"bytes={wanted}", **more}, status=status)

        assert ranged("10-19", 206).body == whole.body[10:20]
        assert ranged("-7", 206).headers["Content-Range"] == f"bytes {size - 7}-{size - 1}/{size}"
        assert ranged(f"{size - 5}-{'9' * 30}", 206, **{"If-Range": etag}).body == whole.body[-5:]
        assert ranged(f"{size}-", 416).headers["Content-Range"] == f"bytes */{size}"
        assert ranged("9-2", 200).body == ranged("0-1", 200, **{"If-Range": '"old"'}).body == whole.body
        assert reader.get(f"{base}/{part}", headers={"If-None-Match": etag}, status=304).body == b""
        assert reader.call("HEAD", f"{base}/{part}").headers["Content-Length"] == str(size)

    def frames(part):
        path = write(tmp_path / part, reader.get(f"{base}/{part}").body)
        return subprocess.check_output(["ffprobe", "-v", "error", "-show_data_hash", "md5", "-of", "csv",
                                        "-show_entries", "packet=data_hash", path], text=True).count("MD5")

    assert frames("hd.mp4") == frames("hd.flv") == 100
    for wrong in ("full.jpg", "copies", "event", "../../README.txt", "copies/../body.txt"):
        reader.get(f"{base}/{wrong}", status=404)


def test_news_text_stays_text_and_an_original_is_a_download(newsfs, reader, tmp_path):
    page = f"<html><title>A &lt;b&gt; tag</title><script>alert(1)</script><article><p>{FLOOD}</p></article></html>"
    newsfs.run("add", write(tmp_path / 'a"b.html', page))
    original = reader.get(f"/api/items/{newsfs.search()[0]['id']}/original.html")
    assert original.text == page
    assert original.headers["Content-Type"] == "application/octet-stream"
    assert original.headers["Content-Disposition"].startswith("attachment")
    assert "sandbox" in original.headers["Content-Security-Policy"]
    digest = reader.get("/api/digests/digest.html")
    assert "A &lt;b&gt; tag" in digest.text and "default-src 'none'" in digest.headers["Content-Security-Policy"]
    assert "Floodwater" in reader.get("/api/digests/digest.txt", q="levee").text


def test_a_hidden_item_is_gone_from_every_route_at_once(newsfs, reader):
    item = newsfs.add_rows(flood(source="Daily"))["flood"]
    reader.call("PUT", f"/api/favourites/{item['id']}")
    reader.post("/api/habits/readings", {"ids": [item["id"]]})
    reader.post("/api/subscriptions", {"name": "water", "query": "floodwater"})
    own = [f"/api/items/{item['id']}", f"/api/stories/{item['id']}", f"/api/events/{item['connector']}",
           *(f"/api/items/{item['id']}/{part}" for part in ("body.txt", "story.txt", "original"))]
    lists = ["/api/items", "/api/events", "/api/news", "/api/favourites", "/api/habits", "/api/digests/feed.xml",
             "/api/subscriptions/water/feed.xml"]
    for path in own + lists:
        assert re.search(f"{item['id']}|Floodwater", reader.get(path).text), path
    newsfs.run("rm", item["id"])
    for path in own:
        reader.get(path, status=404)
    for path in lists + ["/api/facets"]:
        assert not re.search(f"{item['id']}|Levee|Daily", reader.get(path).text), path


def test_simple_clients_get_whole_stories_in_either_charset(newsfs, reader, tmp_path):
    write(tmp_path / "drop/school.txt", "标题：学校开学😀乗\n时间：2024年3月5日\n分类：教育\n\n全市学校今天开学。\n")
    make_photo(tmp_path / "drop/school.jpg")
    newsfs.run("add", tmp_path / "drop")
    newsfs.add_rows(chess())
    assert len(reader.get("/api/news").json["items"]) == 2
    story, = reader.post("/api/news", {"category": "教育", "keyword": "type:text"}).json["items"]
    assert (story["title"], story["time"], story["content"]) == ("学校开学😀乗", "2024-03-05", "全市学校今天开学。")
    assert reader.get(urlsplit(story["pictures"][0]).path).headers["Content-Type"] == "image/jpeg"

    form = urlencode({"keyword": "学校 type:text"}, encoding="gbk").encode()
    declared = {"Content-Type": "application/x-www-form-urlencoded; charset=GBK"}
    for answer in (reader.post("/api/news", form, headers=declared),
                   reader.get("/api/news", keyword="学校 type:text".encode("gbk"), charset="gbk"),
                   reader.get("/api/news", q="学校 type:text", headers={"Accept-Charset": "GB2312, utf-8;q=0.5"})):
        assert "学校开学".encode("gbk") in answer.body
        assert json.loads(answer.body.decode("gbk"))["items"] == [story]


def test_an_editor_corrects_and_an_admin_reviews(newsfs, admin, tmp_path):
    items = newsfs.add_rows(flood(source="Daily"), flood(id="reprint", source="Post"), chess())
    one, other = items["flood"], items["chess"]
    path = f"/api/items/{one['id']}"
    admin.get(path)
    admin.call("PATCH", path, {"title": "Never", "stars": 9}, status=400)
    changed = admin.call("PATCH", path, {"stars": 5, "people": ["Li Wei", "Ann Lee"]}).json
    assert changed == admin.get(path).json == newsfs.show(one["id"])
    assert (changed["title"], changed["stars"], sorted(changed["people"])) == (one["title"], 5, ["Ann Lee", "Li Wei"])

    event = f"/api/events/{one['connector']}"
    assert admin.post(f"{event}/merge", {"events": [other["connector"]]}).json["count"] == 2
    assert admin.call("PATCH", event, {"name": "Spring"}).json["name"] == "Spring"
    assert admin.post("/api/events", {"items": [other["id"]]}).json["count"] == 1

    story = "/api/running-stories/" + admin.post("/api/running-stories", {"events": [one["id"]]}).json["story"]
    assert admin.post(f"{story}/merge", {"stories": [other["id"]]}).json["event_count"] == 2
    assert admin.call("PATCH", story, {"name": "The year"}).json["name"] == "The year"
    assert "Spring" in [each["name"] for each in admin.get(story).json["events"]]
    assert [each["name"] for each in admin.get("/api/running-stories").json["stories"]] == ["The year"]

    assert len(admin.post(f"/api/stories/{one['id']}/unmerge").json["ids"]) == 1

    admin.call("DELETE", path)
    assert admin.get("/api/held/trash").json["held"][0]["title"] == one["title"]
    admin.post(f"/api/held/trash/{one['id']}/release")
    admin.get(path)

    newsfs.run("config", "set", "filter.rules", write(tmp_path / "rules.txt", "casino\n"))
    newsfs.add_rows({"id": "bad", "title": "Casino opens", "body": "A casino, a casino and a casino."})
    held, = admin.get("/api/held/quarantine").json["held"]
    assert held["title"] is None and "casino" in held["rules"]
    assert admin.get(f"/api/held/quarantine/{held['id']}").json["title"] == "Casino opens"
    admin.call("DELETE", f"/api/held/quarantine/{held['id']}")
    assert admin.get("/api/status").json["quarantine"] == 0


def test_two_lone_events_merge_into_a_new_story(newsfs, admin):
    one, other = newsfs.add_rows(flood(), chess()).values()
    story = admin.post(f"/api/running-stories/{one['connector']}/merge", {"stories": [other["connector"]]}).json
    assert story["event_count"] == 2


def test_damage_fails_the_request_that_meets_it_and_not_the_next(newsfs):
    newsfs.add_rows(flood(people=["Ann Lee"]))
    wipe(newsfs, "spellings")
    with serving(newsfs) as portal:
        reader = portal.account("ann")
        reader.call("GET", "/api/query", status=500, q="person:Lee")
        assert reader.get("/api/count").json["count"] == 1


def test_readers_keep_their_own_favourites_habits_and_subscriptions(newsfs, portal, reader):
    other = portal.account("bob")
    reader.post("/api/subscriptions", {"name": "水", "query": "floodwater OR chess"})
    reader.post("/api/subscriptions", {"name": "水", "query": "again"}, status=409)
    items = newsfs.add_rows(flood(category="society"), chess(category="society"))
    reader.call("PUT", f"/api/favourites/{items['chess']['id']}")
    reader.call("PUT", "/api/keywords", {"q": "levee"})
    reader.post("/api/habits/readings", {"ids": [items["flood"]["id"]]})

    assert reader.get("/api/favourites").json == {"ids": [items["chess"]["id"]], "keywords": ["levee"]}
    assert reader.refs(view="favourites") == reader.refs(view="unread:水") == reader.refs(view="for-you") == ["chess"]
    assert other.get("/api/favourites").json == {"ids": [], "keywords": []}
    assert other.get("/api/habits").json["read"] == other.get("/api/subscriptions").json["subscriptions"] == []
    other.get("/api/items", view="subscription:水", status=404)
    other.get("/api/subscriptions/水/feed.xml", status=404)

    reader.post("/api/subscriptions/水/read")
    assert reader.call("PATCH", "/api/subscriptions/水", {"kind": "detail"}).json["unread"] == 0
    assert "barley harvest" in reader.get("/api/subscriptions/水/feed.xml").text
    reader.call("DELETE", "/api/habits")
    reader.call("PUT", "/api/habits", {"on": False})
    assert reader.get("/api/habits").json == {"on": False, "preferences": [], "read": []}


def test_reports_metrics_and_the_description(newsfs, reader):
    newsfs.add_rows(flood(source="=Daily"), chess(source="=Daily"), bank(source="Post"))
    first = reader.get("/api/reports/counts", by="source").json["rows"][0]
    assert (first["source"], first["items"]) == ("=Daily", 2)
    assert sorted(reader.refs(q=first["query"])) == ["chess", "flood"]
    assert reader.get("/api/reports/counts", by="source", format="svg").headers["Content-Disposition"]
    assert not re.search(r'^"?=', reader.get("/api/reports/counts", by="source", format="csv").text, re.M)
    reader.get("/api/reports/counts", as_of="2024-01-01", status=403)
    reader.get("/api/reports/counts", by="colour", status=400)

    lines = reader.get("/metrics").text.splitlines()
    assert "newsfs_items 3" in lines and 'newsfs_http_requests_total{status="4xx"} 2' in lines
    assert all(re.fullmatch(r'# TYPE \w+ (gauge|counter)|\w+(\{\w+="\w+"\})? [-+.e\d]+', line) for line in lines)
    assert reader.get("/api/openapi.yaml").text.startswith("openapi: 3")


def test_search_by_meaning_crosses_languages(newsfs, reader):
    newsfs.add_rows(dict(id="strike", title="Doctors strike", body="Doctors began a strike over pay."), chess())
    hit, = reader.get("/api/items", q="about:医生罢工", snippets=1).json["items"]
    assert hit["ref"] == "strike"
