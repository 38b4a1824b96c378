"""The tree through a real Samba on loopback, set up as docs/reference/install.md says."""

import re
import socket
import subprocess
import time
from pathlib import Path

import pytest

MANUAL = Path(__file__).resolve().parents[2] / "docs/reference/install.md"
WAIT = "newsfs --store store wait"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def smb(owner, root, folder):
    """Runs smbclient's commands as one of the users."""
    owner("newsfs mount -o allow_other store news; chgrp newsfs-desk news/inbox; chmod 1770 news/inbox")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    state = folder / "samba"
    state.mkdir()
    share = re.search(r"^\[news\]\n[^`]*", MANUAL.read_text(), re.MULTILINE)[0].replace("/srv/news", f"{folder}/news")
    places = "private dir", "lock directory", "state directory", "cache directory", "pid directory", "ncalrpc dir"
    (state / "smb.conf").write_text("\n".join([
        "[global]", "interfaces = 127.0.0.1", "bind interfaces only = yes", f"smb ports = {port}",
        "disable netbios = yes", "load printers = no", "multicast dns register = no", f"log file = {state}/log",
        *(f"{place} = {state}" for place in places), share]))
    root("""for user in colleague stranger; do
        printf 'sesame\\nsesame\\n' | smbpasswd -c samba/smb.conf -s -a newsfs-$user; done""")

    def client(commands, user="colleague"):
        command = ["smbclient", "//127.0.0.1/news", "-s", state / "smb.conf", "-p", str(port),
                   "-U", f"newsfs-{user}%sesame", "-c", commands]
        return subprocess.run(command, cwd=folder, encoding="utf-8", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=120).stdout

    with subprocess.Popen(["smbd", "--foreground", "--no-process-group", "-s", state / "smb.conf"],
                          stdin=subprocess.DEVNULL, start_new_session=True) as server:
        try:
            while not is_listening(port):
                assert server.poll() is None
                time.sleep(0.1)
            yield client
        finally:
            server.terminate()


def test_drop_and_read(smb, owner, root, folder):
    root("""mkdir -p drop/早报; echo "$STORY" >drop/storm.txt
        printf '大桥今日通车\\n\\n重庆的跨江大桥今天上午正式通车。\\n' >drop/早报/大桥.txt
        ffmpeg -v error -f lavfi -i testsrc2=320x240:d=1 drop/storm.mp4""")
    assert "NT_STATUS" not in smb("cd inbox; lcd drop; recurse; prompt; mput *")
    assert owner(f"{WAIT}; ls news/rejected; ls news/latest | wc -l").endswith("3\n")

    (folder / "got").mkdir()
    said = smb("lcd got; recurse; prompt; mget by-date; mget by-place; mget by-event; mget by-type;"
               "get search/大桥/digest.txt digest.txt")
    assert "NT_STATUS" not in said
    owner("for view in date place event type; do diff -r got/by-$view news/by-$view; done")
    assert "跨江大桥" in (folder / "got/digest.txt").read_text()
    assert "Storm-halts-ferries" in smb("cd by-place/Australia/search/ferries; ls")


def test_a_share_destroys_nothing(smb, owner):
    owner(f'echo "$STORY" | tee storm.txt >news/inbox/storm.txt; {WAIT}')
    assert "ACCESS_DENIED" in smb("put storm.txt inbox/storm.txt", user="stranger")
    assert "ACCESS_DENIED" in smb("put storm.txt latest/storm.txt")
    smb("cd latest; del *")
    assert "Sydney" in owner("cat news/latest/*")
