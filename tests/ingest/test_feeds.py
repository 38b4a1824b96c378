"""Polling feeds from servers on loopback."""

import base64
import gzip
import json
import threading
import time
from datetime import datetime
from xml.etree import ElementTree

import pytest

from driver import eventually
from drops import ffmpeg
from polling import BRIDGE, FERRY, PAGE, enclosure, feeds, follow, rewrite, titles
from publisher import entry, publishing, rss


@pytest.fixture
def site():
    with publishing() as server:
        yield server


@pytest.fixture
def elsewhere():
    """Another host on loopback, which the user has not added."""
    with publishing("127.0.0.2") as server:
        yield server


def seconds_to_poll(newsfs):
    return datetime.fromisoformat(feeds(newsfs)[0]["next_poll"]).timestamp() - time.time()


def test_add_poll_list_and_remove(newsfs, site):
    url = site.put("/news.xml", rss(entry(*FERRY), entry(*BRIDGE)))
    assert "2 new" in follow(newsfs, url).stdout
    assert titles(newsfs) == [FERRY[1], BRIDGE[1]]
    newsfs.run("feed", "add", url + "#again")
    (feed,) = feeds(newsfs)
    assert (feed["name"], feed["url"], feed["state"], feed["entries"]) == ("Example Daily", url, "active", 2)
    newsfs.run("feed", "rm", "Example Daily")
    assert feeds(newsfs) == [] and len(newsfs.search()) == 2
    assert "no feed" in newsfs.run("feed", "rm", url, status=1).stderr


@pytest.mark.parametrize("wrong", [["file:///dev/null"], ["ftp://127.0.0.1/a"], ["news"],
                                   ["--every", "often", "http://127.0.0.1/a"]])
def test_a_wrong_feed_is_refused(newsfs, wrong):
    newsfs.run("feed", "add", *wrong, status=2)
    assert feeds(newsfs) == []


def test_json_feeds_compression_charsets_and_escaped_addresses(newsfs, site):
    items = [{"id": 1, "title": FERRY[1], "content_text": FERRY[2]}]
    document = json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "J", "items": items})
    site.put("/a%20b", gzip.compress(document.encode()), Content_Encoding="gzip")
    site.put("/%E6%96%B0", rss(entry(*BRIDGE)).encode("gbk"), Content_Type="text/xml; charset=GBK")
    site.pages["/%e6%96%b0"] = site.pages["/%E6%96%B0"]
    newsfs.run("feed", "add", site.url("/a%20b?q=x%26y+z&r=1"))
    follow(newsfs, site.url("/新"))
    assert titles(newsfs) == [FERRY[1], BRIDGE[1]]
    assert site.asked("/a%20b")[0].path == "/a%20b?q=x%26y+z&r=1"


def test_requests_are_conditional(newsfs, site):
    modified = "Sat, 02 Mar 2024 08:15:00 GMT"
    follow(newsfs, site.put("/f", rss(entry(*FERRY)), ETag='"v1"', Last_Modified=modified))
    site.put("/f", "", 304)
    newsfs.run("feed", "poll")
    newsfs.run("feed", "poll")
    sent = [(each.headers["If-None-Match"], each.headers["If-Modified-Since"]) for each in site.requests]
    assert sent == [(None, None), ('"v1"', modified), ('"v1"', modified)]
    newsfs.run("feed", "poll", "--due")
    assert len(site.requests) == 3


def test_only_new_words_make_a_revision(newsfs, site):
    follow(newsfs, site.put("/f", rss(entry(*FERRY, "<comments>1</comments>"))))
    site.put("/f", rss(entry(*FERRY, "<comments>2</comments>")))
    newsfs.run("feed", "poll")
    assert newsfs.search()[0]["copies"] == []
    site.put("/f", rss(entry("f1", "Storm halts ferries until Monday", FERRY[2])))
    newsfs.run("feed", "poll")
    assert titles(newsfs) == ["Storm halts ferries until Monday"]


@pytest.mark.parametrize("purged", [False, True])
def test_a_poll_restores_nothing(newsfs, site, purged):
    url = site.put("/f", rss(entry(*FERRY)))
    follow(newsfs, url)
    newsfs.run("rm", newsfs.search()[0]["id"])
    if purged:
        newsfs.run("trash", "empty")
    newsfs.run("feed", "poll")
    newsfs.run("feed", "rm", "1")
    site.put("/f", rss(entry("f1", "Ferries are back", "Services resumed at noon."), entry(*BRIDGE)))
    follow(newsfs, url)
    assert titles(newsfs) == [BRIDGE[1]]


def test_a_purged_entry_stays_away_when_a_moved_feed_is_added_again(newsfs, site):
    new = site.put("/new", rss(entry(*FERRY)))
    follow(newsfs, site.put("/old", "", 301, Location=new))
    newsfs.run("rm", newsfs.search()[0]["id"])
    newsfs.run("trash", "empty")
    site.put("/new", rss(entry("f1", "Ferries are back", "Services resumed at noon."), entry(*BRIDGE)))
    follow(newsfs, new, "--every", "10m")
    assert titles(newsfs) == [BRIDGE[1]]


def test_status_tells_dead_from_quiet(newsfs, site):
    newsfs.run("feed", "add", site.put("/empty", rss()), site.put("/gone", "", 410), site.put("/parked", PAGE),
               site.put("/cut", rss(entry(*FERRY))[:-20]), site.put("/live", rss(entry(*BRIDGE))))
    newsfs.run("feed", "poll", status=1)
    assert [feed["state"] for feed in feeds(newsfs)] == ["quiet", "dead", "failing", "failing", "active"]
    status = newsfs.json("status", "--json")[0]
    assert status["feeds"] == {"new": 0, "active": 1, "quiet": 1, "failing": 2, "dead": 1}
    gone, parked, cut = status["problems"]
    assert "410" in gone and "no RSS" in parked and "cut short" in cut
    assert titles(newsfs) == [BRIDGE[1]]
    newsfs.run("feed", "poll", status=1)
    assert len(site.asked("/gone")) == 1


def test_back_off_grows_and_ends_with_success(newsfs, site):
    newsfs.run("feed", "add", "--every", "10m", site.put("/f", "", 500))
    for minutes in 20, 40, 80, 160, 320:
        newsfs.run("feed", "poll", status=1)
        assert round(seconds_to_poll(newsfs) / 600) * 10 == minutes
    assert feeds(newsfs)[0]["state"] == "dead"
    site.put("/f", rss(entry(*FERRY)))
    newsfs.run("feed", "poll")
    assert round(seconds_to_poll(newsfs) / 600) == 1 and feeds(newsfs)[0]["problem"] is None


def test_retry_after_is_heeded(newsfs, site):
    follow(newsfs, site.put("/f", "", 429, Retry_After=36000), status=1)
    assert round(seconds_to_poll(newsfs) / 3600) == 10
    assert "pause" in newsfs.run("feed", "poll").stderr
    assert len(site.requests) == 1
    newsfs.run("feed", "poll", "--force", status=1)
    assert len(site.requests) == 2


def test_only_permanent_redirects_are_remembered(newsfs, site):
    site.put("/today", rss(entry(*FERRY)))
    site.put("/new", "", 302, Location="today")
    old = site.put("/old", "", 301, Location="/new")
    follow(newsfs, old)
    newsfs.run("feed", "poll", old)
    assert [request.path for request in site.requests] == ["/old", "/new", "/today", "/new", "/today"]
    assert feeds(newsfs)[0]["url"] == site.url("/new")


def test_limits(newsfs, site):
    released = threading.Event()
    site.pages["/slow"] = lambda request: released.wait(60) and (200, {}, b"")
    newsfs.run("config", "set", "feed.size", "1")
    newsfs.run("config", "set", "feed.timeout", "3")
    newsfs.run("feed", "add", site.url("/slow"), site.put("/loop", "", 302, Location="/loop"))
    follow(newsfs, site.put("/big", gzip.compress(b" " * 2_000_000), Content_Encoding="gzip"), status=1)
    released.set()
    slow, loop, big = (feed["problem"] for feed in feeds(newsfs))
    assert "timed out" in slow and "redirects more" in loop and "larger than 1.0" in big


def test_feeds_are_polled_at_once(newsfs, site):
    everyone = threading.Barrier(4, timeout=30)

    def answer(request):
        everyone.wait()
        return 200, {}, rss(entry(*FERRY), title=request.path).encode()

    site.pages.update({f"/{number}": answer for number in range(4)})
    newsfs.run("feed", "add", *map(site.url, site.pages))
    newsfs.run("feed", "poll")
    (item,) = newsfs.search()
    assert len(item["copies"]) == 3


def test_an_enclosure_joins_its_entry_once(newsfs, site, picture):
    site.put("/p.png", picture)
    follow(newsfs, site.put("/f", rss(entry(*FERRY, enclosure("p.png")), entry(*BRIDGE))))
    (image,), (text,) = newsfs.search("type:image"), newsfs.search("type:text ferry")
    assert [image[key] for key in ("connector", "title", "date", "source")] == \
        [text["connector"], FERRY[1], "2024-03-02", "Example Daily"]
    newsfs.run("rm", image["id"])
    site.put("/f", rss(entry("f1", "Ferries are back", FERRY[2], enclosure("p.png"))))
    newsfs.run("feed", "poll")
    assert len(site.asked("/p.png")) == 1 and newsfs.search("type:image") == []


def test_enclosures_can_be_left(newsfs, site):
    follow(newsfs, site.put("/f", rss(entry(*FERRY, enclosure("p.png")))), "--no-enclosures")
    assert len(site.requests) == 1


def test_the_page_becomes_the_entrys_text(newsfs, site):
    site.put("/story", PAGE, Content_Type="text/html")
    follow(newsfs, site.put("/f", rss(entry(*FERRY, "<link>/story</link>"))), "--full")
    newsfs.run("feed", "poll")
    (item,) = newsfs.search()
    assert newsfs.search("pontoons") == [item]
    assert (item["ref"], item["copies"], item["url"]) == ("f1", [], site.url("/story"))
    assert len(site.asked("/story")) == 1


def test_links_that_fail_are_tried_again(newsfs, site, picture):
    site.put("/story", "", 503)
    done = follow(newsfs, site.put("/f", rss(entry(*FERRY, "<link>/story</link>" + enclosure("p.png")))), "--full")
    assert "503" in done.stderr and feeds(newsfs)[0]["links_waiting"] == 2
    (before,) = newsfs.search()
    site.put("/story", PAGE)
    site.put("/p.png", picture)
    rewrite(newsfs, "UPDATE feed_links SET due = 0")
    newsfs.run("feed", "poll", "--due")
    assert [item["id"] for item in newsfs.search("pontoons")] == [before["id"]]
    assert len(newsfs.search()) == 2 and feeds(newsfs)[0]["links_waiting"] == 0


def test_an_enclosure_that_is_cut_off_is_not_filed(newsfs, site, picture):
    site.put("/p.png", picture, Content_Length=len(picture) + 1)
    follow(newsfs, site.put("/f", rss(entry(*FERRY, enclosure("p.png")))))
    assert titles(newsfs, "type:image") == [] and feeds(newsfs)[0]["links_waiting"] == 1


def test_a_link_is_tried_for_a_month_and_then_on_demand(newsfs, site, picture):
    links = [enclosure(site.put(f"/{status}.png", "", status)) for status in (403, 503)]
    follow(newsfs, site.put("/f", rss(entry(*FERRY, "".join(links)))))
    for failures, waiting in (20, 1), (39, 0):
        rewrite(newsfs, f"UPDATE feed_links SET due = 0, failures = {failures} WHERE url GLOB '*/503.png'")
        newsfs.run("feed", "poll")
        assert [feeds(newsfs)[0][key] for key in ("links_waiting", "links_failed")] == [waiting, 2 - waiting]
    assert len(site.asked("/403.png")) == 1 and "not fetched: 2" in newsfs.run("feed", "list").stdout
    site.put("/403.png", picture)
    newsfs.run("feed", "poll", "--force")
    assert titles(newsfs, "type:image") == [FERRY[1]] and feeds(newsfs)[0]["links_failed"] == 1


def test_each_bulletin_at_one_address_is_fetched_but_a_logo_once(newsfs, site, picture, tmp_path):
    site.put("/logo.png", picture)
    newsfs.run("feed", "add", site.url("/f"))
    for seed, story in enumerate([FERRY, BRIDGE]):
        ffmpeg(f"anoisesrc=d={seed + 1}:seed={seed}", tmp_path / f"{seed}.mp3")
        site.put("/latest.mp3", (tmp_path / f"{seed}.mp3").read_bytes())
        for text in story[2], story[2] + " More.":
            site.put("/f", rss(entry(*story[:2], text, enclosure("latest.mp3") + enclosure("logo.png"))))
            newsfs.run("feed", "poll")
    assert titles(newsfs, "type:audio") == [FERRY[1], BRIDGE[1]]
    assert [len(site.asked(path)) for path in ("/latest.mp3", "/logo.png")] == [2, 1]


def test_a_pause_holds_for_the_other_links(newsfs, site):
    links = [enclosure(site.put(path, "", 429, Retry_After=600)) for path in ("/a.png", "/b.png")]
    follow(newsfs, site.put("/f", rss(entry(*FERRY, "".join(links)))))
    assert len(site.requests) == 2 and feeds(newsfs)[0]["links_waiting"] == 2


def test_a_login_can_be_given_where_a_feed_has_moved(newsfs, site):
    with publishing() as new:
        site.put("/f", "", 308, Location=new.put("/f", rss()))
        follow(newsfs, site.url("/f", "ann:old@"))
        follow(newsfs, new.url("/f"))
        follow(newsfs, new.url("/f", "ann:new@"))
    assert [request.headers["Authorization"] for request in new.requests] == [None, None, "Basic YW5uOm5ldw=="]
    assert len(feeds(newsfs)) == 1


def test_links_reach_no_private_host_that_was_not_added(newsfs, site, elsewhere, picture, tmp_path):
    (tmp_path / "private.txt").write_text("Private notes\n\nThese are nobody's news.\n")
    links = [elsewhere.put("/p.png", picture), site.put("/hop", "", 302, Location=elsewhere.url("/p.png")),
             site.put("/file", "", 302, Location=f"file://{tmp_path}/private.txt"), f"file://{tmp_path}/private.txt"]
    more = f"<link>{elsewhere.put('/story', PAGE)}</link>" + "".join(map(enclosure, links))
    newsfs.run("feed", "add", site.put("/moved", "", 301, Location=elsewhere.put("/f", rss())))
    done = follow(newsfs, site.put("/f", rss(entry(*FERRY, more))), "--full", status=1)
    assert done.stderr.count("private or loopback") == 4 and "not http or https" in done.stderr
    assert elsewhere.requests == [] and titles(newsfs) == [FERRY[1]]

    site.put("/f", rss(entry(*BRIDGE, enclosure(links[0]))))
    follow(newsfs, elsewhere.url("/f"))
    assert titles(newsfs, "type:image") == [BRIDGE[1]]


def test_a_web_accounts_feed_reaches_no_private_address(newsfs, site):
    newsfs.run("feed", "add", site.put("/theirs", rss(entry(*FERRY))))
    rewrite(newsfs, "UPDATE feeds SET by_owner = 0")
    assert "private" in follow(newsfs, site.put("/ours", rss()), status=1).stderr
    assert [request.path for request in site.requests] == ["/ours"]


def test_passwords_go_to_their_server_alone(newsfs, site, picture):
    with publishing() as other_port:
        site.put("/a.png", "", 302, Location=other_port.put("/b.png", picture))
        link = site.url("/story?token=sesame", "ann:sesame@")
        site.put("/f", rss(entry(*FERRY, f"<link>{link}</link>" + enclosure("a.png"))))
        said = [newsfs.run("feed", "add", site.url(path, "ann:sesame%40@")) for path in ("/f?token=sesame", "/lost")]
        said.append(newsfs.run("feed", "poll", status=1))
        assert [request.headers["Authorization"] for request in other_port.requests] == [None]
    login = "Basic " + base64.b64encode(b"ann:sesame@").decode()
    assert {request.headers["Authorization"] for request in site.requests} == {login}
    assert site.asked("/f")[0].path == "/f?token=sesame"
    said += [newsfs.run(*command.split()) for command in ("feed list", "feed list --json", "status", "search --json",
                                                          "feed export")]
    said.append(newsfs.run("feed", "add", "htp://ann:se/sesame@127.0.0.1/", status=2))
    assert not any("sesame" in done.stdout + done.stderr for done in said)
    assert newsfs.run("feed", "export").stderr.count("--passwords") == 2
    assert site.url("/f?token=sesame", "ann:sesame%40@") in newsfs.run("feed", "export", "--passwords").stdout


def test_a_user_may_be_a_mail_address(newsfs, site):
    site.put("/f", rss())
    follow(newsfs, site.url("/f?by=a@b", "ann@example.org:p@ss@"))
    (request,) = site.requests
    assert base64.b64decode(request.headers["Authorization"].split()[1]) == b"ann@example.org:p@ss"
    assert request.path == "/f?by=a@b"


def test_plain_parameters_are_no_secrets(newsfs, site):
    query = "?keyword=ferry&author=ann&design=2"
    follow(newsfs, site.put("/f", rss(entry(*FERRY, "<link>/story?key=7</link>"))) + query)
    assert feeds(newsfs)[0]["url"] == site.url("/f" + query) and newsfs.search()[0]["url"] == site.url("/story?key=7")


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_opml_in_and_out(newsfs, tmp_path, encoding):
    (tmp_path / "in.opml").write_text(f"""<?xml version="1.0" encoding="{encoding}"?><opml><body>
        <outline text="国内"><outline text="新闻 & 评论" xmlUrl="http://127.0.0.1/a?x=1&y=2"/>
          <outline title="The "Post"" description="a <b>bold</b> one" xmlurl="feed://127.0.0.1/b"/></outline>
        <outline text="Twice" xmlUrl="http://127.0.0.1/b"/><outline xmlUrl="gopher://127.0.0.1/"/>
        </body></opml>""", encoding=encoding)
    done = newsfs.run("feed", "import", tmp_path / "in.opml", status=1)
    assert "2 added, 1 there" in done.stdout and "gopher" in done.stderr
    exported = newsfs.run("feed", "export").stdout
    (folder,) = ElementTree.fromstring(exported).find("body")
    assert (folder.get("text"), folder[0].get("text")) == ("国内", "新闻 & 评论")
    assert [feed.get("xmlUrl") for feed in folder] == ["http://127.0.0.1/a?x=1&y=2", "http://127.0.0.1/b"]
    newsfs.run("feed", "rm", "1", "2")
    newsfs.run("feed", "import", "-", input=exported)
    assert newsfs.run("feed", "export").stdout == exported


def test_a_mount_polls_and_stops_in_mid_request(newsfs, site, tmp_path):
    released = threading.Event()
    site.pages["/slow"] = lambda request: released.wait(60) and (200, {}, b"")
    with newsfs.mounted(tmp_path / "mount") as mount:
        newsfs.run("feed", "add", "--every", "1s", site.url("/slow"), site.put("/f", rss(entry(*FERRY))))
        eventually(lambda: len(list((mount / "latest").iterdir())) == 1)
        site.put("/f", rss(entry(*BRIDGE), entry(*FERRY)))
        eventually(lambda: len(list((mount / "latest").iterdir())) == 2)
    released.set()
    assert [feed["state"] for feed in feeds(newsfs)] == ["new", "active"]
    assert len(site.asked("/slow")) == 1
