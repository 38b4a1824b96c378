"""The server as a process: uploads, company with a mount, TLS, and requests that go wrong."""

import json
import socket
import ssl
import subprocess
import urllib.request
from contextlib import ExitStack

import pytest

from disk import own_disk
from driver import eventually
from drops import QUAKE, article
from portal import Client, Portal, serving
from stories import flood


def settled(client):
    return eventually(lambda: (state := client.get("/api/inbox").json) and not state["waiting"] and state, 90)


def head(client, size, name="a.txt", more=""):
    return (f"POST /api/inbox?name={name} HTTP/1.1\r\nHost: here\r\nContent-Length: {size}\r\n{more}"
            f"Authorization: {client.headers['Authorization']}\r\n\r\n").encode()


def test_a_readers_upload_cannot_revise_anothers_story(newsfs, admin, reader):
    item = newsfs.add_rows(flood(source="Wire"))["flood"]
    for client, title in (reader, item["title"]), (admin, "Revised by admin"):
        row = flood(source="Wire", title=f"Revised by {'admin' if client is admin else 'reader'}", date="2024-03-03")
        client.post("/api/inbox", json.dumps(row).encode(), name="revision.json")
        settled(client)
        assert newsfs.show(item["id"])["title"] == title


def test_a_later_account_of_a_name_has_none_of_its_uploads(newsfs, portal, admin, reader):
    reader.post("/api/inbox", json.dumps(flood()).encode(), name="flood.json")
    reader.post("/api/inbox", b"\0\1\2" * 99, name="noise.bin")
    assert settled(reader)["rejected"]
    item, = reader.get("/api/items").json["items"]
    admin.call("DELETE", "/api/accounts/rita")

    later = portal.account("rita")
    later.post("/api/inbox", json.dumps(flood(title="Revised", date="2024-03-03")).encode(), name="flood.json")
    assert settled(later)["rejected"] == []
    assert newsfs.show(item["id"])["title"] == item["title"]


def test_a_receipt_tells_what_became_of_that_very_upload(reader):
    def upload(*files):
        ids = [reader.post("/api/inbox", body, name=name).json["receipt"] for name, body in files]
        settled(reader)
        receipts = reader.get("/api/inbox", receipts=",".join([*ids, "../config"])).json["receipts"]
        assert list(receipts) == ids
        return receipts.values()

    embargoed = {"uri": "urn:example:1", "type": "text", "headline": "Budget", "body_text": "Taxes will fall.",
                 "versioncreated": "2024-03-02T10:00:00Z", "embargoed": "2999-01-01T00:00:00Z"}
    damaged, litter, held = upload(("report.txt", b"\0\1\2" * 99), ("Thumbs.db", b"litter"),
                                   ("held.json", json.dumps(embargoed).encode()))
    assert damaged == {"rejected": True, "counts": {}, "items": []}
    assert litter == {"rejected": False, "counts": {}, "items": []}
    assert held["items"] == [{"state": "embargoed"}]

    good, = upload(("report.txt", QUAKE.encode()))
    item, = reader.get("/api/items").json["items"]
    assert good == {"rejected": False, "counts": {"new": 1},
                    "items": [{"state": "visible", "id": item["id"], "title": item["title"]}]}


def test_serve_alone_files_uploads(newsfs, admin, reader):
    assert reader.post("/api/inbox", QUAKE.encode(), name="地震.txt", status=202).json["file"] == "uploads/rita/地震.txt"
    reader.post("/api/inbox", iter([article(1).encode()[:50], article(1).encode()[50:]]), name="地震.txt")
    reader.post("/api/inbox", b"\0\1\2" * 99, name="day/noise.bin")
    rejected, = settled(reader)["rejected"]
    assert reader.refs() == ["地震.txt"] * 2
    assert rejected["file"] == "uploads/rita/day/noise.bin" and rejected["reason"]
    assert admin.get("/api/inbox").json["rejected"] == []
    assert admin.get("/api/rejected").json["rejected"] == [rejected]
    admin.call("DELETE", "/api/rejected", file="../catalogue.db", status=404)
    admin.call("DELETE", "/api/rejected", file=rejected["file"])
    assert admin.get("/api/status").json["rejected"] == 0
    admin.post("/api/inbox/accept", {"file": "missing.txt"}, status=404)


def test_a_wrong_or_cut_upload_leaves_nothing(newsfs, portal, reader):
    for name in ("", "../a.txt", "/a.txt", "a/../../b", ".hidden", "a\nb.txt", "a.txt.part", "n" * 300):
        reader.post("/api/inbox", b"text", name=name, status=400)
    reader.post("/api/inbox", b"", name="empty.txt", status=400)
    with portal.connect() as cut:
        cut.sendall(head(reader, 5000) + QUAKE.encode())

    newsfs.run("user", "quota", "rita", 1)
    large = b"x" * (1 << 20) + b"y"
    assert "quota" in reader.post("/api/inbox", large, name="a.txt", status=413).json["error"]
    reader.post("/api/inbox", iter([large]), name="a.txt", status=413)
    with portal.connect() as huge:
        huge.sendall(head(reader, 1 << 40, more="Expect: 100-continue\r\n"))
        assert huge.recv(99).startswith(b"HTTP/1.1 413")
    assert reader.get("/api/me").json["uploaded_bytes"] == 0
    eventually(lambda: not [*newsfs.store.rglob("upload-*"), *(newsfs.store / "inbox").rglob("*.txt")])


def test_a_mount_can_come_and_go_beside_the_server(newsfs, reader, tmp_path):
    reader.post("/api/inbox", article(2).encode(), name="before.txt")
    with newsfs.mounted(tmp_path / "mount") as point:
        reader.post("/api/inbox", QUAKE.encode(), name="quake.txt")
        settled(reader)
        eventually(lambda: list((point / "latest").iterdir()))
    reader.post("/api/inbox", article(1).encode(), name="later.txt")
    settled(reader)
    assert sorted(reader.refs()) == ["before.txt", "later.txt", "quake.txt"]


def test_mount_serves_when_asked(newsfs, tmp_path):
    point = tmp_path / "mount"
    point.mkdir()
    portal = Portal(newsfs, newsfs.run("mount", "--listen", "127.0.0.1:0", point).stdout)
    try:
        reader = portal.account("rita")
        (point / "inbox" / "quake.txt").write_text(QUAKE)
        reader.post("/api/inbox", article(1).encode(), name="other.txt")
        newsfs.run("wait")
        assert sorted(reader.refs()) == ["other.txt", "quake.txt"]
    finally:
        newsfs.run("unmount", point)


def test_an_account_cannot_have_the_server_run_write_or_call(newsfs, admin, tmp_path):
    wish = {"name": "all", "query": "levee"}
    targets = {"command": f"touch {tmp_path}/ran", "atom": f"{tmp_path}/feed.xml", "mail": "a@example.org"}
    for way, target in targets.items():
        admin.post("/api/subscriptions", {**wish, way: target, "by_owner": True}, status=403)
    admin.post("/api/feeds", {"url": f"file://{tmp_path}/feed.xml"}, status=400)

    with socket.create_server(("127.0.0.1", 0)) as private:
        url = f"http://127.0.0.1:{private.getsockname()[1]}/"
        admin.post("/api/subscriptions", {**wish, "webhook": url})
        feed = admin.post("/api/feeds", {"url": url}).json
        newsfs.add_rows(flood())
        eventually(lambda: admin.get("/api/subscriptions").json["subscriptions"][0]["deliveries"][0]["problem"])
        eventually(lambda: admin.get("/api/feeds").json["feeds"][0]["problem"])
        private.setblocking(False)
        with pytest.raises(BlockingIOError):
            private.accept()
    admin.call("DELETE", f"/api/feeds/{feed['id']}")
    admin.call("DELETE", "/api/subscriptions/all")


def test_bad_requests_get_a_status(portal, reader):
    portal.post("/api/login", b"x" * 20_000, status=413)
    reader.post("/api/news", iter([b"x" * (1 << 21)]), status=413)
    for body in (b"{", b"[]", b'{"q": {}}', b'{"q": "\xff"}', b'{"q": "\\u0000"}'):
        reader.post("/api/news", body, status=400)
    assert reader.call("DELETE", "/api/news", status=405).headers["Allow"] == "GET, POST"
    reader.get("/static/../../catalogue.db", status=404)
    for request, status in ((b"GET /healthz HTTP/1.1\r\nno colon\r\n\r\n", b"400"),
                            (b"POST /api/login HTTP/1.1\r\nHost: a\r\nContent-Length: -1\r\n\r\n", b"400"),
                            (b"GET /healthz HTTP/9.9\r\n\r\n", b"505"),
                            (b"GET /healthz HTTP/1.1\r\nLong: " + b"x" * 40_000, b"431")):
        with portal.connect() as connection:
            connection.sendall(request)
            assert connection.recv(99).split()[1] == status


def test_slow_clients_are_cut_off_and_starve_nobody(newsfs):
    newsfs.run("config", "set", "http.timeout", 1)
    with serving(newsfs) as portal, ExitStack() as stack:
        reader = portal.account("rita")
        slow = [stack.enter_context(portal.connect()) for _ in range(200)]
        for number, connection in enumerate(slow):
            connection.sendall(head(reader, 99) + b"a" if number % 2 else b"GET /healthz HTTP/1.1\r\nHo")
        assert reader.refs() == []
        assert {connection.recv(12) for connection in slow} == {b"HTTP/1.1 408"}


def test_a_read_only_server_changes_no_item(newsfs):
    item = newsfs.add_rows(flood())["flood"]
    with serving(newsfs, "--read-only") as portal:
        admin = portal.account("ada", "admin")
        admin.post("/api/inbox", b"text", name="a.txt", status=403)
        admin.call("DELETE", f"/api/items/{item['id']}", status=403)
        assert admin.refs() == ["flood"]


@pytest.mark.parametrize("is_mounted", [False, True])
def test_a_server_takes_up_its_work_once_the_store_can_be_written(newsfs, tmp_path, is_mounted):
    with own_disk(newsfs.store) as remount, ExitStack() as running:
        newsfs.add_rows(flood())
        with serving(newsfs) as portal:
            headers = portal.account("ada", "admin").headers
        remount("ro")
        if is_mounted:
            portal = Portal(newsfs, newsfs.run("mount", "--listen", "127.0.0.1:0", tmp_path / "mount").stdout)
            running.callback(newsfs.run, "unmount", tmp_path / "mount")
        else:
            portal = running.enter_context(serving(newsfs))
        admin = Client(portal.url, headers)
        (item,) = admin.get("/api/items").json["items"]
        admin.post("/api/inbox", QUAKE.encode(), name="quake.txt", status=403)
        remount("rw")
        eventually(lambda: not admin.get("/api/me").json["read_only"])
        admin.post("/api/inbox", QUAKE.encode(), name="quake.txt")
        assert admin.call("PATCH", f"/api/items/{item['id']}", {"stars": 5}).json["stars"] == 5
        eventually(lambda: len(admin.refs()) == 2)
        admin.get(f"/api/items/{item['id']}")
        newsfs.run("rm", item["id"])
        admin.get(f"/api/items/{item['id']}", status=404)


def test_tls_and_wrong_calls(newsfs, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key],
                   check=True, capture_output=True)
    with serving(newsfs, "--tls-cert", certificate, "--tls-key", key) as portal:
        secure = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate))
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), secure)
        assert opener.open(portal.url + "healthz").status == 200
        assert "in use" in newsfs.run("serve", "--listen", portal.url.split("/")[2], status=1).stderr
    assert "PEM" in newsfs.run("serve", "--listen", "0", "--tls-cert", key, "--tls-key", key, status=1).stderr
    newsfs.run("serve", "--listen", "0", "--tls-cert", certificate, status=2)
    newsfs.run("serve", "--listen", "127.0.0.1:99999", status=2)
