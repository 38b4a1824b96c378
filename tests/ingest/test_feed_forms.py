"""What servers and feeds may do, by their specifications."""

import pytest

from polling import BRIDGE, FERRY, feeds, follow, titles
from publisher import entry, publishing, rss


@pytest.fixture
def site():
    with publishing() as server:
        yield server


@pytest.mark.parametrize("served, declared", [("Big5", "ISO-8859-1"), ("utf-8", "Big5")])
def test_a_servers_charset_comes_first_unless_it_is_wrongly_utf_8(newsfs, site, served, declared):
    feed = f'<?xml version="1.0" encoding="{declared}"?>' + rss(entry("1", "古橋重新開放", "石橋昨天開放。"))
    follow(newsfs, site.put("/f", feed.encode("big5"), Content_Type=f"application/xml; charset={served}"))
    assert titles(newsfs) == ["古橋重新開放"]


@pytest.mark.parametrize("status, state", [(302, "failing"), (301, "dead")])
def test_only_the_feeds_own_address_can_be_gone(newsfs, site, status, state):
    newsfs.run("feed", "add", site.put("/f", "", status, Location=site.put("/gone", "", 410)))
    newsfs.run("feed", "poll", status=1)
    assert feeds(newsfs)[0]["state"] == state


@pytest.mark.parametrize("media, wanted", [
    ('<media:content url="{}/1.jpg" width="800"/><media:content url="{}/2.jpg" width="600"/>', ["/1.jpg", "/2.jpg"]),
    ('<media:content url="{}/1.jpg?w=140" width="140"/><media:content url="{}/1.jpg?w=460" width="460"/>',
     ["/1.jpg?w=460"]),
    ('<media:group><media:content url="{}/1.jpg" medium="image" width="1920"/>'
     '<media:content url="{}/sd.mp4" type="video/mp4" width="640"/>'
     '<media:content url="{}/hd.mp4" type="video/mp4" width="1280"/></media:group>', ["/hd.mp4"]),
    ('<enclosure url="{}/1.jpg"/><media:content url="{}/1.mp4" medium="video"/>', ["/1.jpg", "/1.mp4"]),
], ids=["gallery", "sizes", "group", "enclosure"])
def test_media_rss(newsfs, site, media, wanted):
    newsfs.run("feed", "add", site.put("/f", rss(entry(*FERRY, media.replace("{}", site.url(""))))))
    newsfs.run("feed", "poll")
    assert sorted(request.path for request in site.requests[1:]) == wanted


def test_a_feed_in_its_own_time_zone(newsfs, site):
    stamps = {FERRY: "Sat, 02 Mar 2024 23:15:00", BRIDGE: "Sat, 02 Mar 2024 23:15:00 GMT"}
    url = site.put("/f", rss(*(entry(*story).replace("Sat, 02 Mar 2024 08:15:00 +0800", stamp)
                               for story, stamp in stamps.items())))
    assert "Asia/Shanghai" in newsfs.run("feed", "add", "--zone", "Mars/Olympus", url, status=2).stderr
    newsfs.run("feed", "add", "--zone", "Asia/Shanghai", url)
    newsfs.run("feed", "poll")
    assert feeds(newsfs)[0]["zone"] == "Asia/Shanghai"
    assert {item["title"]: (item["date"], item["time"]) for item in newsfs.search()} == {
        FERRY[1]: ("2024-03-02", "2024-03-02T23:15:00+08:00"), BRIDGE[1]: ("2024-03-03", "2024-03-03T07:15:00+08:00")}
