"""The harness's browser code, made into expressions."""

import json
import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r'^import .* from "\./([\w-]+)\.js";$', re.MULTILINE)


@cache
def _modules(name: str) -> dict[str, str]:
    """A module and those that it imports, each after its own imports. They come to share one scope."""
    text = (Path(__file__).parent / "js" / f"{name}.js").read_text(encoding="utf-8")
    imported = {key: source for other in _IMPORT.findall(text) for key, source in _modules(other).items()}
    return imported | {name: re.sub(r"^export ", "", _IMPORT.sub("", text), flags=re.MULTILINE)}


def arguments(*values: object) -> str:
    return ", ".join(json.dumps(value) for value in values)


def script_call(file: str, function: str, *values: object) -> str:
    """An expression that calls a function of js/<file>.js without leaving its name in the page."""
    return f"(() => {{\n{''.join(_modules(file).values())}\nreturn {function}({arguments(*values)});\n}})()"
