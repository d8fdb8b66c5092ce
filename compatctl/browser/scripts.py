"""The harness's browser code, made into expressions."""

import json
from functools import cache
from pathlib import Path


@cache
def _source(name: str) -> str:
    return (Path(__file__).parent / "js" / f"{name}.js").read_text(encoding="utf-8")


def arguments(*values: object) -> str:
    return ", ".join(json.dumps(value) for value in values)


def script_call(file: str, function: str, *values: object) -> str:
    """An expression that calls a function of js/<file>.js without leaving its name in the page."""
    return f"(() => {{\n{_source(file)}\nreturn {function}({arguments(*values)});\n}})()"
