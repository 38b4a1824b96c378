"""What the tests of feeds publish, and the commands that follow it."""

import subprocess

import pytest

FERRY = ("f1", "Storm halts ferries", "Every ferry stayed in port on Saturday as gales swept the harbour.")
BRIDGE = ("b1", "大桥今日通车", "历时四年建设的跨江大桥今天上午正式通车，两岸通行时间缩短至十分钟。")
PARAGRAPHS = [
    "Every ferry stayed in port on Saturday as gales swept the harbour, leaving thousands stranded.",
    "The harbour master said that waves of six metres had damaged two pontoons and a breakwater.",
    "Replacement buses will run every twenty minutes until engineers have inspected all the wharves.",
]
PAGE = "<html><body><article><h1>Storm halts ferries</h1><p>%s</p></article></body></html>" % "</p><p>".join(PARAGRAPHS)


@pytest.fixture(scope="module")
def picture():
    command = "ffmpeg -v error -f lavfi -i testsrc2=320x240 -frames:v 1 -f image2 -c png -"
    return subprocess.run(command.split(), capture_output=True, check=True).stdout


def follow(newsfs, url, *options, status=0):
    newsfs.run("feed", "add", *options, url)
    return newsfs.run("feed", "poll", status=status)


def feeds(newsfs):
    return newsfs.json("feed", "list", "--json")


def titles(newsfs, *query):
    return sorted(item["title"] for item in newsfs.search(*query))


def rewrite(newsfs, statement):
    """Stands in for the passing of time, or for what another front would have saved."""
    newsfs.tamper(statement)


def enclosure(url):
    return f"<enclosure url='{url}'/>"
