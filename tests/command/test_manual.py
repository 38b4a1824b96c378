"""The manual's links lead somewhere, and its tutorial works."""

import os
import re
import subprocess

import pytest

from driver import BUILD, ROOT

PAGES = sorted([ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md")])


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_page_and_its_heading(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_tutorial_works_as_written(tmp_path):
    script = "".join(re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"),
                                re.MULTILINE | re.DOTALL))
    environment = {"HOME": str(tmp_path), "PATH": f"{BUILD}:{os.environ['PATH']}", "LANG": "C.UTF-8"}
    try:
        done = subprocess.run(["bash", "-ec", script], cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120,
                              env={**os.environ, **environment, "NEWSFS_STORE": str(tmp_path / "store")})
    finally:
        subprocess.run(["fusermount3", "-uzq", tmp_path / "news"], timeout=60)
    assert done.returncode == 0, done.stderr
    assert "Gale-force winds" in done.stdout and re.search(r"^items +11$", done.stdout, re.MULTILINE)
    assert "Nothing found" not in done.stderr
    # Only a search names the source after the headline.
    assert "重庆一座跨江大桥建成通车  (示例日报)" in done.stdout
    assert "The first ferry left" in done.stdout.split("# harbour")[1]
