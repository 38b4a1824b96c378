"""Have BERT label English text: label_english.py OUTPUT INPUT…

An input holds one JSON value a line: a text, or a row with `text` or `body`.
"""

import gzip
import json
import sys
from pathlib import Path

import torch
from teachers import Bert


def texts_in(path: Path) -> list[str]:
    data = path.read_bytes()
    rows = map(json.loads, (gzip.decompress(data) if path.suffix == ".gz" else data).splitlines())
    return [row if isinstance(row, str) else row.get("text") or row["body"] for row in rows]


def main(output: Path, inputs: list[Path]) -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    texts = list(dict.fromkeys(text for path in inputs for text in texts_in(path) if text))
    lines = (json.dumps(example) + "\n" for example in zip(texts, Bert().tag(texts)))
    output.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
