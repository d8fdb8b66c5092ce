"""Source maps in each form that ECMA-426 allows."""

import json

import pytest

from compatctl.trial.instruments.source_lines import source_lines

PATCH = "function patched(){}"
# Column 0 is from line 1, and column 7 from line 10.
MAP = {"version": 3, "sources": ["../src/patch.ts"], "names": [], "mappings": "AAAA,OASA"}
OTHER = {"version": 3, "sources": ["other.ts"], "mappings": "AAAA"}


def index_map(*sections):
    return {"sections": [{"offset": {"line": line, "column": column}, "map": each} for line, column, each in sections]}


def line_of(folder, source_map, before="var ab;", name="lib.js"):
    (folder / name).write_text(before + PATCH, "utf-8")
    (folder / f"{name}.map").write_text(source_map if isinstance(source_map, str) else json.dumps(source_map))
    return source_lines({"fetch": PATCH}, [folder]).get("fetch")


@pytest.mark.parametrize(
    ("source_map", "script"),
    [
        (MAP, {}),
        (MAP, {"name": "lib.mjs"}),
        (MAP, {"before": 'a="😀";'}),
        (f")]}}'\n{json.dumps(MAP)}", {}),
        ({key: value for key, value in MAP.items() if key != "names"}, {}),
        (MAP | {"sourceRoot": "src/", "sources": ["patch.ts", None]}, {}),
        (index_map((0, 0, OTHER), (1, 2, MAP), (2, 0, OTHER)), {"before": "b;\nc;var ab;"}),
        (index_map((0, 1, index_map((0, 0, OTHER), (0, 1, MAP)))), {"before": "c;var ab;"}),
    ],
    ids=["plain", "module", "emoji", "guarded", "no names", "root", "sections", "nested sections"],
)
def test_the_line_is_found(tmp_path, source_map, script):
    assert line_of(tmp_path, source_map, **script) == "src/patch.ts:10"


@pytest.mark.parametrize(
    "source_map",
    [MAP | {"mappings": "AAAA,O"}, MAP | {"sources": [None]}, MAP | {"mappings": "AADA"}, index_map(), "[]", "{"],
    ids=["one field", "null source", "negative line", "no section", "no object", "no JSON"],
)
def test_a_map_that_names_no_source_only_costs_the_line(tmp_path, source_map):
    assert line_of(tmp_path, source_map) is None
