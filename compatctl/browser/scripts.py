"""The harness's browser code, made into expressions."""

import json
import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r'^import .* from "(\.[\w./-]+\.js)";$', re.MULTILINE)


@cache
def _modules(file: Path) -> dict[Path, str]:
    """A module and those that it imports, each after its own imports. They come to share one scope."""
    text = file.read_text(encoding="utf-8")
    others = ((file.parent / other).resolve() for other in _IMPORT.findall(text))
    imported = {key: source for other in others for key, source in _modules(other).items()}
    return imported | {file: re.sub(r"^export ", "", _IMPORT.sub("", text), flags=re.MULTILINE)}


def arguments(*values: object) -> str:
    return ", ".join(json.dumps(value) for value in values)


def script_call(file: str | Path, function: str, *values: object) -> str:
    """An expression that calls a function of a module, by default js/<file>.js, and leaves no name in the page."""
    path = file if isinstance(file, Path) else Path(__file__).parent / "js" / f"{file}.js"
    return f"(() => {{\n{''.join(_modules(path.resolve()).values())}\nreturn {function}({arguments(*values)});\n}})()"
