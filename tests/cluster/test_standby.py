"""A primary and its standby, with real Litestream."""

import fcntl
import os
import select
import signal
import socket
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import count

import pytest

from archive import Archive
from driver import daemon_of, eventually
from drops import article, write
from portal import PASSWORD, serving

PATIENCE = 180


class Node(Archive):
    """A store on a machine of its own, which is told of S3 by its environment."""

    def use(self, *keys):
        return self

    @property
    def replica(self):
        return f"{self.place}-replica"

    @property
    def service(self):
        return f"replicate-{self.prefix}-{self.store.name}"

    def replicate(self, *url, **variables):
        self.cluster.spawn(self.service, self.command("replicate", *url), variables)

    def replica_objects(self):
        return Node(self.store, self.cluster, f"{self.prefix}-replica").objects()

    def generations(self):
        return {url for url in self.replica_objects() if "/generations/" in url}

    def refs(self):
        return {item["ref"] for item in self.search()}

    def holds(self, text):
        """Whether any file of the store does. Files may vanish meanwhile."""
        return subprocess.run(["grep", "-rqsaF", "-D", "skip", text, self.store]).returncode == 0


def soon(check):
    return eventually(check, PATIENCE)


def story(ref, **fields):
    return {"id": ref, "title": f"Report {ref}", "body": article(ref), "date": "2024-05-01", **fields}


@pytest.fixture
def primary(archive, cluster, monkeypatch):
    for name, value in cluster.variables().items():
        monkeypatch.setenv(name, value)
    archive.run("config", "set", "s3.endpoint", "")
    node = Node(archive.store, cluster, archive.prefix)
    node.run("blobs", "move", node.place)
    yield node
    for name in cluster.running():
        if name.startswith("replicate-"):
            cluster.stop(name)
            print(name, cluster.log(name), sep="\n")


def standby_of(primary, name="standby", **variables):
    if primary.cluster.pid(primary.service) is None:
        primary.replicate(primary.replica)
    soon(primary.generations)
    standby = Node(primary.store.with_name(name), primary.cluster, primary.prefix)
    standby.run("standby", primary.replica)
    standby.replicate(**variables)
    return standby


def photo_of(node):
    return node.search("type:picture")[0]["id"]


def original_in(tree, item_id):
    """A mount and a server each catch up in their own time."""
    return soon(lambda: next((tree / "item" / item_id).glob("original.*"), None))


def takes(path, text):
    with suppress(OSError):
        return path.write_text(text)


@contextmanager
def repeating(step):
    """Calls step(0), step(1)… in the background, and passes on its failure."""
    stop = threading.Event()

    def repeat():
        for number in count():
            step(number)
            if stop.wait(0.05):
                return

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield
        finally:
            stop.set()
            running.result()


def test_a_standby_follows_under_load_and_takes_over_from_a_killed_primary(primary, media, tmp_path):
    cluster, photo = primary.cluster, (media / "photo.jpg").read_bytes()
    primary.run("add", media / "photo.jpg", media / "clip.mp4")
    secret = primary.add_rows(story("secret"))["secret"]["id"]
    primary.run("user", "add", "eve", "--role", "editor", "--password-stdin", input=PASSWORD + "\n")
    token = primary.run("user", "token", "eve").stdout.strip()
    standby = standby_of(primary)

    with standby.mounted(tmp_path / "tree") as tree, serving(standby) as portal:
        reader, seen = portal.bearing(token), [0]
        assert original_in(tree, photo_of(standby)).read_bytes() == photo

        def drop(number):
            takes(first / "inbox" / f"{number}.txt", f"Bulletin {number}\n\n{article(number, 200)}")

        def read(_):
            """Whatever is listed can be read, and nothing that was there goes."""
            seen.append(int(standby.run("search", "--count", "Bulletin").stdout))
            assert seen[-1] >= seen[-2]
            for item in reader.get("/api/items", q="Bulletin", limit=5).json["items"]:
                assert "Bulletin" in reader.get(f"/api/items/{item['id']}").json["title"]
                assert "Bulletin" in original_in(tree, item["id"]).read_text()

        with repeating(read):
            with primary.mounted(tmp_path / "first") as first, repeating(drop):
                soon(lambda: len(set(seen)) > 3)

                # Both caches have the item before it is hidden.
                page = original_in(tree, secret)
                day = tree / "by-date/2024/05/01"
                assert b"secret" in page.read_bytes() and any("secret" in name for name in os.listdir(day))
                reader.get(f"/api/items/{secret}")
                primary.run("rm", secret)
                soon(lambda: not page.exists() and not day.exists() and reader.refs(q="title:secret") == [])
                reader.get(f"/api/items/{secret}", status=404)

                assert "is a standby" in standby.run("rm", photo_of(standby), status=1).stderr
                reader.call("DELETE", f"/api/items/{photo_of(standby)}", status=403)
                assert standby.status()["replica"]["role"] == "standby"
                os.kill(daemon_of(first), signal.SIGKILL)
                cluster.stop(primary.service)
            standby.run("promote")

        assert len(standby.search("Bulletin")) >= seen[-1]
        standby.run("check")
        soon(lambda: takes(tree / "inbox" / "after.txt", f"Aftermath\n\n{article('after')}"))
        soon(lambda: len(reader.refs(q="Aftermath")) == 1)
        soon(lambda: not reader.get("/api/me").json["read_only"])

        # The old primary comes back, and its admin tries all that removes objects.
        soon(lambda: [url.rpartition("/")[2][:5] for url in standby.generations()] == ["0001."])
        objects = standby.objects_in_use()
        replica = {url for url in standby.replica_objects() if "/0000/" not in url}  # those it compacts away
        primary.run("rm", photo_of(primary))
        assert "not yet" in primary.run("trash", "empty", status=1).stderr
        for action in ("sweep", "adopt"):
            assert "promoted" in primary.run("blobs", action, status=1).stderr
        for options in ((), ("--end",)):
            assert "promoted" in primary.run("replicate", *options, status=1).stderr
        assert "promoted" in primary.run("add", media / "photo.jpg", status=1).stderr
        assert objects <= standby.objects() and replica <= standby.replica_objects()

        # The new one owns what the old one uploaded.
        standby.run("rm", photo_of(standby))
        standby.run("trash", "empty", timeout=600)
        gone = objects - standby.objects_in_use()
        assert gone and not gone & standby.objects()
        standby.run("check")


def test_people_log_in_on_a_standby_until_their_password_changes(primary):
    primary.run("user", "add", "rita", "--password-stdin", input=PASSWORD + "\n")
    primary.add_rows(story("first"))
    standby = standby_of(primary)
    with serving(standby) as portal:
        brief, lasting = portal.log_in("rita"), portal.log_in("rita")
        assert brief.refs() == ["first"] and brief.get("/api/me").json["read_only"]
        brief.post("/api/logout")
        brief.get("/api/me", status=401)
        assert lasting.refs() == ["first"]

        primary.run("user", "password", "rita", "--password-stdin", input="another good one\n")
        primary.add_rows(story("second"))
        soon(lambda: "second" in standby.refs())
        lasting.get("/api/me", status=401)


def test_a_standby_says_why_it_lacks_a_file(primary, media, tmp_path):
    primary.run("add", media / "photo.jpg")
    primary.run("user", "add", "rita", "--password-stdin", input=PASSWORD + "\n")
    token = primary.run("user", "token", "rita").stdout.strip()
    standby = standby_of(primary)
    with serving(standby) as portal:
        reader = portal.bearing(token)
        primary.run("config", "set", "blobs", "local")
        primary.run("add", write(tmp_path / "long.txt", article("long", 40_000)))
        path = f"/api/items/{soon(lambda: standby.search('type:text'))[0]['id']}/original"
        assert "not moved this file to S3" in reader.get(path, status=503).text
        primary.run("config", "set", "blobs", primary.place)
        with primary.mounted(tmp_path / "first"):
            soon(lambda: not any(files for _, _, files in os.walk(primary.store / "blobs")))
        primary.add_rows(story("later"))
        soon(lambda: "later" in standby.refs())
        assert reader.get(path).text == article("long", 40_000)

    primary.cluster.stop(standby.service)
    primary.run("rm", photo_of(primary))
    primary.run("trash", "empty", timeout=600)
    assert "purged or moved" in standby.run("backup", tmp_path / "backup", status=1).stderr


def test_a_purge_leaves_the_replica_before_it_returns_and_then_the_standby(primary, media, tmp_path):
    primary.run("add", media / "photo.jpg")
    items = primary.add_rows(story("kept"), story("doomed", title="Quagmirezebra"))
    standby = standby_of(primary)
    with standby.mounted(tmp_path / "tree") as tree:
        original_in(tree, photo_of(standby)).read_bytes()
        assert standby.holds("Quagmirezebra") and standby.files_in("cache")
        before = primary.replica_objects()

        primary.run("rm", items["doomed"]["id"], photo_of(primary))
        primary.run("trash", "empty", timeout=600)
        assert not before & primary.replica_objects()
        assert not primary.holds("Quagmirezebra") and not primary.objects()
        fresh = Node(tmp_path / "fresh", primary.cluster, primary.prefix)
        fresh.run("standby", primary.replica)
        assert fresh.refs() == {"kept"} and not fresh.holds("Quagmirezebra")

        soon(lambda: not standby.holds("Quagmirezebra") and not (standby.store / "cache").exists())
        soon(lambda: not (tree / "item" / items["doomed"]["id"]).exists())

    # With no `replicate` of its own, beside a primary that still runs.
    fresh.run("promote")
    soon(lambda: primary.cluster.pid(primary.service) is None)
    assert "promoted" in primary.run("rm", items["kept"]["id"], status=1).stderr
    assert fresh.add_rows(story("new")).keys() == {"kept", "new"}


def test_objects_stay_until_the_replica_knows_that_they_are_unused(primary, media):
    primary.run("add", media / "photo.jpg")
    primary.replicate(primary.replica)
    soon(primary.generations)
    primary.cluster.stop(primary.service)
    objects = primary.objects()
    primary.run("rm", photo_of(primary))
    assert "start `newsfs replicate`" in primary.run("trash", "empty", status=1).stderr
    assert "start `newsfs replicate`" in primary.run("blobs", "sweep", status=1).stderr
    assert any("not running" in problem for problem in primary.status()["problems"])
    assert primary.objects() == objects

    primary.run("replicate", "--end")
    primary.run("blobs", "sweep")
    assert not primary.objects() and not primary.replica_objects()


class Relay:
    """Passes connections on to S3. While `limit` is set, it cuts any answer off at that size."""

    def __init__(self, port):
        self.port, self.limit, self.cuts = port, None, 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.endpoint = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self.serve, args=self.listener.accept()[:1], daemon=True).start()

    def serve(self, client):
        with suppress(OSError), client, socket.create_connection(("127.0.0.1", self.port)) as server:
            size = 0
            while ready := select.select([client, server], [], [])[0]:
                if not (data := ready[0].recv(4096)):
                    return
                size = size + len(data) if ready[0] is server else 0
                if self.limit is not None and size > self.limit:
                    self.cuts += 1
                    return
                (client if ready[0] is server else server).sendall(data)

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


def test_a_download_that_breaks_off_is_never_served(primary, tmp_path):
    primary.add_rows(story("first"))
    with closing(Relay(primary.cluster.ports["s3.port"])) as relay:
        standby = standby_of(primary, AWS_ENDPOINT_URL=relay.endpoint)
        primary.add_rows(story("second"))
        soon(lambda: standby.refs() == {"first", "second"})

        # One transaction, of which the first pages get through.
        soon(lambda: len(list(standby.store.glob("standby/*/copy.db-txid"))) == 2)
        relay.limit = 300_000
        write(tmp_path / "load.csv", "id,title,body\n" + "".join(
            f"{number},Row {number},{' '.join(article(number, 300).split())}\n" for number in range(600)))
        primary.run("import", tmp_path / "load.csv")
        soon(lambda: relay.cuts >= 2)
        standby.cluster.stop(standby.service)
        assert any(is_torn(copy) for copy in standby.store.glob("standby/*/copy.db"))
        assert standby.refs() == {"first", "second"}
        standby.run("check")

    standby.replicate()
    soon(lambda: standby.refs() == primary.refs())


def is_torn(path):
    try:
        with closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as copy:
            return copy.execute("PRAGMA integrity_check").fetchall() != [("ok",)]
    except sqlite3.DatabaseError:
        return True


def test_a_long_reader_does_not_keep_an_item_on_the_standby(primary):
    items = primary.add_rows(story("hidden"), story("kept"))
    standby = standby_of(primary)
    primary.add_rows(story("second"))
    soon(lambda: "second" in standby.refs())
    with open(standby.store / "standby/current", "rb") as held:
        fcntl.lockf(held, fcntl.LOCK_SH, 510, 0x40000002)  # as SQLite does
        primary.add_rows(story("third"))
        soon(lambda: "third" in standby.refs())
        primary.run("rm", items["hidden"]["id"])
        soon(lambda: "hidden" not in standby.refs())


def test_what_cannot_work_is_refused_with_its_cause(primary, tmp_path):
    other = Node(tmp_path / "other", primary.cluster, primary.prefix)
    assert "no replica at" in other.run("standby", primary.replica, status=1).stderr
    assert "no store at" in other.run("replicate", primary.replica, status=1).stderr
    other.add_rows(story("local"))
    assert "blobs move" in other.run("replicate", primary.replica, status=1).stderr
    assert "empty folder" in other.run("standby", primary.replica, status=1).stderr
    assert "not a standby" in other.run("promote", status=1).stderr
    assert "name one" in primary.run("replicate", status=2).stderr
    without = os.environ | {"PATH": str(tmp_path)}
    assert "Install Litestream" in primary.run("replicate", primary.replica, status=1, env=without).stderr

    primary.replicate(primary.replica)
    generations = soon(primary.generations)
    assert "already running" in primary.run("replicate", status=1).stderr
    other.run("blobs", "move", other.place)
    assert "another store" in other.run("replicate", primary.replica, status=1).stderr
    assert primary.generations() == generations
