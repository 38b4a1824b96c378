"""Subscriptions and their deliveries, to a server on loopback and a stand-in for sendmail."""

import csv
import email
import email.policy
import io
import json
import os
import signal
import sqlite3
import subprocess
import threading
import xml.etree.ElementTree as ElementTree
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from browsing import name_of, names, sh
from disk import fill, own_disk
from driver import eventually
from stories import BANK, FLOOD, bank, chess, filler, flood

ATOM = "{http://www.w3.org/2005/Atom}"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        assert self.headers["Idempotency-Key"] == message["delivery"]
        status = self.server.statuses.pop(0) if self.server.statuses else 204
        self.server.tries.append(message)
        self.server.gate.wait(30)
        if status == 204:
            self.server.taken.append(message)
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "7200")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def hook():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Receiver)
    server.statuses, server.tries, server.taken, server.gate = [], [], [], threading.Event()
    server.gate.set()
    server.url = f"http://127.0.0.1:{server.server_port}/hook"
    server.refs = lambda: [item["ref"] for message in server.taken for item in message["items"]]
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.gate.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def outbox(newsfs, tmp_path):
    """A folder in which each mail is a file, with sendmail's arguments beside it."""
    folder = tmp_path / "outbox"
    folder.mkdir()
    sendmail = tmp_path / "sendmail"
    sendmail.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > {folder}/$$.args\ncat > {folder}/$$.eml\n')
    sendmail.chmod(0o755)
    newsfs.run("config", "set", "subscribe.sendmail", sendmail)
    return folder


def entries(feed):
    return ElementTree.parse(feed).getroot().findall(f"{ATOM}entry")


def titles(feed):
    return sorted(entry.findtext(f"{ATOM}title") for entry in entries(feed))


def unread(newsfs, name):
    return [item["ref"] for item in newsfs.json("subscribe", "new", "--json", name)]


def test_mkdir_subscribes_and_new_holds_what_is_unread(newsfs, mount):
    newsfs.add_rows(flood())
    folder = mount / "subscriptions/date:2024"
    folder.mkdir()
    assert names(mount / "subscriptions") == ["date%3A2024"] and names(folder / "new") == []
    items = newsfs.add_rows(chess(), bank(), filler(1), filler(2, date="2020-01-01"))
    assert names(folder) == sorted(["new", *(name_of(items[ref]) for ref in ("flood", "chess", "bank", "n1"))])
    assert names(folder / "new") == sorted(name_of(items[ref]) for ref in ("chess", "bank", "n1"))

    assert sh("grep -r queen .", folder).returncode == 0
    (folder / "new" / name_of(items["n1"])).unlink()
    sh(f"cat {items['bank']['path']}", mount)
    eventually(lambda: names(folder / "new") == [name_of(items["chess"])])
    assert len(names(folder)) == 5
    assert "chess" in newsfs.run("subscribe", "read", "date:2024").stdout
    assert names(folder / "new") == [] and newsfs.run("subscribe", "read", "date:2024").stdout == ""

    done = sh("rm -rf subscriptions/*", mount)
    assert (done.returncode, done.stderr) == (0, "")
    assert names(mount / "subscriptions") == [] and len(newsfs.search()) == 5


def test_the_three_kinds(newsfs, mount):
    newsfs.run("subscribe", "add", "short", "levee", "--kind", "abstract")
    newsfs.run("subscribe", "add", "long", "levee", "--kind", "detail")
    newsfs.run("subscribe", "add", "own", "levee", "--kind", "custom", "--template", r"{date}\t{title} {places} \{id}")
    newsfs.run("subscribe", "add", "search", "levee", "--fields", "Stars, source")
    row = flood(title="Levee {body} breaks", places=["China/Chongqing"], stars=4, source="Post")
    item = newsfs.add_rows(row)["flood"]
    texts = {"own": "2024-03-02\tLevee {body} breaks China/Chongqing {id}\n", "search_": "stars: 4\nsource: Post\n\n"}
    for folder, text in texts.items():
        assert (mount / "subscriptions" / folder / "new/digest.txt").read_text() == text
        assert newsfs.run("subscribe", "new", folder.rstrip("_")).stdout == text
        [entry] = entries(mount / "subscriptions" / folder / "feed.xml")
        assert entry.findtext(f"{ATOM}summary").strip() == text.strip()
    for file in ("digest.txt", "feed.xml", name_of(item)):
        assert FLOOD in (mount / "subscriptions/long" / file).read_text()
        short = (mount / "subscriptions/short" / file).read_text()
        assert item["abstract"] in short and FLOOD not in short
    assert newsfs.json("subscribe", "new", "--json", "search") == [{"id": item["id"], "stars": 4, "source": "Post"}]


def test_a_template_quotes_values_to_suit_its_form(newsfs):
    templates = {"tsv": r"{date}\t{title}\t{body}", "csv": '{date},{title},"{body}"', "text": r"{title}, \n\t{body}",
                 "json": '{"said": "\\"{title}\\"", "body": {body}, "stars": {stars}, "url": {url}}',
                 "xml": '<p title="{title}">{body}</p>'}
    for name, template in templates.items():
        newsfs.run("subscribe", "add", name, "", "--template", template)
    title = '=Levee, "<b>" & C:\\dam'
    newsfs.add_rows(flood(title=title, body=f'{FLOOD}\n\nHe said:\t"Run, now".', stars=4))
    body, = (row["body"] for row in newsfs.json("inspect", "--json", *newsfs.store.parent.glob("*.jsonl")))
    said = {name: newsfs.run("subscribe", "new", name).stdout for name in templates}
    assert said["tsv"] == f"2024-03-02\t'{title}\t" + body.replace("\n", " ").replace("\t", " ") + "\n"
    assert list(csv.reader(io.StringIO(said["csv"]))) == [["2024-03-02", "'" + title, body]]
    assert json.loads(said["json"]) == {"said": f'"{title}"', "body": body, "stars": 4, "url": None}
    paragraph = ElementTree.fromstring(said["xml"])
    assert (paragraph.get("title"), paragraph.text) == (title, body)
    assert "\n" in body and said["text"] == f"{title}, \n\t{body}\n"


def test_a_webhooks_password_is_not_listed(newsfs, hook):
    newsfs.run("subscribe", "add", "all", "", "--webhook", hook.url.replace("//", "//ann:sesame@") + "?token=sesame")
    for options in [], ["--json"]:
        listed = newsfs.run("subscribe", "list", *options).stdout
        assert hook.url in listed and "sesame" not in listed


@pytest.mark.parametrize("args, complaint", [
    (["x", "stars:many"], "many"),
    (["x", "a", "--kind", "brief"], "brief"),
    (["x", "a", "--template", "{titel}"], "titel"),
    (["x", "a", "--fields", "title,colour"], "colour"),
    (["x", "a", "--kind", "abstract", "--fields", "title"], "custom"),
    (["x", "a", "--schedule", "sometimes"], "sometimes"),
    (["x", "a", "--webhook", "ftp://127.0.0.1/"], "http"),
    (["x", "a", "--mail", "a@example.org\nBcc: b@example.org"], "address"),
    (["x", "a", "--mail=-oQ/tmp"], "address"),
    (["two\nlines", "a"], "one line"),
    (["", "a"], "empty"),
])
def test_a_wrong_subscription_is_refused_with_the_cause(newsfs, args, complaint):
    assert complaint in newsfs.run("subscribe", "add", *args, status=2).stderr
    assert newsfs.run("subscribe", "list").stdout == ""


def test_no_name_or_file_is_taken_over(newsfs, tmp_path):
    newsfs.run("subscribe", "add", "x", "levee")
    assert "already" in newsfs.run("subscribe", "add", "x", "chess", status=1).stderr
    (tmp_path / "thesis.txt").write_text("Years of work")
    assert "exists" in newsfs.run("subscribe", "edit", "x", "--atom", tmp_path / "thesis.txt", status=1).stderr
    newsfs.run("subscribe", "edit", "x", "--atom", tmp_path / "x.xml")
    assert "Another" in newsfs.run("subscribe", "add", "y", "chess", "--atom", tmp_path / "x.xml", status=1).stderr


def test_each_item_is_announced_once(newsfs, hook):
    newsfs.add_rows(filler(1))
    newsfs.run("subscribe", "add", "all", "", "--webhook", hook.url)
    items = newsfs.add_rows(flood(source="Post"))
    newsfs.run("subscribe", "deliver")
    newsfs.run("subscribe", "deliver")
    assert hook.refs() == ["flood"] and hook.taken[0]["items"][0]["body"] == FLOOD

    newsfs.add_rows(flood(id="reprint", source="Herald"))
    for ref in ("flood", "n1"):
        newsfs.run("edit", items[ref]["id"], "stars=5")
        newsfs.run("rm", items[ref]["id"])
        newsfs.run("restore", items[ref]["id"])
    newsfs.run("subscribe", "deliver")
    assert hook.refs() == ["flood"]


def test_an_item_that_comes_to_match_is_announced_then(newsfs, hook):
    newsfs.run("subscribe", "add", "top", "stars:5", "--webhook", hook.url)
    item = newsfs.add_rows(flood())["flood"]
    newsfs.run("subscribe", "deliver")
    assert hook.tries == []
    newsfs.run("edit", item["id"], "stars=5")
    newsfs.run("subscribe", "deliver")
    assert hook.refs() == ["flood"]


def test_a_backlog_goes_in_batches_and_concurrent_runs_repeat_nothing(newsfs, hook):
    newsfs.run("subscribe", "add", "all", "", "--kind", "abstract", "--webhook", hook.url)
    newsfs.add_rows(*map(filler, range(230)))
    runs = [subprocess.Popen(newsfs.command("subscribe", "deliver")) for _ in range(3)]
    assert [run.wait(60) for run in runs] == [0, 0, 0]
    assert [len(message["items"]) for message in hook.taken] == [100, 100, 30]
    assert len(set(hook.refs())) == 230 and "body" not in hook.taken[0]["items"][0]


def test_a_failure_is_reported_and_retried_without_what_was_hidden(newsfs, hook):
    newsfs.run("subscribe", "add", "all", "", "--webhook", hook.url)
    items = newsfs.add_rows(flood(), chess())
    hook.statuses = [429]
    assert "429" in newsfs.run("subscribe", "deliver", status=1).stderr
    status = newsfs.json("status", "--json")[0]
    assert status["subscriptions"] == {"count": 1, "waiting": 2, "failing": 1} and "429" in status["problems"][0]
    assert newsfs.json("subscribe", "list", "--json")[0]["deliveries"][0]["failures"] == 1

    newsfs.run("rm", items["chess"]["id"])
    newsfs.add_rows(bank())
    newsfs.run("subscribe", "deliver")
    assert hook.refs() == ["flood", "bank"] and hook.tries[0]["delivery"] == hook.taken[0]["delivery"]
    assert "chess" not in json.dumps(hook.taken) and newsfs.json("status", "--json")[0]["problems"] == []
    newsfs.run("restore", items["chess"]["id"])
    newsfs.run("subscribe", "deliver")
    assert hook.refs() == ["flood", "bank", "chess"]


def test_a_quarantined_item_is_news_only_on_its_release(newsfs, hook, tmp_path):
    (tmp_path / "rules").write_text("levee\n")
    newsfs.run("config", "set", "filter.rules", tmp_path / "rules")
    newsfs.run("config", "set", "filter.hits", "1")
    newsfs.add_rows(flood())
    newsfs.run("subscribe", "add", "all", "", "--webhook", hook.url)
    newsfs.add_rows(filler(1, title="A levee"))
    newsfs.run("subscribe", "deliver")
    assert hook.tries == [] and unread(newsfs, "all") == []
    newsfs.run("quarantine", "release", *(held["id"] for held in newsfs.json("quarantine", "list", "--json")))
    newsfs.run("subscribe", "deliver")
    assert hook.refs() == unread(newsfs, "all") == ["flood", "n1"]


def test_a_mount_delivers_and_retries_and_a_remount_catches_up(newsfs, hook, tmp_path):
    newsfs.run("subscribe", "add", "all", "", "--webhook", hook.url)
    hook.statuses = [503]
    with newsfs.mounted(tmp_path / "one") as top:
        (top / "inbox/flood.json").write_text(json.dumps(flood()))
        eventually(lambda: hook.taken)
    newsfs.add_rows(chess())
    with newsfs.mounted(tmp_path / "one"):
        eventually(lambda: len(hook.taken) > 1)
    assert hook.refs() == ["flood", "chess"] and len(hook.tries) == 3


def test_a_kill_while_sending_repeats_the_message_under_its_id(newsfs, hook):
    newsfs.run("subscribe", "add", "all", "", "--webhook", hook.url)
    newsfs.add_rows(flood())
    hook.statuses = [500]
    hook.gate.clear()
    with subprocess.Popen(newsfs.command("subscribe", "deliver")) as run:
        eventually(lambda: hook.tries)
        run.send_signal(signal.SIGKILL)
    hook.gate.set()
    newsfs.run("subscribe", "deliver")
    assert hook.refs() == ["flood"] and hook.tries[0] == hook.taken[0]


def test_nothing_is_sent_that_a_full_disk_could_not_record(newsfs, hook, tmp_path):
    with own_disk(newsfs.store):
        newsfs.run("subscribe", "add", "all", "", "--webhook", hook.url)
        newsfs.add_rows(flood())
        hook.statuses = [500]
        newsfs.run("subscribe", "deliver", status=1)
        with closing(sqlite3.connect(newsfs.store / "catalogue.db")) as catalogue:
            # An open connection keeps the log's index, as a mount's would.
            catalogue.execute("SELECT * FROM routes").fetchall()
            fill(newsfs.store)
            for _ in range(2):
                newsfs.run("subscribe", "deliver", status=1)
            (newsfs.store / "filler").unlink()
            newsfs.run("subscribe", "deliver")
    assert hook.refs() == ["flood"]


def test_a_stop_while_sending_repeats_nothing(newsfs, hook):
    newsfs.run("subscribe", "add", "all", "", "--webhook", hook.url)
    newsfs.add_rows(flood())
    hook.gate.clear()
    with subprocess.Popen(newsfs.command("subscribe", "deliver")) as run:
        eventually(lambda: hook.tries)
        run.terminate()
        hook.gate.set()
    newsfs.run("subscribe", "deliver")
    assert hook.refs() == ["flood"]


def test_a_schedule_gathers_news_until_it_is_due(newsfs, hook, tmp_path):
    newsfs.run("subscribe", "add", "all", "", "--schedule", "every 3h", "--webhook", hook.url)
    newsfs.add_rows(flood())
    newsfs.run("subscribe", "deliver")
    newsfs.add_rows(chess())
    assert hook.tries == []
    newsfs.run("subscribe", "deliver", "--now")
    assert hook.refs() == ["flood", "chess"] and len(hook.taken) == 1

    newsfs.add_rows(bank())
    newsfs.run("subscribe", "edit", "all", "--schedule", "2s")
    with newsfs.mounted(tmp_path / "mount"):
        eventually(lambda: hook.refs() == ["flood", "chess", "bank"])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_webhook_of_an_account_cannot_reach_loopback(newsfs, hook, host):
    newsfs.run("subscribe", "add", "all", "", "--webhook", hook.url.replace("127.0.0.1", host))
    newsfs.tamper("UPDATE subscriptions SET by_owner = 0")
    newsfs.run("subscribe", "edit", "all", "--kind", "abstract")
    newsfs.add_rows(flood())
    assert "private or loopback" in newsfs.run("subscribe", "deliver", status=1).stderr
    assert hook.tries == []


def test_an_atom_file_is_valid_and_loses_hidden_items(newsfs, tmp_path):
    feed = tmp_path / "feed.xml"
    newsfs.run("config", "set", "subscribe.links", "/srv/my news")
    newsfs.run("subscribe", "add", "<all> & more", "", "--atom", "feed.xml", cwd=tmp_path)
    newsfs.run("subscribe", "deliver")
    assert entries(feed) == []
    title = "Levee ]]> </title> & breaks"
    item = newsfs.add_rows(flood(title=title))["flood"]
    newsfs.run("subscribe", "deliver")
    assert entries(feed)[0].find(f"{ATOM}link").get("href") == f"file:///srv/my%20news/{item['path']}"
    newsfs.add_rows(bank())
    for steps, expected in [([], [item["title"], "央行宣布降准"]), ([["rm", item["id"]]], ["央行宣布降准"]),
                            ([["restore", item["id"]]], [item["title"], "央行宣布降准"]),
                            ([["rm", item["id"]], ["trash", "empty"]], ["央行宣布降准"])]:
        for step in steps:
            newsfs.run(*step)
        newsfs.run("subscribe", "deliver")
        assert titles(feed) == expected


@pytest.mark.parametrize("title, body", [
    ("Levee\r\nBcc: all@example.org =?utf-8?q?x?=", FLOOD + "\n.\nMore after a dot."),
    ("央行宣布降准" * 4, BANK * 5),
])
def test_mail_carries_text_as_text(newsfs, outbox, title, body):
    newsfs.run("subscribe", "add", "晨报 desk", "", "--mail", "ann@example.org, bo@example.org")
    item = newsfs.add_rows(flood(title=title, body=body))["flood"]
    newsfs.run("subscribe", "deliver")
    newsfs.run("subscribe", "deliver")
    [file] = outbox.glob("*.eml")
    assert file.with_suffix(".args").read_text().split() == ["-i", "--", "ann@example.org", "bo@example.org"]
    assert max(map(len, file.read_bytes().split(b"\n"))) <= 998
    mail = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
    assert mail["Subject"] == f"[晨报 desk] {item['title']}" and mail["Bcc"] is None and not mail.defects
    assert all(line in mail.get_content() for line in body.split("\n"))


def test_a_command_gets_text_on_stdin_and_is_retried(newsfs, tmp_path):
    line = f'cd {tmp_path}; test -e ready || {{ echo not ready >&2; exit 3; }}; cat >> got; echo "$NEWSFS_IDS" > ids'
    newsfs.run("subscribe", "add", "$(touch a)", "", "--template", "{title}", "--command", line)
    item = newsfs.add_rows(flood(title="$(touch b) `touch c`; touch d"))["flood"]
    assert "status 3: not ready" in newsfs.run("subscribe", "deliver", status=1).stderr
    (tmp_path / "ready").touch()
    newsfs.run("subscribe", "deliver")
    assert (tmp_path / "got").read_text() == item["title"] + "\n"
    assert (tmp_path / "ids").read_text() == item["id"] + "\n"
    assert not {"a", "b", "c", "d"} & set(os.listdir(tmp_path))


def test_one_failing_way_holds_up_no_other(newsfs, hook, tmp_path):
    newsfs.run("config", "set", "subscribe.sendmail", tmp_path / "missing")
    newsfs.run("subscribe", "add", "all", "", "--mail", "ann", "--webhook", hook.url)
    newsfs.add_rows(flood())
    for _ in range(2):
        assert "missing" in newsfs.run("subscribe", "deliver", status=1).stderr
    assert hook.refs() == ["flood"]
    newsfs.run("subscribe", "edit", "all", "--mail", "")
    newsfs.run("subscribe", "deliver")
