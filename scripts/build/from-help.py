#!/usr/bin/python3
"""Fills in the manual page and the shell completions from what the built commands say of themselves.

from-help.py NEWSFS DOC-FOLDER TEMPLATE… OUTPUT…
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Ask = Callable[..., str]
OPTION = re.compile(r"^  (?:(-\w), )?(--[\w-]+)(?:=(\S+))? +(.*)$", re.MULTILINE)


@dataclass
class Option:
    short: str
    long: str
    value: str
    help: str

    @property
    def choices(self) -> list[str]:
        return self.value.split("|") if re.fullmatch(r"[a-z0-9-]+(\|[a-z0-9-]+)+", self.value) else []


@dataclass
class Command:
    name: str
    usage: str
    description: str
    options: list[Option]

    @property
    def words(self) -> list[str]:
        """Its actions: what the usage writes in lower case."""
        return list(dict.fromkeys(re.findall(r"(?:^\[?|\| ?)([a-z][a-z-]*)(?![\w:/-])", self.usage)))


def read_command(ask: Ask, name: str) -> Command | None:
    text = ask(*name.split(), "--help")
    head = re.match(rf"Usage:\n  newsfs {name} \[OPTION…\] ?(.*)\n\n((?s:.*?))\s*Help Options:", text)
    if head is None:
        return None
    options = [Option(*found) for found in OPTION.findall(text, head.end()) if found[1] != "--help"]
    return Command(name, head[1], head[2], options)


def read_commands(ask: Ask, names: list[str]) -> Iterator[Command]:
    for name in names:
        if command := read_command(ask, name):
            yield command
            yield from read_commands(ask, [f"{name} {word}" for word in command.words])


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace("`", r"\(ga")
    return r"\&" + re.sub(r"[^\x00-\x7f]", lambda found: rf"\[u{ord(found[0]):04X}]", escaped.replace("…", "..."))


def manual_section(command: Command) -> Iterator[str]:
    yield ".SS " + roff(f"newsfs {command.name} {command.usage}".replace('"', ""))
    for line in command.description.splitlines():
        yield f".nf\n{roff(line)}\n.fi" if line.startswith(" ") else roff(line) if line else ".PP"
    for option in command.options:
        spelling = (option.short + ", " if option.short else "") + option.long
        yield f".TP\n\\fB{roff(spelling)}\\fR {roff(option.value)}\n{roff(option.help)}"


def bash_case(command: Command) -> Iterator[str]:
    options = " ".join(option.long for option in command.options)
    yield f"    '{command.name}') words='{' '.join(command.words)}' options='{options}' ;;"
    for option in command.options:
        if option.choices:
            yield f"    '{command.name} {option.long}') words='{' '.join(option.choices)}' ;;"


def zsh_spec(option: Option) -> str:
    text = re.sub(r"([][\\:])", r"\\\1", option.help)
    if not option.value:
        return shlex.quote(f"{option.long}[{text}]")
    action = f"({' '.join(option.choices)})" if option.choices else "_files" if option.value in ("FILE", "DIR") else " "
    label = option.value.replace(":", r"\:")
    return shlex.quote(f"{option.long}=[{text}]:{label}:{action}")


def zsh_case(command: Command) -> str:
    specs = " ".join(map(zsh_spec, command.options))
    return f"    '{command.name}') actions=({' '.join(command.words)}) specs=({specs}) ;;"


def fields(ask: Ask) -> dict[str, str]:
    summaries = dict(re.findall(r"^  ([a-z-]+) +(.*)$", ask("--help"), re.MULTILINE))
    commands = list(read_commands(ask, list(summaries)))
    settings = re.findall(r"^# (.*)\n(\S+) = ?(.*)$", ask("config", "get"), re.MULTILINE)
    return {
        "VERSION": ask("--version").strip(),
        "NAMES": " ".join(summaries),
        "KEYS": " ".join(key for _, key, _ in settings),
        "SUMMARIES": "\n".join("    " + shlex.quote(f"{name}:{text}") for name, text in summaries.items()),
        "BASH_CASES": "\n".join(line for command in commands for line in bash_case(command)),
        "ZSH_CASES": "\n".join(map(zsh_case, commands)),
        "COMMANDS": "\n".join(line for command in commands for line in manual_section(command)),
        "SETTINGS": "\n".join(
            f".TP\n\\fB{roff(key)}\\fR {roff(f'({value})' if value else '')}\n{roff(text)}"
            for text, key, value in settings
        ),
    }


def main(program: str, doc_dir: str, *paths: str) -> None:
    with tempfile.TemporaryDirectory() as store:

        def ask(*arguments: str) -> str:
            environment = {**os.environ, "NEWSFS_STORE": store, "LC_ALL": "C", "LANGUAGE": ""}
            command = [os.path.abspath(program), *arguments]
            return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8").stdout

        values = fields(ask) | {"DOCDIR": roff(doc_dir)}
    count = len(paths) // 2
    for template, output in zip(paths[:count], paths[count:]):
        text = re.sub(r"@([A-Z_]+)@", lambda found: values[found[1]], Path(template).read_text(encoding="utf-8"))
        Path(output).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
