#!/usr/bin/python3
"""Prints "N passed, N failed" for JUnit reports. A missing report counts as a failure."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def main() -> int:
    passed = failed = 0
    for report in map(Path, sys.argv[1:]):
        if not report.exists():
            failed += 1
            continue
        for case in ElementTree.parse(report).iter("testcase"):
            outcomes = {child.tag for child in case}
            if outcomes & {"failure", "error"}:
                failed += 1
            elif "skipped" not in outcomes:
                passed += 1
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
