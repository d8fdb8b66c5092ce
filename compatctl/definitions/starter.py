"""The starter's files: commented templates, and a JSON Schema for each kind of definition."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from compatctl.definitions.app import App, Layer
from compatctl.definitions.base import Definition
from compatctl.definitions.flow import Flow
from compatctl.definitions.known import KnownFile
from compatctl.definitions.matrix_file import MatrixFile
from compatctl.definitions.scenario import Scenario
from compatctl.definitions.subject import Subject
from compatctl.errors import UsageError

TEMPLATES = Path(__file__).parent / "templates"
KINDS: dict[str, type[Definition]] = {
    "matrix": MatrixFile,
    "app": App,
    "layer": Layer,
    "scenario": Scenario,
    "flow": Flow,
    "subject": Subject,
    "known": KnownFile,
}


def templates() -> dict[str, str]:
    """Each file's text, by its path in the user's folder."""
    paths = sorted(path for path in TEMPLATES.rglob("*") if path.is_file())
    return {path.relative_to(TEMPLATES).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def schemas() -> dict[str, str]:
    return {f"schemas/{kind}.schema.json": json.dumps(_schema(model), indent=2) + "\n" for kind, model in KINDS.items()}


def _schema(model: type[Definition]) -> dict[str, Any]:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | model.model_json_schema()
    if "extends" in model.model_fields:
        # The parent supplies what is left out, and an app that is checked as it is needs no build.
        instead = [{"required": [key]} for key in ("extends", "check") if key in model.model_fields]
        return schema | {"required": [], "anyOf": [{"required": schema["required"]}, *instead]}
    return schema


def write_starter(folder: Path) -> Iterator[str]:
    """Overwrites nothing, and gives a line for each file."""
    files, generated = templates(), schemas()
    _require_folders(folder, [*files, *generated])
    for name, text in (files | generated).items():
        path = _existing_spelling(folder / name)
        if _create(path, text):
            yield f"wrote  {path}"
        elif name in generated and path.is_file() and path.read_bytes() != text.encode():
            yield f"kept   {path} (it differs from this version's; delete it and run init again to renew it)"
        else:
            yield f"kept   {path}"


def _require_folders(folder: Path, names: list[str]) -> None:
    for parent in sorted({parent for name in names for parent in (folder / name).parents}):
        if parent.exists() and not parent.is_dir():
            raise UsageError(f"{parent} is a file, where init needs a folder. Name another folder.")


def _existing_spelling(path: Path) -> Path:
    """A new matrix.yaml would hide the user's matrix.yml or Matrix.yaml."""
    spellings = (path.name, path.name.replace(".yaml", ".yml"))
    return next((other for other in sorted(path.parent.glob("*")) if other.name.lower() in spellings), path)


def _create(path: Path, text: str) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
