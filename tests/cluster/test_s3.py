"""Blobs on a real S3 server."""

import errno
import os
import random
import signal
import subprocess
import zipfile

import pytest

from archive import Archive
from downloads import as_docx, headline
from driver import Newsfs, eventually
from drops import QUAKE, article, write
from loopback import BUCKET

MIB = 1 << 20


def assert_originals(archive, mount, media):
    for path in media.iterdir():
        assert archive.original(mount, path.name).read_bytes() == path.read_bytes()


def test_media_go_to_s3_and_come_back_whole(archive, media, tmp_path):
    archive.use("blobs").run("add", media, write(tmp_path / "quake.txt", QUAKE))
    assert archive.files_in("blobs") == []
    assert archive.objects() == archive.objects_in_use() != set()
    assert archive.status()["blobs"]["s3_objects"] == len(archive.objects())
    with archive.mounted(tmp_path / "mount") as mount:
        assert_originals(archive, mount, media)
        clip = mount / archive.item("clip.mp4")["path"]
        subprocess.run(["ffmpeg", "-v", "error", "-xerror", "-ss", "2", "-i", clip, "-f", "null", "-"],
                       check=True, timeout=60)


def test_two_writers_file_the_articles_of_one_document_at_once(archive, tmp_path):
    sections = [line for n in range(3000) for line in (headline(f"Report number {n} of the day"), article(n))]
    path = write(tmp_path / "cuttings.docx", as_docx(["Evening bulletin", "4 March 2024", *sections]))
    with zipfile.ZipFile(path, "a") as package:
        package.writestr("word/media/image1.png", random.Random(0).randbytes(MIB))
    archive.use("blobs")
    writers = [subprocess.Popen(archive.command("add", "--split", path), stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [writer.wait(300) for writer in writers] == [0, 0]
    archive.run("blobs", "sweep")
    assert archive.objects() == archive.objects_in_use() and len(archive.objects()) == 1
    assert archive.files_in("blobs") == []
    archive.run("check")


def test_the_index_names_the_real_host_and_path(archive, cluster, media):
    archive.use("blobs").run("add", media / "clip.mp4")
    rows = [line.split("\t") for line in archive.run("index").stdout.splitlines()]
    assert {host for _, host, _, _ in rows} == {cluster.endpoint.removeprefix("http://")}
    contents = [cluster.s3("GET", path.removeprefix("s3://")) for _, _, path, _ in rows]
    assert sorted(content[:3] for content in contents) == [b"\0\0\0", b"FLV"]
    assert (media / "clip.mp4").read_bytes() in contents


def test_a_prefix_may_hold_spaces_and_chinese(cluster, media, tmp_path):
    archive = Archive(tmp_path / "store", cluster, "新闻 a+b=c&d").use("blobs")
    archive.run("add", media / "noise.wav")
    assert archive.objects() == archive.objects_in_use() != set()
    assert "removed       0" in archive.run("blobs", "sweep").stdout


def test_a_seek_fetches_one_stretch_and_the_cache_is_bounded(archive, media, tmp_path):
    archive.use("blobs").run("config", "set", "s3.cache", 6)
    archive.run("add", media / "noise.wav")
    whole = (media / "noise.wav").read_bytes()
    with archive.mounted(tmp_path / "mount") as mount, open(archive.original(mount, "noise.wav"), "rb") as file:
        assert os.pread(file.fileno(), 100, 13 * MIB + 7) == whole[13 * MIB + 7:][:100]
        assert [path.name for path in archive.files_in("cache")] == ["13"]
        assert file.read() == whole
    assert 0 < sum(path.stat().st_size for path in archive.files_in("cache")) <= 6_000_000


def test_damage_is_never_read_as_content(archive, cluster, media, tmp_path):
    archive.use("blobs").run("add", media / "clip.mp4")
    whole = (media / "clip.mp4").read_bytes()
    with archive.mounted(tmp_path / "mount") as mount:
        archive.original(mount, "clip.mp4").read_bytes()
    cached, = archive.files_in("cache")
    cached.write_bytes(whole[::-1])
    with archive.mounted(tmp_path / "mount") as mount:
        assert archive.original(mount, "clip.mp4").read_bytes() == whole

    cached.unlink()
    key, = (key for url in archive.objects() if cluster.s3("GET", key := url.removeprefix("s3://")) == whole)
    cluster.s3("PUT", key, whole[:-1] + bytes([whole[-1] ^ 1]))
    with archive.mounted(tmp_path / "mount") as mount, pytest.raises(OSError) as failure:
        archive.original(mount, "clip.mp4").read_bytes()
    assert failure.value.errno == errno.EIO
    assert "is damaged" in archive.run("blobs", "move", "local", status=1).stderr
    assert len(archive.objects()) == 1


def test_a_live_store_moves_both_ways(archive, media, tmp_path):
    archive.run("add", media)
    on_disk = set(archive.files_in("blobs"))
    with archive.mounted(tmp_path / "mount") as mount:
        archive.run("blobs", "move", archive.place)
        assert archive.files_in("blobs") == []
        assert archive.objects() == archive.objects_in_use()
        assert "to move       0 blobs" in archive.run("blobs", "status").stdout
        with open(archive.original(mount, "noise.wav"), "rb") as playing:
            start = playing.read(100)
            archive.run("blobs", "move", "local")
            assert start + playing.read() == (media / "noise.wav").read_bytes()
        assert set(archive.files_in("blobs")) == on_disk
        assert archive.objects() == set()
        assert_originals(archive, mount, media)


def test_a_move_that_is_killed_goes_on(archive, media, tmp_path):
    archive.run("add", media)
    with subprocess.Popen(archive.command("blobs", "move", archive.place), stdout=subprocess.DEVNULL) as move:
        eventually(lambda: move.poll() is not None or list(archive.store.glob("scratch/*/lot.*")))
        move.kill()
    archive.run("blobs", "move")
    assert archive.files_in("blobs") == []
    assert archive.objects() == archive.objects_in_use()
    assert archive.prefix.encode() not in archive.cluster.s3("GET", f"{BUCKET}/?uploads=")
    with archive.mounted(tmp_path / "mount") as mount:
        assert_originals(archive, mount, media)


def test_purging_removes_objects_and_cached_blocks(archive, media, tmp_path):
    archive.use("blobs").run("add", media / "clip.mp4", media / "clip.mp4")
    with archive.mounted(tmp_path / "mount") as mount:
        archive.original(mount, "clip.mp4").read_bytes()
    archive.run("rm", archive.item("clip.mp4")["id"])
    assert archive.objects() != set()
    archive.run("trash", "empty")
    assert archive.objects() == set()
    assert archive.files_in("cache") == []


def test_a_load_ends_while_purged_objects_wait_for_their_sweep(archive, cluster, media, tmp_path):
    archive.use("blobs").run("add", media / "clip.mp4")
    archive.run("rm", archive.item("clip.mp4")["id"])
    cluster.stop("s3")
    subprocess.run(archive.command("trash", "empty"), capture_output=True, timeout=120)
    cluster.start_servers()
    assert archive.objects() != set()
    archive.run("import", write(tmp_path / "rows.csv", "id,title\n1,Flood\n"), timeout=30)
    assert archive.objects() == set()


def test_a_sweep_pages_through_strays_and_spares_the_rest(archive, cluster, media, tmp_path):
    neighbour = Archive(tmp_path / "neighbour", cluster, archive.prefix).use("blobs")
    neighbour.run("add", media / "photo.jpg")
    archive.use("blobs").run("add", media / "photo.jpg")
    own = min(archive.objects_in_use()).removeprefix("s3://").rsplit("/", 2)[0]
    assert cluster.s3("PUT", f"{own}/stray/[1-1100]", b"x") is not None
    assert "1100 objects" in archive.run("blobs", "sweep").stdout
    assert archive.objects() == archive.objects_in_use() | neighbour.objects_in_use()


def test_wrong_credentials_are_named_and_not_shown(archive, media, monkeypatch):
    archive.use("blobs")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "not-the-secret")
    message = archive.run("add", media / "photo.jpg", status=1).stderr
    assert "SignatureDoesNotMatch" in message and "not-the-secret" not in message
    assert archive.search() == []


@pytest.mark.parametrize("outage", [signal.SIGSTOP, signal.SIGKILL], ids=["silent", "dead"])
def test_an_outage_fails_reads_and_holds_drops(archive, cluster, media, tmp_path, outage):
    archive.use("blobs").run("add", media / "clip.mp4", write(tmp_path / "quake.txt", QUAKE))
    with archive.mounted(tmp_path / "mount") as mount:
        cluster.stop("s3") if outage == signal.SIGKILL else cluster.send("s3", outage)
        assert len([path.stat().st_size for path in (mount / "latest").iterdir()]) == 2
        assert "twelve people" in next((mount / "search" / "earthquake").iterdir()).read_text()
        read = subprocess.run(["cat", mount / archive.item("clip.mp4")["path"]], capture_output=True, timeout=20)
        assert read.returncode == 1
        assert any("does not answer" in problem for problem in archive.status()["problems"])
        write(mount / "inbox" / "photo.jpg", (media / "photo.jpg").read_bytes())

        cluster.send("s3", signal.SIGCONT)
        cluster.start_servers()
        eventually(lambda: len(archive.search()) == 3, 90)
        assert list((mount / "rejected").iterdir()) == []
        assert archive.original(mount, "photo.jpg").read_bytes() == (media / "photo.jpg").read_bytes()
        assert archive.original(mount, "clip.mp4").read_bytes() == (media / "clip.mp4").read_bytes()


def test_a_backup_stands_alone(archive, media, tmp_path):
    archive.use("blobs").run("add", media / "clip.mp4", media / "photo.jpg")
    objects = archive.objects()
    for _ in range(2):
        archive.run("backup", tmp_path / "backup")
    backup = Newsfs(tmp_path / "backup")
    assert "blobs" not in backup.json("status", "--json")[0]
    backup.run("check")
    backup.run("rm", *(item["id"] for item in backup.search()))
    backup.run("trash", "empty")
    assert archive.objects() == objects
    archive.run("check")


def test_check_finds_a_damaged_object_and_repair_replaces_it(archive, cluster, media):
    archive.use("blobs").run("add", media / "clip.mp4")
    url = next(url for url in archive.objects() if cluster.s3("GET", url.removeprefix("s3://"))[:3] == b"FLV")
    cluster.s3("PUT", url.removeprefix("s3://"), cluster.s3("GET", url.removeprefix("s3://"))[::-1])
    found = archive.run("check", status=1)
    assert url in found.stdout + found.stderr
    archive.run("check", "--repair")
    archive.run("check")
    archive.run("blobs", "sweep")
    assert url not in archive.objects() == archive.objects_in_use()


@pytest.fixture
def twins(archive, media, tmp_path):
    """A store with two items on S3, and a copy of its folder."""
    archive.use("blobs").run("add", media / "clip.mp4", media / "photo.jpg")
    return archive, archive.copy(tmp_path / "copy")


def test_a_copy_removes_nothing_of_its_originals(twins):
    original, copy = twins
    assert "blobs adopt" in copy.status()["problems"][0]
    assert "blobs adopt" in copy.purge("clip.mp4").stderr
    copy.run("blobs", "sweep")
    copy.run("blobs", "move", "local")
    original.run("check")
    assert copy.status()["problems"] == [] and original.objects() == original.objects_in_use()


def test_an_original_spares_what_a_copy_uses_until_that_has_its_own(twins):
    original, copy = twins
    copy.status()
    assert "A copy" in original.purge("clip.mp4", status=1).stderr
    original.run("blobs", "sweep", status=1)
    copy.run("check")
    copy.run("blobs", "move")
    original.run("blobs", "sweep")
    original.purge("photo.jpg")
    copy.run("check")
    assert len(copy.search()) == 2 and copy.objects() == copy.objects_in_use()


@pytest.mark.parametrize("survivor", [0, 1], ids=["original", "copy"])
def test_the_store_that_is_left_adopts_the_objects(twins, survivor):
    twins[1].status()
    archive = twins[survivor]
    archive.purge("clip.mp4", status=1 - survivor)
    archive.run("blobs", "adopt")
    assert archive.status()["problems"] == [] and archive.objects() == archive.objects_in_use()
    archive.purge("photo.jpg")
    assert archive.objects() == set()


def test_a_renamed_store_keeps_its_objects_and_a_copy_in_its_place_does_not(archive, cluster, media, tmp_path):
    archive.use("blobs").run("add", media / "clip.mp4")
    renamed = Archive(archive.store.rename(tmp_path / "renamed"), cluster, archive.prefix)
    renamed.copy(archive.store).purge("clip.mp4")
    renamed.run("blobs", "sweep")
    renamed.run("check")
    renamed.purge("clip.mp4")
    assert renamed.objects() == set()


def test_purging_leaves_no_version_in_a_versioned_bucket(archive, cluster, media):
    bucket = f"versioned-{archive.prefix}"
    cluster.s3("PUT", bucket)
    enabled = b"<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>"
    assert cluster.s3("PUT", f"{bucket}?versioning=", enabled) is not None
    archive.run("blobs", "move", f"s3://{bucket}/news")
    archive.run("add", media / "clip.mp4")
    assert b"<Key>" in cluster.s3("GET", f"{bucket}/?versions=")
    archive.purge("clip.mp4")
    assert b"<Key>" not in cluster.s3("GET", f"{bucket}/?versions=")


def test_a_credentials_file_as_people_write_it(archive, cluster, media, tmp_path, monkeypatch):
    key, secret = cluster.credentials.values()
    write(tmp_path / "credentials",
          f"; The archive's\r\n[news]\r\naws_access_key_id = {key} \r\naws_secret_access_key={secret}\r\n")
    for name in cluster.credentials:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    monkeypatch.setenv("AWS_PROFILE", "news")
    archive.use("blobs").run("add", media / "photo.jpg")
