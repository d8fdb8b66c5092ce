"""Reads a YAML file into a definition, with errors that name the file and line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from compatctl.definitions.document import MOST_VALUES, Document, Location
from compatctl.definitions.yaml_errors import NO_BREAK_SPACE, describe, describe_syntax
from compatctl.errors import UsageError

MOST_BYTES = 1_000_000
MOST_DEPTH = 32
MOST_MERGE_DEPTH = 4

Model = TypeVar("Model", bound=BaseModel)

_TOO_DEEP = f"nested deeper than the limit of {MOST_DEPTH} levels. Flatten it."
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})")
_FLOAT = re.compile(r"[-+]?([0-9]{0,17}\.[0-9]{1,17})([eE][-+]?[0-9]{1,2})?")
_SELECTOR_KEYS = (
    "root",
    "ready",
    "click",
    "double_click",
    "drag",
    "to",
    "css",
    "into",
    "hover",
    "wait_for",
    "read",
    "selector",
)
_ID_READ_AS_COMMENT = re.compile(r"[ \t]{1,80}(#[A-Za-z_][\w-]{0,80})")
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    if len(raw) > MOST_BYTES:
        raise UsageError(f"{path}: larger than the limit of {MOST_BYTES:,} bytes. Split or shorten it.")
    try:
        return raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}:{line}: not UTF-8 text. Save the file as UTF-8.") from None


def read_document(path: Path) -> Document:
    text = read_text(path)
    document = Document(path, text_lines=text.splitlines())
    try:
        _check_events(path, text)
        root = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "nesting depth" in (error.problem or ""):  # libyaml scans ahead, and can meet its own limit first
            raise UsageError(f"{path}:{line}: {_TOO_DEEP}") from None
        raise UsageError(describe_syntax(document, error, line)) from None
    except yaml.YAMLError as error:
        raise UsageError(f"{path}: not valid YAML ({str(error).splitlines()[0]}). Remove that character.") from None
    if root is not None:
        if not isinstance(root, yaml.MappingNode):
            raise UsageError(f"{path}:{root.start_mark.line + 1}: expected lines of `key: value`.")
        document.data = _convert(document, root, (), root.start_mark.line + 1)
    return document


def _check_events(path: Path, text: str) -> None:
    """Refuses what is too deep or too long before a tree of it is built."""
    depth = values = 0
    for event in yaml.parse(text, _Loader):
        where = f"{path}:{event.start_mark.line + 1 if event.start_mark else 1}"
        values += isinstance(event, yaml.NodeEvent)
        if values > MOST_VALUES:
            raise UsageError(f"{where}: past the limit of {MOST_VALUES:,} keys and values. Shorten it.")
        if tag := getattr(event, "tag", None):
            raise UsageError(f"{where}: YAML tags ({tag}) are not read. Remove it, and put text in quotes.")
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MOST_DEPTH:
            raise UsageError(f"{where}: {_TOO_DEEP}")


def _convert(document: Document, node: yaml.Node, location: Location, line: int) -> Any:
    if len(location) > MOST_DEPTH:
        raise UsageError(f"{document.path}:{line}: aliases nest past the limit of {MOST_DEPTH} levels. Flatten them.")
    document.charge(node)
    document.nodes[location], document.lines[location] = node, line
    if isinstance(node, yaml.SequenceNode):
        return [_convert(document, item, (*location, i), item.start_mark.line + 1) for i, item in enumerate(node.value)]
    if isinstance(node, yaml.MappingNode):
        return {
            key.value: _convert(document, value, (*location, key.value), key.start_mark.line + 1)
            for key, value in _entries(document, node, 0)
        }
    _check_whole_selector(document, node, location)
    return _scalar(node)


def _check_whole_selector(document: Document, node: Any, location: Location) -> None:
    """`root: #app` is an empty value and a comment, and would quietly mean the default."""
    is_selector = location[-1] in _SELECTOR_KEYS or location[:-1] == ("screen",)
    if not is_selector or node.style or node.end_mark.line >= len(document.text_lines):
        return
    if found := _ID_READ_AS_COMMENT.match(document.text_lines[node.end_mark.line], node.end_mark.column):
        raise UsageError(
            f"{document.where(*location)}: YAML reads {found[1]} as a comment. Put the selector in quotes, or, if it "
            "is a comment, put a space after the #."
        )


def _entries(document: Document, node: yaml.Node, depth: int) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    """A mapping's entries, those merged in by `<<` first so that its own win."""
    if not isinstance(node, yaml.MappingNode) or depth > MOST_MERGE_DEPTH:
        where = f"{document.path}:{node.start_mark.line + 1}"
        raise UsageError(f"{where}: `<<` takes mappings, to a limit of {MOST_MERGE_DEPTH} deep. Write the keys out.")
    own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, value in node.value:
        where = f"{document.path}:{key.start_mark.line + 1}"
        document.charge(key)
        if not isinstance(key, yaml.ScalarNode):
            raise UsageError(f"{where}: a key must be plain text. Quote values that start with {{ or [.")
        if "\u00a0" in key.value and not key.style:
            raise UsageError(f"{where}: {NO_BREAK_SPACE}")
        if key.value in own:
            raise UsageError(f"{where}: {key.value!r} appears twice. Remove one.")
        own[key.value] = key, value
    if merge := own.pop("<<", None):
        sources = merge[1].value if isinstance(merge[1], yaml.SequenceNode) else [merge[1]]
        for source in reversed(sources):
            document.charge(source)
            yield from _entries(document, source, depth + 1)
    yield from own.values()


def _scalar(node: Any) -> Any:
    """YAML 1.2's reading, in which on, off, no and dates are text."""
    text: str = node.value
    if node.style:
        return text
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else text


def validate(document: Document, model: type[Model], inherited: dict[str, Any] | None = None) -> Model:
    # A key with nothing after it counts as left out.
    def given() -> dict[str, Any]:
        return (inherited or {}) | {
            key: value for key, value in document.data.items() if value is not None or key not in model.model_fields
        }

    while True:
        try:
            return model.model_validate(given())
        except ValidationError as error:
            problems = error.errors()
            if not [problem for problem in problems if _reread_as_text(document, problem)]:
                raise UsageError(describe(document, model, problems)) from None


def read_definition(path: Path, model: type[Model]) -> Model:
    return validate(read_document(path), model)


def _reread_as_text(document: Document, problem: ErrorDetails) -> bool:
    """Where text is wanted, a number is the text as written: version 1.10 is not 1.1."""
    location = document.locate(problem["loc"])
    node = document.nodes.get(location)
    if problem["type"] != "string_type" or not isinstance(node, yaml.ScalarNode):
        return False
    parent: Any = document.data
    for part in location[:-1]:
        parent = parent[part]
    if not isinstance(parent[location[-1]], int | float):
        return False
    parent[location[-1]] = node.value
    return True
