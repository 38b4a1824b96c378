"""Redis nodes as operators really set them up: short of memory, with limits, and with users."""

import hashlib
import socket

import pytest

from archive import adding
from driver import eventually
from drops import QUAKE, article, write
from loopback import HOST, NODES

NODE = NODES[0]
RIGHTS = "~newsfs:* +@read +@write +@connection +select +eval +time"


@pytest.fixture
def node(archive, cluster):
    """Runs a command on the archive's only node, which is started afresh for the next test."""
    archive.run("config", "set", "queue", cluster.queue.split(",")[0])
    yield lambda command: cluster.redis(NODE, *command.split())
    cluster.stop(NODE)


def padded_page(folder, number, size):
    noise = hashlib.shake_128(str(number).encode()).hexdigest(size // 2)
    title, _, body = article(number).partition("\n")
    return write(folder / f"{number}.html", f"<html><h1>{title}</h1><p>{body}</p><!-- {noise} --></html>")


@pytest.mark.parametrize("policy", ["noeviction", "volatile-lru", "allkeys-lru"])
def test_a_load_passes_through_a_node_that_holds_a_part_of_it(archive, cluster, node, tmp_path, policy):
    assert node("CONFIG SET maxmemory 8mb") == node(f"CONFIG SET maxmemory-policy {policy}") == "OK"
    for number in range(150):
        padded_page(tmp_path / "load", number, 200_000)
    with adding(archive, tmp_path / "load") as add:
        assert "waiting for the cluster" in add.stderr.readline()
        cluster.start_worker("worker-1")
        assert add.wait(60) == 0
    assert len(archive.search()) == 150


@pytest.mark.parametrize("limit, words", [("maxmemory 4mb", "OOM"), ("proto-max-bulk-len 1mb", "Redis at")])
def test_a_file_that_a_node_cannot_take_fails_with_the_reason(archive, cluster, node, tmp_path, limit, words):
    assert node(f"CONFIG SET {limit}") == "OK"
    cluster.start_worker("worker-1")
    large = padded_page(tmp_path, 1, 6_000_000)
    last = archive.run("add", write(tmp_path / "quake.txt", QUAKE), large, status=1, timeout=60).stderr.splitlines()[-1]
    assert large.name in last and words in last
    assert [item["ref"] for item in archive.search()] == ["quake.txt"]


def as_user(archive, cluster, node, rights):
    assert node(f"ACL SETUSER news on >sesame {rights}") == "OK"
    url = f"redis://news:sesame@{HOST}:{cluster.ports[NODE]}/2"
    archive.run("config", "set", "queue", url)
    (cluster.folder / "worker-1.log").unlink(missing_ok=True)
    cluster.spawn("worker-1", archive.command("worker", "--queue", url))


def test_a_user_with_the_documented_rights_and_an_idle_timeout(archive, cluster, node, tmp_path):
    assert node("CONFIG SET timeout 1") == "OK"
    as_user(archive, cluster, node, RIGHTS)
    with archive.mounted(tmp_path / "mount") as mount:
        for number in range(2):
            write(mount / f"inbox/{number}.txt", article(number))
            archive.run("wait")
            eventually(lambda: node("CLIENT LIST").count("user=news") == 1)
    assert len(archive.search()) == 2 and "trying again" not in cluster.log("worker-1")


@pytest.mark.parametrize("command", ["xadd", "lpop", "eval", "xreadgroup"])
def test_a_missing_right_is_named(archive, cluster, node, tmp_path, command):
    as_user(archive, cluster, node, f"{RIGHTS} -{command}")
    cluster.spawn("worker-add", archive.command("add", write(tmp_path / "quake.txt", QUAKE)))
    eventually(lambda: f"'{command}'" in cluster.log("worker-add") + cluster.log("worker-1"), 15)


def test_a_full_house_is_not_a_wrong_password(archive, cluster, node):
    with socket.create_connection((HOST, cluster.ports[NODE])):
        assert node("CONFIG SET maxclients 1") == "OK"
        assert "max number of clients" in archive.status()["problems"][0]


def test_work_waits_for_a_node_that_is_a_replica(archive, cluster, node, tmp_path):
    cluster.start_worker("worker-1")
    assert node(f"REPLICAOF {HOST} {cluster.ports[NODES[1]]}") == "OK"
    with adding(archive, write(tmp_path / "quake.txt", QUAKE)) as add:
        assert "READONLY" in add.stderr.readline()
        node("REPLICAOF NO ONE")
        assert add.wait(60) == 0
