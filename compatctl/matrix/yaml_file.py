"""Reads a YAML file into a definition, with errors that name the file and line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from compatctl.errors import UsageError, suggest

MOST_BYTES = 1_000_000
MOST_DEPTH = 32
MOST_VALUES = 100_000

Model = TypeVar("Model", bound=BaseModel)
Location = tuple[str | int, ...]

_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})")
_FLOAT = re.compile(r"[-+]?([0-9]{0,17}\.[0-9]{1,17})([eE][-+]?[0-9]{1,2})?")
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass
class Document:
    path: Path
    data: dict[str, Any] = field(default_factory=dict)
    nodes: dict[Location, yaml.Node] = field(default_factory=dict)
    lines: dict[Location, int] = field(default_factory=dict)

    def where(self, *location: str | int) -> str:
        return f"{self.path}:{self.lines.get(self.locate(location), 1)}"

    def locate(self, location: Sequence[str | int]) -> Location:
        """The part of pydantic's location that is in the file; the rest names union members and missing keys."""
        found: Location = ()
        for part in location:
            if (*found, part) in self.nodes:
                found = (*found, part)
        return found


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
    document = Document(path)
    try:
        _check_depth(path, text)
        root = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = " ".join(filter(None, (error.context, error.problem)))
        raise UsageError(
            f"{path}:{line}: not valid YAML ({problem}). Indent with spaces, and quote text that starts with "
            "@, *, [ or { or holds ': '."
        ) from None
    except yaml.YAMLError as error:
        raise UsageError(f"{path}: not valid YAML ({str(error).splitlines()[0]}). Remove that character.") from None
    if root is not None:
        if not isinstance(root, yaml.MappingNode):
            raise UsageError(f"{path}:{root.start_mark.line + 1}: expected lines of `key: value`.")
        document.data = _convert(document, root, (), root.start_mark.line + 1)
    return document


def _check_depth(path: Path, text: str) -> None:
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MOST_DEPTH:
            raise UsageError(f"{path}: nested deeper than the limit of {MOST_DEPTH} levels. Flatten it.")


def _convert(document: Document, node: yaml.Node, location: Location, line: int) -> Any:
    if len(location) > MOST_DEPTH or len(document.nodes) > MOST_VALUES:
        raise UsageError(
            f"{document.path}:{line}: past the limit of {MOST_VALUES:,} values or {MOST_DEPTH} levels, "
            "aliases expanded. Shorten it."
        )
    document.nodes[location], document.lines[location] = node, line
    if isinstance(node, yaml.SequenceNode):
        return [_convert(document, item, (*location, i), item.start_mark.line + 1) for i, item in enumerate(node.value)]
    if isinstance(node, yaml.MappingNode):
        return {
            key.value: _convert(document, value, (*location, key.value), key.start_mark.line + 1)
            for key, value in _entries(document, node, 0)
        }
    return _scalar(node)


def _entries(document: Document, node: yaml.Node, depth: int) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    """A mapping's entries, those merged in by `<<` first so that its own win."""
    if not isinstance(node, yaml.MappingNode) or depth > 4:
        raise UsageError(f"{document.path}:{node.start_mark.line + 1}: `<<` takes mappings, at most 4 deep.")
    own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, value in node.value:
        where = f"{document.path}:{key.start_mark.line + 1}"
        if not isinstance(key, yaml.ScalarNode):
            raise UsageError(f"{where}: a key must be plain text. Quote values that start with {{ or [.")
        if key.value in own:
            raise UsageError(f"{where}: {key.value!r} appears twice. Remove one.")
        own[key.value] = key, value
    if merge := own.pop("<<", None):
        sources = merge[1].value if isinstance(merge[1], yaml.SequenceNode) else [merge[1]]
        for source in reversed(sources[:8]):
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
                raise UsageError(_describe(document, model, problems)) from None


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


def _describe(document: Document, model: type[BaseModel], problems: list[ErrorDetails]) -> str:
    # A misspelt key also shows as a missing one, and a union fails once per member: report the most telling.
    problem = max(problems, key=lambda p: (p["type"] == "extra_forbidden", len(document.locate(p["loc"]))))
    location = document.locate(problem["loc"])
    where, last = document.where(*location), str(problem["loc"][-1]) if problem["loc"] else ""
    if problem["type"] == "extra_forbidden":
        return f"{where}: unknown key {last!r}. {suggest(last, _keys_at(model, location[:-1]))}"
    if problem["type"] == "missing":
        return f"{where}: {last!r} is missing{_under(location)}. Add it."
    same_place = [p for p in problems if document.locate(p["loc"]) == location]
    causes = " or ".join(dict.fromkeys(_plain(p["msg"]) for p in same_place))
    if problem["type"] == "literal_error" and len(same_place) == 1:
        causes = f"unknown value {problem['input']!r}. " + suggest(
            str(problem["input"]), re.findall(r"'([^']*)'", problem["msg"])
        )
    return f"{where}: {'.'.join(map(str, location))}{': ' * bool(location)}{causes.rstrip('.')}."


def _plain(message: str) -> str:
    message = re.sub(r"valid dictionary( or instance of \w+)?", "mapping of `key: value`", message)
    return message.removeprefix("Value error, ").replace("Input should", "should").replace("valid tuple", "[list]")


def _under(location: Location) -> str:
    return f" under {'.'.join(map(str, location))}" if location else ""


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    for part in location:
        if isinstance(part, str) and part in model.model_fields:
            model = next(_models_in(model.model_fields[part].annotation), model)
    return list(model.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
