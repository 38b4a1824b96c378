"""Work on real Redis nodes and workers, and the same items whatever is killed."""

import hashlib
import json
import os
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest

from archive import adding
from driver import Newsfs, eventually
from drops import QUAKE, SUBTITLES, article, converters_of, ffmpeg, make_clip, readers_of, write
from loopback import NODES

HASTY = ("--lease", "3", "--processes", "1")


@pytest.fixture(scope="module")
def load(tmp_path_factory, media):
    """Every road through the pipeline: rows in slices, members, companions, media, and a bad file."""
    folder = tmp_path_factory.mktemp("load")
    for number in range(150):
        write(folder / f"paper-{number % 3}" / f"2024-03-0{number % 5 + 1}-{number}.txt", article(number))
    rows = [json.dumps({"id": f"row-{number}", "title": f"Row {number}", "body": article(number, 300)})
            for number in range(1000, 1500)]
    write(folder / "rows.jsonl", "\n".join([*rows, "{not a row", rows[0], ""]))
    write(folder / "quake.txt", QUAKE)
    write(folder / "reprint.txt", QUAKE + "Reprinted.\n")
    write(folder / "damaged.jpg", b"\xff\xd8\xff\xe0" + bytes(300) + b"\xff\xd9")
    write(folder / "clip.srt", SUBTITLES)
    write(folder / "clip.mp4", (media / "clip.mp4").read_bytes())
    for number in range(5):
        ffmpeg(f"anoisesrc=d=12:r=48000:seed={number + 2}", "-ac", 2, folder / f"noise-{number}.wav")
    (folder / "noise-0.wav").rename(folder / "nameless")
    with zipfile.ZipFile(folder / "wire.zip", "w") as archive:
        archive.writestr("a.txt", article("a"))
        archive.write(media / "photo.jpg", "a.jpg")
        archive.write(folder / "noise-1.wav", "noise.wav")
    (folder / "noise-1.wav").unlink()
    return folder


def contents(newsfs, point):
    """What a store holds, without the ids, which follow the order of filing."""
    items = newsfs.search()
    events = {}
    for item in items:
        events.setdefault(item["connector"], []).append(item["ref"])
    with newsfs.mounted(point) as mount:
        def parts(item):
            return {path.name: hashlib.sha256(path.read_bytes()).hexdigest()
                    for path in (mount / "item" / item["id"]).iterdir() if path.is_file() and path.name != "meta.json"
                    and path.suffix != ".flv"}  # The encoder's output depends on its number of threads.
        return {item["ref"]: ([item[key] for key in ("title", "type", "date", "people", "places", "category")],
                              [copy["ref"] for copy in item["copies"]], sorted(events[item["connector"]]), parts(item))
                for item in items}


@pytest.fixture(scope="module")
def alone(tmp_path_factory, load):
    """The load on a single machine: its contents, and its complaints."""
    folder = tmp_path_factory.mktemp("alone")
    newsfs = Newsfs(folder / "store")
    complaints = newsfs.run("add", load, status=1).stderr.splitlines()
    found = contents(newsfs, folder / "mount")
    assert len(found) > 650 and len(complaints) >= 2
    return found, set(complaints)


def backlog(archive):
    return archive.json("worker", "--backlog")[0]


def kill_a_worker(cluster):
    cluster.stop("worker-1")


def stop_a_worker(cluster):
    cluster.stop("worker-1", signal.SIGTERM)


def kill_a_node(cluster):
    cluster.stop(max(NODES, key=lambda node: int(cluster.redis(node, "XLEN", "newsfs:slow"))))


def lose_both_nodes(cluster):
    for node in NODES:
        cluster.stop(node)
    cluster.start_servers()


def flush_both_nodes(cluster):
    for node in NODES:
        cluster.redis(node, "FLUSHALL")


def delete_the_streams(cluster):
    for node in NODES:
        cluster.redis(node, "DEL", "newsfs:slow", "newsfs:quick")


def kill_s3(cluster):
    cluster.stop("s3")
    cluster.start_servers()


@pytest.mark.parametrize("harm", [None, kill_a_worker, stop_a_worker, kill_a_node, lose_both_nodes, flush_both_nodes,
                                  delete_the_streams, kill_s3], ids=lambda harm: harm.__name__ if harm else "unharmed")
def test_a_load_ends_as_on_one_machine(archive, cluster, load, alone, tmp_path, harm):
    archive.use("blobs", "queue")
    cluster.start_worker("worker-1", *HASTY)
    with adding(archive, load) as add:
        eventually(lambda: converters_of(cluster.pid("worker-1")), 90)
        assert add.poll() is None and converters_of(add.pid) == []
        if harm:
            harm(cluster)
        cluster.start_worker("worker-2", *HASTY)
        complaints = add.communicate(timeout=300)[1].splitlines()
    assert {line for line in complaints if "waiting for the cluster" not in line} == alone[1]
    assert contents(archive, tmp_path / "mount") == alone[0]
    assert archive.files_in("blobs") == []
    assert backlog(archive)["backlog_jobs"] == 0
    if harm:
        cluster.stop("worker-1", signal.SIGTERM)
        archive.run("blobs", "sweep")
    assert archive.objects() == archive.objects_in_use()


def test_the_queue_works_without_s3(archive, cluster, load, alone, tmp_path):
    archive.use("queue")
    cluster.start_worker("worker-1")
    archive.run("add", load, status=1)
    assert contents(archive, tmp_path / "mount") == alone[0]


def test_a_job_done_twice_makes_one_item(archive, cluster, media):
    archive.use("blobs", "queue")
    cluster.start_worker("worker-1", *HASTY)
    with adding(archive, media / "noise.wav") as add:
        eventually(lambda: converters_of(cluster.pid("worker-1")), 90)
        cluster.send("worker-1", signal.SIGSTOP)
        cluster.start_worker("worker-2", *HASTY)
        eventually(lambda: converters_of(cluster.pid("worker-2")), 90)
        cluster.send("worker-1", signal.SIGCONT)
        assert add.wait(120) == 0
    item, = archive.search()
    assert item["copies"] == []
    eventually(lambda: not any(worker["busy"] for worker in backlog(archive)["workers"]))
    assert archive.objects() == archive.objects_in_use()


def test_a_file_that_kills_its_workers_is_rejected(archive, cluster, media, tmp_path):
    archive.use("blobs", "queue")
    with archive.mounted(tmp_path / "mount") as mount:
        write(mount / "inbox" / "noise.wav", (media / "noise.wav").read_bytes())
        for _ in range(3):
            cluster.start_worker("worker-1", *HASTY)
            eventually(lambda: readers_of(cluster.pid("worker-1")), 90)
            cluster.stop("worker-1")
        cluster.start_worker("worker-1", *HASTY)
        write(mount / "inbox" / "quake.txt", QUAKE)
        eventually(lambda: archive.search() and (mount / "rejected" / "noise.wav.why.txt").exists(), 90)
        assert "3 workers that took this file died" in (mount / "rejected" / "noise.wav.why.txt").read_text()
        assert (mount / "rejected" / "noise.wav").read_bytes() == (media / "noise.wav").read_bytes()
        assert [item["ref"] for item in archive.search()] == ["quake.txt"]
        eventually(lambda: archive.objects() == set())
    assert len(list((cluster.folder / "tmp").iterdir())) == 1


def test_a_file_that_crashes_its_reader_is_refused(archive, cluster, tmp_path):
    archive.use("blobs", "queue")
    cluster.start_worker("worker-1")
    with adding(archive, make_clip(tmp_path / "long.mp4", 60)) as add:
        killed = set()
        while len(killed) < 2:
            reader, = eventually(lambda: set(converters_of(cluster.pid("worker-1"))) - killed, 90)
            os.kill(reader, signal.SIGKILL)
            killed.add(reader)
        assert "crashed on this file twice" in add.communicate(timeout=60)[1]


def test_drops_outlive_the_catalogue_node_and_redis(archive, cluster, media, tmp_path):
    archive.use("blobs", "queue")
    with archive.mounted(tmp_path / "mount") as mount:
        write(mount / "inbox" / "clip.mp4", (media / "clip.mp4").read_bytes())
        write(mount / "inbox" / "quake.txt", QUAKE)
        eventually(lambda: backlog(archive)["backlog_jobs"] == 2)
        # A worker that an earlier test killed still counts for a few seconds.
        eventually(lambda: any("no `newsfs worker`" in problem for problem in archive.status()["problems"]), 90)
    lose_both_nodes(cluster)
    cluster.start_worker("worker-1")
    with archive.mounted(tmp_path / "mount"):
        archive.run("wait")
        assert sorted(item["ref"] for item in archive.search()) == ["clip.mp4", "quake.txt"]
        eventually(lambda: archive.objects() == archive.objects_in_use())


def test_clearing_the_setting_brings_the_work_home(archive, tmp_path):
    with archive.use("queue").mounted(tmp_path / "mount") as mount:
        write(mount / "inbox" / "quake.txt", QUAKE)
        eventually(lambda: backlog(archive)["backlog_jobs"] == 1)
        archive.run("config", "set", "queue", "")
        archive.run("wait")
        assert len(archive.search()) == 1


def test_text_does_not_wait_behind_video(archive, cluster, tmp_path):
    archive.use("blobs", "queue")
    cluster.start_worker("worker-1", "--processes", "1")
    with adding(archive, make_clip(tmp_path / "long.mp4", 60)) as add:
        converter, = eventually(lambda: converters_of(cluster.pid("worker-1")), 90)
        os.kill(converter, signal.SIGSTOP)
        archive.run("add", write(tmp_path / "quake.txt", QUAKE))
        assert [item["type"] for item in archive.search()] == ["text"]
        os.kill(converter, signal.SIGCONT)
        assert add.wait(120) == 0


@pytest.mark.parametrize("key, labels", [("type", {"text"}), ("day", {"2024-03-01", "2024-03-02"}),
                                         ("source", {"papers/post", "papers/times"})])
def test_status_shows_slices_by_the_key(archive, tmp_path, key, labels):
    archive.use("queue").run("config", "set", "queue.key", key)
    for number in range(40):
        paper = ("post", "times")[number % 2]
        write(tmp_path / "papers" / paper / f"2024-03-0{number // 20 + 1} {number}.txt", article(number))
    with archive.mounted(tmp_path / "mount") as mount:
        subprocess.run(["cp", "-r", tmp_path / "papers", mount / "inbox"], check=True, timeout=60)
        eventually(lambda: backlog(archive)["backlog_records"] == 40)
        shown = archive.status()["cluster"]
        assert {each["key"] for each in shown["slices"]} == labels
        assert sum(queue["records"] for queue in shown["queues"]) == 40
        assert [node["up"] for node in shown["nodes"]] == [True, True]
        assert shown["wanted_processes"] == 1


def test_a_worker_grows_and_shrinks(archive, cluster, load):
    archive.use("blobs", "queue")
    cluster.start_worker("worker-1", "--processes", "3", "--idle", "1")
    worker = cluster.pid("worker-1")
    assert readers_of(worker) == []
    with adding(archive, *load.glob("noise-*.wav")) as add:
        eventually(lambda: len(readers_of(worker)) == 3, 90)
        assert add.wait(120) == 0
    eventually(lambda: readers_of(worker) == [])


def test_passwords_are_not_shown(archive, cluster):
    archive.use("queue")
    cluster.spawn("worker-1", archive.command("worker", "--queue", cluster.queue))
    wrong = cluster.queue.replace(cluster.password, cluster.password + "x")
    cluster.spawn("worker-2", archive.command("worker", f"--queue={wrong}"))
    eventually(lambda: len(backlog(archive)["workers"]) >= 1 and "password is refused" in cluster.log("worker-2"))
    shown = [archive.run(*command).stdout for command in (["status"], ["config", "get"], ["config", "get", "queue"])]
    shown.append(archive.run("config", "set", "queue", cluster.queue + "/x", status=2).stderr)
    for worker in ("worker-1", "worker-2"):
        shown += [cluster.log(worker), Path(f"/proc/{cluster.pid(worker)}/cmdline").read_text()]
    assert all(shown) and not any(cluster.password in text for text in shown)
