"""What `meson install` puts in place."""

import os
import re
import shutil
import subprocess

import pytest

from driver import BUILD, ROOT
from drops import QUAKE


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    output("meson", "install", "--no-rebuild", "-C", BUILD, "--destdir", root)
    return next(root.rglob("bin/newsfs")).parents[1]


def test_the_installed_programs_find_each_other(prefix):
    path = f"{prefix}/bin:{os.environ['PATH']}"
    said = output(ROOT / "scripts/package/try-installed", ROOT / "tests/fuzz/seeds/read",
                  env={**os.environ, "PATH": path})
    assert f"{prefix}/bin/newsfs" in said
    assert (prefix / "share/doc/newsfs/docs/reference/install.md").is_file()


def test_drops_wait_while_the_daemon_is_older_than_its_reader(prefix, newsfs, tmp_path):
    shutil.copytree(prefix, tmp_path / "usr")
    reader = next((tmp_path / "usr").rglob("newsfs-reader"))
    output(tmp_path / "usr/bin/newsfs", "mount", newsfs.store, tmp_path / "mount")
    try:
        version = newsfs.run("--version").stdout.split()[1].encode()
        reader.write_bytes(reader.read_bytes().replace(version + b"\0", b"9" * len(version) + b"\0"))
        (tmp_path / "mount/inbox/quake.txt").write_text(QUAKE)
        assert "restart it" in newsfs.run("wait", status=1).stderr
    finally:
        newsfs.run("unmount", tmp_path / "mount")
    newsfs.run("wait")
    assert len(newsfs.search()) == 1


def test_the_manual_has_every_command_and_setting(prefix, newsfs):
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "MANWIDTH": "200"}
    output("man", "--warnings", "-l", prefix / "share/man/man8/mount.newsfs.8", env=environment)
    manual = output("man", "--warnings", "-l", prefix / "share/man/man1/newsfs.1", env=environment)
    commands = re.findall(r"^  ([a-z]+) ", newsfs.run("--help").stdout, re.MULTILINE)
    built = [name for name in commands if not subprocess.run(newsfs.command(name, "--help"),
                                                             capture_output=True).returncode]
    assert len(built) > 20 and [name for name in built if f"   newsfs {name}" not in manual] == []
    assert all(text in manual for text in ("newsfs feed add", "--no-enclosures", "threshold.m", "地点"))


@pytest.mark.parametrize("line, offered", [
    ("sea", "search"),
    ("--store search feed po", "poll"),
    ("feed add --no", "--no-enclosures"),
    ("search flood --sort = o", "oldest"),
    ("config set threshold.", "threshold.m threshold.n"),
    ("add sea", ""),
])
def test_bash_completion(prefix, line, offered):
    script = '. "$0"; COMP_WORDS=(newsfs "$@") COMP_CWORD=$#; _newsfs; echo "${COMPREPLY[*]}"'
    completion = prefix / "share/bash-completion/completions/newsfs"
    assert output("bash", "-c", script, completion, *line.split()).strip() == offered


@pytest.mark.parametrize("line, completed", [
    ("sea", "search"),
    ("feed po", "feed poll"),
    ("feed add --no", "feed add --no-enclosures"),
    ("search --sort=o", "search --sort=oldest"),
])
def test_zsh_completion(prefix, tmp_path, line, completed):
    """Presses Tab and Enter in a real shell, whose `newsfs` prints its arguments."""
    script = r"""zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell "fpath+=($0); autoload compinit; compinit -uD; newsfs() { echo \"<<\$*>\"'>'; exit }"
        zpty -w shell "newsfs $1"$'\t'
        zpty -r shell said '*>>*'; print -r -- $said"""
    folder = next(prefix.rglob("_newsfs")).parent
    assert f"<<{completed}>>" in output("zsh", "-fc", script, folder, line, cwd=tmp_path)


def test_the_units_are_sound(prefix, tmp_path):
    for unit in prefix.glob("lib/systemd/*/*.service"):
        (tmp_path / unit.name).write_text(re.sub(r"(?m)^ExecStart=\S+", f"ExecStart={prefix}/bin/newsfs",
                                                 unit.read_text()))
    units = list(tmp_path.glob("*.service"))
    assert len(units) == 6
    assert output("systemd-analyze", "verify", "--man=no", *units) == ""
