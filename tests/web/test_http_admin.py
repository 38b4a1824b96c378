"""An admin's daily work over HTTP, and what the server sends on accounts' behalf."""

import email
import email.policy
import io
import json
import shutil
import zipfile
from xml.etree import ElementTree

import pytest

from driver import Newsfs, eventually
from polling import FERRY
from portal import serving
from publisher import entry, rss
from stories import bank, chess, filler, flood

OPML = """<?xml version="1.0" encoding="GBK"?><opml version="2.0"><body><outline text="本地">
<outline text="晚报" xmlUrl="http://feeds.example/evening"/></outline>
<outline text="Old" xmlUrl="gopher://feeds.example/old"/></body></opml>""".encode("gbk")


def test_a_feed_added_on_the_site_is_polled_and_its_news_delivered(newsfs, proxy, tmp_path):
    sendmail, mail = tmp_path / "sendmail", tmp_path / "mail.eml"
    sendmail.write_text(f"#!/bin/sh\ncat > {mail}.part && mv {mail}.part {mail}\n")
    sendmail.chmod(0o755)
    newsfs.run("config", "set", "subscribe.sendmail", sendmail)
    proxy.put("http://feeds.example/f", rss())
    proxy.put("http://hooks.example/a", "")
    with serving(newsfs) as portal:
        admin, reader = portal.account("ada", "admin"), portal.account("rita")
        wish = {"name": "Boats", "query": "ferry", "mail": "rita@example.org", "webhook": "http://hooks.example/a"}
        reader.post("/api/subscriptions", wish, status=403)
        newsfs.run("config", "set", "http.mail", "on")
        assert reader.get("/api/me").json["may_mail"]
        reader.post("/api/subscriptions", wish)

        feed = admin.post("/api/feeds", {"url": "http://feeds.example/f", "every": "24h"}).json
        eventually(lambda: admin.get("/api/feeds").json["feeds"][0]["last_answer"], 90)
        proxy.put("http://feeds.example/f", rss(entry(*FERRY)))
        admin.post(f"/api/feeds/{feed['id']}/poll")
        eventually(lambda: mail.exists() and proxy.asked("http://hooks.example/a"), 90)
        assert [item["title"] for item in reader.get("/api/items", view="unread:Boats").json["items"]] == [FERRY[1]]
    message = email.message_from_bytes(mail.read_bytes(), policy=email.policy.default)
    assert message["To"] == "rita@example.org" and FERRY[1] in message.get_body(["plain"]).get_content()
    assert json.loads(proxy.posted[0])["items"][0]["title"] == FERRY[1]


def test_feeds_are_imported_edited_and_exported(newsfs, proxy):
    with serving(newsfs) as portal:
        admin = portal.account("ada", "admin")
        admin.post("/api/feeds.opml", OPML[:-20], status=400)
        admin.post("/api/feeds.opml", b"{}", status=400)
        assert admin.get("/api/feeds").json["feeds"] == []
        outcome = admin.post("/api/feeds.opml", OPML).json
        assert (outcome["added"], [each["url"] for each in outcome["refused"]]) == (1, ["gopher://feeds.example/old"])
        assert admin.post("/api/feeds.opml", OPML).json["known"] == 1

        for wrong in {"name": "Lost", "zone": "Nowhere"}, {"name": "Lost", "url": "http://feeds.example/other"}:
            admin.call("PATCH", "/api/feeds/1", wrong, status=400)
        feed = admin.call("PATCH", "/api/feeds/1", {"every": "2h", "enclosures": False}).json
        assert [feed[key] for key in ("name", "folder", "every", "enclosures", "public_only")] == [
            "晚报", "本地", "2h", False, True]
        assert admin.call("PATCH", "/api/feeds/1", {"every": ""}).json["every"] is None
        assert admin.get("/api/feeds.opml").text == newsfs.run("feed", "export").stdout


def test_filter_rules_are_saved_whole_and_move_with_the_store(newsfs, tmp_path):
    newsfs.add_rows(flood(), chess())
    with serving(newsfs) as portal:
        admin = portal.account("ada", "admin")
        seen = admin.get("/api/filter").json
        assert "line 2" in admin.call("PATCH", "/api/filter", {"rules": "a\nb, c", "hits": 1}, status=400).json["error"]
        assert admin.get("/api/filter").json == seen
        admin.call("PATCH", "/api/filter", {"rules": "levee\n央行\n", "hits": 1, "version": seen["version"]})
        admin.call("PATCH", "/api/filter", {"rules": "", "version": seen["version"]}, status=409)
        assert admin.post("/api/filter/apply").json == {"held": 1}
        assert admin.get("/api/pending").json["quarantined"] == 1
    newsfs.run("check")
    moved = Newsfs(shutil.move(newsfs.store, tmp_path / "moved"))
    assert list(moved.add_rows(bank())) == ["chess"]


def test_filter_rules_stay_in_the_file_that_the_owner_named(newsfs, admin, tmp_path):
    (tmp_path / "rules.txt").write_bytes("赌场\n网上博彩平台\n代开发票\n".encode("gbk"))
    (tmp_path / "link.txt").symlink_to("rules.txt")
    newsfs.run("config", "set", "filter.rules", tmp_path / "link.txt")
    admin.call("PATCH", "/api/filter", {"rules": admin.get("/api/filter").json["rules"] + "casino\n"})
    assert (tmp_path / "rules.txt").read_text(encoding="utf-8").split() == ["赌场", "网上博彩平台", "代开发票", "casino"]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_the_rules_file_keeps_its_mode(newsfs, admin, tmp_path, mode):
    rules = tmp_path / "rules.txt"
    rules.touch()
    rules.chmod(mode)
    newsfs.run("config", "set", "filter.rules", rules)
    admin.call("PATCH", "/api/filter", {"rules": "casino\n"})
    assert (rules.read_text(), rules.stat().st_mode & 0o777) == ("casino\n", mode)


def test_clearing_rejected_uploads_gives_back_what_they_cost(newsfs, portal, reader, admin):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("large.bin", b"\1" * 100_000)
        archive.writestr("trams.txt", "Night trams return\n\nThe council brings back its night trams in May.")
    for name, body in {"a.bin": b"\1" * 99, "b.bin": b"\2" * 50, "c.zip": packed.getvalue()}.items():
        reader.post("/api/inbox", body, name=name)
    newsfs.run("wait")
    files = sorted(each["file"] for each in reader.get("/api/inbox").json["rejected"])
    assert len(files) == admin.get("/api/pending").json["rejected"] == 3
    some = admin.get("/api/rejected", limit=1).json
    assert (len(some["rejected"]), some["total"]) == (1, 3)

    portal.account("eve").call("DELETE", "/api/inbox", {"file": files[0]}, status=404)
    admin.call("DELETE", "/api/rejected", {"file": files[0]})
    assert reader.call("DELETE", "/api/inbox", {"files": "\n".join(files)}).json == {"removed": 2}
    assert reader.get("/api/me").json["uploaded_bytes"] == len(packed.getvalue())


def test_an_admin_revokes_only_the_named_accounts_token(reader, admin):
    [token] = admin.get("/api/accounts/rita/tokens").json["tokens"]
    admin.call("DELETE", f"/api/accounts/ada/tokens/{token['id']}", status=404)
    admin.call("DELETE", f"/api/accounts/rita/tokens/{token['id']}")
    reader.get("/api/me", status=401)


def test_a_long_feed_has_a_new_undated_item_and_a_table_every_row(newsfs, reader):
    reader.post("/api/subscriptions", {"name": "all", "query": "type:text"})
    newsfs.add_rows(flood(date="2030-01-01"), *(filler(n, date="2020-01-01", source=f"S{n}") for n in range(1003)))
    newsfs.add_rows(dict(title="An undated notice", body="The library will open late."))
    feed = ElementTree.fromstring(reader.get("/api/subscriptions/all/feed.xml").body)
    titles = [title.text for title in feed.findall("{*}entry/{*}title")]
    assert (len(titles), titles[0], titles[-1]) == (1000, flood()["title"], "An undated notice")
    assert reader.get("/api/reports/counts", by="source", format="csv").text.count("\nS") == 1003
