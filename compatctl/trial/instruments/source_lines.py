"""Where in its source a function of a served script was written."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import sourcemap

from compatctl.builders.addition import SUBJECT_SCRIPT

MOST_MAP_BYTES = 20_000_000
_FOLDERS_OF_OURS = ("node_modules/", "compat-subject/source/")
_SCRIPTS = (".js", ".mjs", ".cjs")
_SUBJECTS_FRAME = re.compile(r"/(compat-subject\.js):(\d+):(\d+)")
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""A map is the subject's own, and a damaged one only costs the line."""
Place = tuple[int, int]
"""A line and a column, from 0."""


def source_lines(functions: Mapping[str, str], folders: Iterable[Path]) -> dict[str, str]:
    """From each function's text to `file:line`, where a script with a map beside it has that text just once."""
    lines: dict[str, str] = {}
    for file in sorted(file for folder in folders for file in folder.rglob("*js.map")):
        served = file.with_suffix("")
        if served.suffix not in _SCRIPTS or not served.is_file() or file.stat().st_size > MOST_MAP_BYTES:
            continue
        script = served.read_text("utf-8-sig", errors="replace")
        for name, text in functions.items():
            if name not in lines and script.count(text) == 1:
                with suppress(*_DAMAGE):
                    if line := _source_line(file, _place_after(script[: script.index(text)])):
                        lines[name] = line
    return lines


def lines_of_stacks(stacks: Mapping[str, str], folders: Sequence[Path]) -> dict[str, str]:
    """From each stack to `file:line` of its first frame in the subject's script."""
    lines: dict[str, str] = {}
    for name, stack in stacks.items():
        frame = _SUBJECTS_FRAME.search(stack)
        for file in (folder / f"{frame[1]}.map" for folder in folders if frame):
            with suppress(OSError, *_DAMAGE):
                is_small = file.stat().st_size <= MOST_MAP_BYTES
                if frame and is_small and (line := _source_line(file, (int(frame[2]) - 1, int(frame[3]) - 1))):
                    lines[name] = line
    return lines


def lines_at_offsets(offsets: Sequence[int], folders: Sequence[Path]) -> dict[int, str]:
    """From places in the subject's script to `file:line`."""
    lines: dict[int, str] = {}
    for file in (folder / f"{SUBJECT_SCRIPT}.map" for folder in folders):
        with suppress(OSError, *_DAMAGE):
            script = file.with_suffix("").read_text("utf-8")
            for offset in offsets if file.stat().st_size <= MOST_MAP_BYTES else ():
                if line := _source_line(file, _place_after(script[:offset])):
                    lines[offset] = line
    return lines


def _place_after(text: str) -> Place:
    """A map counts columns in UTF-16, where an emoji is two."""
    return text.count("\n"), len(text.rpartition("\n")[2].encode("utf-16-le")) // 2


def _source_line(file: Path, place: Place) -> str | None:
    start, index = [each for each in _sections(file) if each[0] <= place][-1]
    token = index.lookup(*_from(start, place))
    return f"{_as_published(token.src)}:{token.src_line + 1}" if token.src else None


def _from(start: Place, place: Place) -> Place:
    return place[0] - start[0], place[1] - start[1] if place[0] == start[0] else place[1]


@lru_cache(1)
def _sections(file: Path) -> list[tuple[Place, Any]]:
    """Each plain map with the place where it starts. An index map has several."""
    text = file.read_text("utf-8-sig")
    return _flattened(json.loads(text.partition("\n")[2] if text.startswith(")]}") else text), (0, 0))


def _flattened(whole: dict[str, Any], start: Place) -> list[tuple[Place, Any]]:
    if "sections" not in whole:
        root = whole.get("sourceRoot") or ""
        sources = [each and (f"{root.rstrip('/')}/{each}" if root else each) for each in whole["sources"]]
        plain = {"sources": sources, "names": whole.get("names") or [], "mappings": whole["mappings"]}
        return [(start, sourcemap.loads(json.dumps(plain)))]
    found = []
    for section in whole["sections"]:
        line, column = section["offset"]["line"], section["offset"]["column"]
        found += _flattened(section["map"], (start[0] + line, column if line else start[1] + column))
    return found


def _as_published(path: str) -> str:
    for folder in _FOLDERS_OF_OURS:
        path = path.rsplit(folder, 1)[-1]
    return path.replace("../", "")
