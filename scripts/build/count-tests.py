#!/usr/bin/python3
"""Prints "N passed, N failed" for jobs, each given as EXIT-STATUS:JUNIT-REPORT.

A job that writes no report counts as one test. A job that failed counts at least one failure."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def count(has_failed: bool, report: Path) -> tuple[int, int]:
    if not report.exists():
        return int(not has_failed), int(has_failed)
    cases = [{child.tag for child in case} for case in ElementTree.parse(report).iter("testcase")]
    passed = sum(not outcomes & {"failure", "error", "skipped"} for outcomes in cases)
    failed = sum(bool(outcomes & {"failure", "error"}) for outcomes in cases)
    return passed, max(failed, int(has_failed))


def main() -> int:
    jobs = (argument.split(":", 1) for argument in sys.argv[1:])
    passed, failed = map(sum, zip(*(count(status != "0", Path(report)) for status, report in jobs)))
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
