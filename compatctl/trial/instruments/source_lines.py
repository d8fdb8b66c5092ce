"""Where in its source a function of a served script was written."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import sourcemap

MOST_MAP_BYTES = 20_000_000
_FOLDERS_OF_OURS = ("node_modules/", "compat-subject/source/")


def source_lines(functions: Mapping[str, str], folders: Iterable[Path]) -> dict[str, str]:
    """From each function's text to `file:line`, where a script with a map beside it has that text just once."""
    lines: dict[str, str] = {}
    for file in sorted(file for folder in folders for file in folder.rglob("*.js.map")):
        if not file.with_suffix("").is_file() or file.stat().st_size > MOST_MAP_BYTES:
            continue
        script = file.with_suffix("").read_text("utf-8", errors="replace")
        for name, text in functions.items():
            if name not in lines and script.count(text) == 1:
                before = script[: script.index(text)]
                # A map is the subject's own, and a damaged one only costs the line.
                with suppress(ValueError, LookupError, TypeError, AssertionError):
                    token = _index(file).lookup(before.count("\n"), len(before.rpartition("\n")[2]))
                    lines[name] = f"{_as_published(token.src)}:{token.src_line + 1}"
    return lines


@lru_cache(1)
def _index(file: Path) -> Any:
    return sourcemap.loads(file.read_text("utf-8"))


def _as_published(path: str) -> str:
    for folder in _FOLDERS_OF_OURS:
        path = path.rsplit(folder, 1)[-1]
    return path.replace("../", "")
