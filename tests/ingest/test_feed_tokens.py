"""A token in the path of a feed's address is shown nowhere."""

import base64
import json

import pytest

from polling import FERRY, enclosure, feeds, follow, picture  # noqa: F401
from publisher import entry, publishing, rss

TOKEN = "k9Xw2LqT7vB4nZs8"
NAMED = "opensesame"


@pytest.mark.parametrize("token, path", [
    (TOKEN, "/private/{}/feed.xml"), (TOKEN, "/feeds/{}.rss"), (TOKEN, "/{}"),
    (NAMED, "/feeds/{}.rss"), (NAMED, "/feed.xml?for={}")])
def test_a_token_is_in_no_list_item_or_bag(newsfs, admin, picture, tmp_path, token, path):  # noqa: F811
    newsfs.run("config", "set", "feed.tokens", f"unused {NAMED}")
    path = path.format(token)
    with publishing() as site:
        link = f"<link>/story/4f9a2c7e1b8d3e6a?by={token}</link>"
        enclosed = enclosure(site.put(f"/media/{token}/a.png", picture))
        site.put(path.partition("?")[0], rss(entry(*FERRY, link + enclosed)))
        said = [follow(newsfs, site.url(path)).stdout]
    said += [newsfs.run(*command.split()).stdout for command in ("feed list", "feed export", "search --json")]
    said.append(newsfs.run("config", "get").stdout)
    said.append(admin.get("/api/feeds").text)
    newsfs.run("export", "--bag", tmp_path / "bag")
    said += [file.read_text("latin-1") for file in (tmp_path / "bag").rglob("*") if file.is_file()]
    items = list(map(json.loads, (tmp_path / "bag/data/items.jsonl").read_text().splitlines()))
    said += [base64.b64decode(item["versions"][0]["record"]).decode("latin-1") for item in items]
    assert len(items) == 2 and [text for text in said if token in text] == []
    assert "/story/4f9a2c7e1b8d3e6a" in newsfs.search("type:text")[0]["url"]
    assert path in newsfs.run("feed", "export", "--passwords").stdout
    newsfs.run("check")


def test_tokens_are_told_from_names(newsfs):
    tokens = ["0f8fad5b-d9cb-469f-a165-70867728950e", "9f86d081884c7d659a2feaa0c55ad015", "04217730915528846312",
              "aB3-xY9_kL2-mN8", "qzxvbnmtrwplkjhg", "token/opensesame"]
    names = ["world-news-2024.xml", "HomePage.xml", "businessandtechnology", "covid19updates", "2024/03/02", "rss2.0",
             "%E6%96%B0%E9%97%BB%E9%A2%91%E9%81%93", "UKHomeAffairsNews", "id/100003114/rss.html"]
    for path in tokens + names:
        newsfs.run("feed", "add", f"http://127.0.0.1:9/{path}")
    shown = [feed["url"].split("/", 3)[3] for feed in feeds(newsfs)]
    assert shown == ["…"] * 5 + ["token/…"] + names
