"""Write the C table of the reader's files: embed-reader.py OUTPUT FOLDER FILE…

The service worker gets the list of the others and a hash of them, so that browsers take a new build whole."""

import hashlib
import json
import re
import sys
from pathlib import Path

AT_THE_TOP = {"index.html": "/", "sw.js": "/sw.js"}


def c_string(data: bytes) -> str:
    return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\?' else f"\\{b:03o}" for b in data) + '"'


def main(target: Path, folder: Path, sources: list[Path]) -> None:
    names = {source.resolve().relative_to(folder.resolve()).as_posix(): source for source in sources}
    files = {AT_THE_TOP.get(name, f"/static/{name}"): source.read_bytes() for name, source in names.items()}
    build = {"version": hashlib.sha256(b"".join(files.values())).hexdigest()[:16],
             "files": ["." + path for path in files if path != "/sw.js"]}
    files["/sw.js"] = re.sub(rb"const BUILD = .*", f"const BUILD = {json.dumps(build)};".encode(), files["/sw.js"])
    rows = "".join(f'  {{ "{path}", {c_string(data)}, {len(data)} }},\n' for path, data in files.items())
    target.write_text('#include "http/reader-files.h"\n\n'
                      f"const NewsReaderFile news_reader_files[] = {{\n{rows}  {{ NULL }},\n}};\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]])
