"""A scenario with the files that it names."""

import base64
from dataclasses import dataclass
from pathlib import Path

from compatctl.definitions.document import Document
from compatctl.definitions.scenario import Scenario
from compatctl.errors import UsageError

YAML_SUFFIXES = (".yaml", ".yml")
SNIPPET_SUFFIXES = (".html", ".htm")
ENTRY_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", *SNIPPET_SUFFIXES)
MOST_UPLOAD_BYTES = 2_000_000


@dataclass(frozen=True)
class ScenarioSource:
    definition: Scenario
    files: dict[str, str]
    """The text of its schema and modules, and its uploads in base64, by the names it gives them."""
    is_own: bool = False
    is_crawled: bool = False


def read_uploads(scenario: Scenario, document: Document) -> dict[str, str]:
    uploads = {}
    for name in scenario.uploads:
        require_path(file := document.path.parent / name, document.where("steps"), is_folder=False)
        if file.stat().st_size > MOST_UPLOAD_BYTES:
            raise UsageError(f"{file}: larger than the limit of {MOST_UPLOAD_BYTES:,} bytes. Upload a smaller file.")
        uploads[name] = base64.b64encode(file.read_bytes()).decode()
    return uploads


def require_path(path: Path, where: str, *, is_folder: bool) -> None:
    if not (path.is_dir() if is_folder else path.is_file()):
        raise UsageError(f"{where}: there is no {'folder' if is_folder else 'file'} {path}. Correct the path.")
