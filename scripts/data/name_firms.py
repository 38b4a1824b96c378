"""List the firms of the main share indices, with their tickers: name_firms.py DATA_DIRECTORY."""

import re
import sys
from pathlib import Path

from pytickersymbols.indices_data import INDICES

HEADING = "# Made by scripts/data/make-names from pytickersymbols; see CREDITS.md. organisations.txt goes before it."
LEGAL_FORM = re.compile(r"(?:,? (?:Inc|Corp|Corporation|Company|Co|Ltd|Limited|plc|AG|SE|S\.?A|N\.?V|Oyj|AB|&)\.?)+$")


def main(data: Path) -> None:
    tickers: dict[str, str] = {}
    for index in INDICES.values():
        for firm in index["companies"]:
            name = LEGAL_FORM.sub("", re.sub(r" *\(.*|^The ", "", firm["name"]))
            if len(name) > 2 and firm.get("symbol") and not re.search("[,;=#]", name):
                tickers.setdefault(name, firm["symbol"])
    lines = [f"{name} = ${ticker}" for name, ticker in sorted(tickers.items())]
    (data / "organisations-quoted.txt").write_text("\n".join([HEADING, *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
