"""Spark SQL, through its Hive metastore, reads an export and agrees with `newsfs report`.

Each example in docs/reference/export.md opens with the report that it must equal."""

import re
import shlex
import subprocess
from pathlib import Path

from driver import ROOT, Newsfs
from figures import archive, story

PAGE = (ROOT / "docs/reference/export.md").read_text()
EXAMPLES = re.findall(r"^-- newsfs (report .*)\n([^;]+;)", PAGE, re.MULTILINE)
NEXT = "next-example"


def ask_spark(export: Path, home: Path) -> list[list[list[str]]]:
    script = home / "examples.sql"
    examples = "".join(f"SELECT '{NEXT}';\n{sql}\n" for _, sql in EXAMPLES)
    script.write_text((export / "schema.sql").read_text() + examples)
    done = subprocess.run(
        ["spark-sql", "--master", "local[1]", "--driver-java-options", "-Dfile.encoding=UTF-8 -XX:TieredStopAtLevel=1",
         "--conf", "spark.ui.enabled=false", "--conf", "spark.sql.shuffle.partitions=1", "-S", "-f", script],
        cwd=home, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 0, done.stderr[-3000:]
    assert (home / "metastore_db").is_dir()
    return [sorted(line.split("\t") for line in answer.splitlines()) for answer in done.stdout.split(NEXT + "\n")[1:]]


def assert_agreement(newsfs: Newsfs, export: Path, home: Path) -> None:
    newsfs.run("export", export)
    answers = ask_spark(export, home)
    assert len(answers) == len(EXAMPLES) > 0
    for (call, _), answer in zip(EXAMPLES, answers):
        rows = [["NULL" if value is None else str(value) for key, value in row.items() if key != "query"]
                for row in newsfs.json(*shlex.split(call), "--json") if row["items"]]
        assert answer == sorted(rows) != [], call


def test_the_examples_give_the_numbers_of_report(tmp_path: Path) -> None:
    newsfs = Newsfs(tmp_path / "store")
    items = newsfs.add_rows(*archive(), story("lines", date="2024-04-10", body='Two\n\nlines of "good" news, 成功\\.'))
    export = tmp_path / "news export"
    assert_agreement(newsfs, export, tmp_path)

    newsfs.run("edit", items["vote"]["id"], "date=2024-06-01", "source=Herald")
    newsfs.run("rm", items["old"]["id"])
    assert_agreement(newsfs, export, tmp_path)
