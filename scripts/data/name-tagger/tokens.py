"""The program's own tokens and features, by way of name-tokens (tokens.c)."""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

TOKEN = np.dtype(
    [("start", "i8"), ("keys", "u8", 2), ("features", "u2", 8), ("traits", "u4"), ("phrase", "u2"), ("length", "u2")]
)
# NewsWordTraits
COMMON, STOP, PERSON, PLACE, PROPER, DEMONYM = (1 << bit for bit in (1, 2, 5, 6, 7, 8))
BODY, FEATURE, ORGANISATION = (1 << bit for bit in (13, 14, 22))

Array = NDArray[Any]


def tokens_of(work: Path, language: str, texts: list[str]) -> Array:
    """The tokens of all the texts. A blank one with the start -1 ends each text."""
    data = "".join(text + "\0" for text in texts).encode()
    return np.frombuffer(subprocess.check_output([work.resolve() / "name-tokens", language], input=data), TOKEN)


def by_text(tokens: Array) -> list[Array]:
    return np.split(tokens, np.flatnonzero(tokens["start"] < 0) + 1)[:-1]
