"""What all commands share: help, exit status, settings and the store's folder."""

import re
import sqlite3
import stat
import subprocess

import pytest

from driver import PROGRAM


def test_every_command_has_help(newsfs):
    commands = re.findall(r"^  (\w+) ", newsfs.run("--help").stdout, re.MULTILINE)
    assert "mount" in commands
    for command in commands:
        assert f"newsfs {command}" in newsfs.run(command, "--help").stdout
    assert not newsfs.store.exists()


def test_a_wrong_call_exits_2(newsfs):
    for call in (["fly"], ["show"], ["search", "--colour-me"], ["config", "set", "language", "xx"],
                 ["config", "get", "nothing"], ["config", "set", "threshold.m", "0.99"], ["trash", "burn"]):
        assert newsfs.run(*call, status=2).stderr


@pytest.mark.parametrize("call", ["rm", "rm --dry-run abc", "restore", "edit abc", "edit --query x abc", "export -x",
                                  "quarantine purge", "quarantine release", "export dir query", "check --salvage"])
def test_options_that_do_not_go_together_touch_no_store(newsfs, call):
    newsfs.run(*call.split(), status=2)
    assert not newsfs.store.exists()


def test_settings_are_kept(newsfs):
    newsfs.run("config", "set", "tree.split", "on")
    assert newsfs.run("config", "get", "tree.split").stdout == "on\n"
    assert "tree.split = on" in newsfs.run("config", "get").stdout


def test_a_new_store_is_private_and_takes_the_language_of_the_locale(newsfs):
    newsfs.store.mkdir(mode=0o755)
    assert newsfs.run("config", "get", "language", env={"LANG": "zh_CN.UTF-8"}).stdout == "zh\n"
    assert stat.S_IMODE(newsfs.store.stat().st_mode) == 0o700


def test_many_commands_may_make_one_store_at_once(newsfs):
    racers = [subprocess.Popen(newsfs.command("config", "set", "filter.hits", n + 1)) for n in range(8)]
    assert [racer.wait(timeout=60) for racer in racers] == [0] * 8


def test_a_newer_format_is_refused(newsfs):
    newsfs.search()
    with sqlite3.connect(newsfs.store / "catalogue.db") as catalogue:
        catalogue.execute("PRAGMA user_version = 999")
    assert "format 999" in newsfs.run("search", status=1).stderr


def test_short_commands_map_no_large_library():
    libraries = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True).stdout
    assert "libc.so" in libraries
    assert [name for name in ("libicu", "libuchardet", "libav", "libcurl", "libxml") if name in libraries] == []


def test_a_setting_can_come_on_the_standard_input(newsfs):
    newsfs.run("config", "set", "speech.url", "-", input="http://127.0.0.1:9/secret\n")
    assert "no value" in newsfs.run("config", "set", "speech.url", "-", input="", status=2).stderr
    assert newsfs.run("config", "get", "speech.url").stdout == "http://127.0.0.1:9/secret\n"
