"""The measurements' browser code, made into expressions."""

from functools import cache
from pathlib import Path

from compatctl.trial.scripts import arguments


@cache
def _source(name: str) -> str:
    return (Path(__file__).parent / "js" / f"{name}.js").read_text(encoding="utf-8")


def call(file: str, function: str, *values: object) -> str:
    """An expression that calls a function of js/<file>.js without leaving its name in the page."""
    return f"(() => {{\n{_source(file)}\nreturn {function}({arguments(*values)});\n}})()"
