"""check, repair, reindex, backup and purging, with blobs on a real S3 server."""

import signal
import sqlite3
import subprocess
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from driver import Newsfs
from loopback import BUCKET

HARMS = {
    "missing": lambda cluster, key: cluster.s3("DELETE", key),
    "flipped": lambda cluster, key: cluster.s3("PUT", key, flipped(cluster.s3("GET", key))),
    "short": lambda cluster, key: cluster.s3("PUT", key, cluster.s3("GET", key)[:-1]),
}


def flipped(content):
    return content[:-9] + bytes([content[-9] ^ 1]) + content[-8:]


def url_of(archive, ref, part):
    with closing(sqlite3.connect(archive.store / "catalogue.db")) as catalogue:
        return catalogue.execute(
            "SELECT url FROM versions v, objects WHERE ref = ?1 AND blob = iif(?2 = 'original', original,"
            " (SELECT blob FROM renditions WHERE version = v.version AND name = ?2))", (ref, part)).fetchone()[0]


def harm(archive, kind, ref, part="original"):
    url = url_of(archive, ref, part)
    assert HARMS[kind](archive.cluster, url.removeprefix("s3://")) is not None
    return url


@contextmanager
def web_server(status):
    """Gives every request the same page."""
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(b"<html>Please sign in</html>")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def assert_all_on_s3(archive, count):
    archive.run("check")
    archive.run("blobs", "sweep")
    assert archive.objects() == archive.objects_in_use() and len(archive.objects()) == count
    assert archive.files_in("blobs") == []


@pytest.fixture
def count(archive, media):
    """Files a clip and a photo, and tells how many objects they have."""
    archive.use("blobs").run("add", media / "clip.mp4", media / "photo.jpg")
    return len(archive.objects())


@pytest.mark.parametrize("kind", HARMS)
def test_a_rendition_is_made_again_and_goes_back_to_s3(archive, count, kind):
    url = harm(archive, kind, "clip.mp4", "hd.flv")
    assert f"its hd.flv at {url} is damaged" in archive.run("check", status=1).stdout
    archive.run("check", "--repair")
    assert_all_on_s3(archive, count)


@pytest.mark.parametrize("kind", HARMS)
def test_an_original_comes_back_from_a_backup(archive, cluster, count, media, tmp_path, kind):
    archive.run("backup", tmp_path / "backup")
    for ref in ("clip.mp4", "photo.jpg"):
        harm(archive, kind, ref)
    assert "Cannot copy the original" in archive.run("backup", tmp_path / "second", status=1).stderr
    assert archive.run("check", "--repair", status=1).stderr.count("--from BACKUP") == 2
    archive.run("check", "--repair", "--from", tmp_path / "backup")
    assert_all_on_s3(archive, count)
    for ref in ("clip.mp4", "photo.jpg"):
        assert cluster.s3("GET", url_of(archive, ref, "original").removeprefix("s3://")) == (media / ref).read_bytes()


def test_a_file_that_is_added_again_replaces_only_a_damaged_object(archive, count, media):
    sound = url_of(archive, "photo.jpg", "original")
    harm(archive, "flipped", "clip.mp4")
    archive.run("add", media / "clip.mp4", media / "photo.jpg")
    assert_all_on_s3(archive, count)
    assert url_of(archive, "photo.jpg", "original") == sound


def test_a_stored_text_is_read_again_from_s3(archive, count):
    before = archive.search()
    archive.tamper("DELETE FROM records")
    archive.run("check", "--repair")
    assert archive.search() == before
    assert_all_on_s3(archive, count)


def test_a_refusal_is_not_taken_for_damage(archive, cluster, count, tmp_path, monkeypatch):
    archive.run("backup", tmp_path / "backup")
    objects = archive.objects_in_use()

    def assert_refused(words):
        done = archive.run("check", "--repair", "--salvage", "--from", tmp_path / "backup", status=1)
        assert words in done.stderr and "damaged" not in done.stdout + done.stderr

    with monkeypatch.context() as patch:
        patch.setenv("AWS_SECRET_ACCESS_KEY", "not-the-secret")
        assert_refused("SignatureDoesNotMatch")
    for words, answer in (("not S3", 200), ("404", 404)):
        with web_server(answer) as url:
            archive.run("config", "set", "s3.endpoint", url)
            assert_refused(words)
    archive.use("s3.endpoint")
    archive.tamper(f"UPDATE objects SET url = replace(url, 's3://{BUCKET}/', 's3://absent/')")
    assert_refused("NoSuchBucket")
    archive.tamper(f"UPDATE objects SET url = replace(url, 's3://absent/', 's3://{BUCKET}/')")
    assert archive.objects_in_use() == objects
    assert_all_on_s3(archive, count)


def test_an_outage_is_not_taken_for_damage(archive, cluster, count, media, tmp_path):
    backup = Newsfs(tmp_path / "backup")
    archive.run("backup", backup.store)
    # The two commands below run at once, and a backup that a repair has open cannot be written.
    archive.run("backup", tmp_path / "other")
    archive.run("add", media / "noise.wav")
    objects, photo = archive.objects(), archive.item("photo.jpg")["id"]
    cluster.stop("s3", signal.SIGKILL)

    commands = [("check", "--repair", "--salvage", "--from", tmp_path / "other"), ("backup", backup.store)]
    for running in [subprocess.Popen(archive.command(*command), stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                     text=True) for command in commands]:
        said = running.communicate(timeout=300)[0]
        assert running.returncode == 1 and "does not answer" in said and "damaged" not in said
    assert archive.objects_in_use() == objects
    backup.run("check")
    with backup.mounted(tmp_path / "mount") as mount:
        assert archive.original(mount, "clip.mp4").read_bytes() == (media / "clip.mp4").read_bytes()

    archive.run("rm", photo)
    assert "not yet their objects" in archive.run("trash", "empty", status=1).stderr
    assert "0 changed" in archive.run("reindex").stdout
    cluster.start_servers()
    archive.run("trash", "empty")
    assert archive.objects() == archive.objects_in_use() < objects
    archive.run("backup", backup.store)
    assert {item["ref"] for item in backup.search()} == {"clip.mp4", "noise.wav"}
    backup.run("check")
    archive.run("check")


def test_an_item_whose_object_is_missing_can_be_purged(archive, count):
    harm(archive, "missing", "clip.mp4")
    archive.run("rm", *(item["id"] for item in archive.search()))
    archive.run("trash", "empty")
    assert_all_on_s3(archive, 0)
