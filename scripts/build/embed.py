"""Write a C file that holds another file's bytes: embed.py INPUT OUTPUT."""

import re
import sys
from pathlib import Path

# The assembler reads the bytes itself, which is far quicker than compiling an array literal.
TEMPLATE = r"""#include <stddef.h>
__asm__ (".pushsection .rodata\n.balign 64\n.global {symbol}\n{symbol}:\n"
         ".incbin \"{path}\"\n.byte 0\n.popsection");
const size_t {symbol}_size = {size};
"""


def main(source: Path, target: Path) -> None:
    symbol = "news_embedded_" + re.sub(r"\W", "_", source.name)
    target.write_text(TEMPLATE.format(symbol=symbol, path=source.resolve(), size=source.stat().st_size))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
