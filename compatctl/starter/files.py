"""The starter's files: commented templates, and a JSON Schema for each kind of definition."""

import json
from pathlib import Path
from typing import Any

from compatctl.matrix.app import App, Layer
from compatctl.matrix.base import Definition
from compatctl.matrix.known import KnownFile
from compatctl.matrix.matrix_file import MatrixFile
from compatctl.matrix.scenario import Scenario
from compatctl.matrix.subject import Subject

TEMPLATES = Path(__file__).parent / "templates"
KINDS: dict[str, type[Definition]] = {
    "matrix": MatrixFile,
    "app": App,
    "layer": Layer,
    "scenario": Scenario,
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
        # The parent supplies what is left out.
        return schema | {"required": [], "anyOf": [{"required": schema["required"]}, {"required": ["extends"]}]}
    return schema
