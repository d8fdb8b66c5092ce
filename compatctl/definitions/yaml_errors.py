"""Turns the parser's or pydantic's problems into one message with the file, the line and the next step."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel
from pydantic_core import ErrorDetails
from yaml import MarkedYAMLError

from compatctl.definitions.document import Document, Location
from compatctl.errors import suggest

NO_BREAK_SPACE = "there is a no-break space, as in text copied from a web page. Type a plain space."
_LIKELY_CAUSES = {
    r"^ *\t": "the line is indented with a tab. Indent with spaces.",
    r"^```": "this is a Markdown fence. Remove the lines of backticks.",
    r"(^ *-?|:)\u00a0": NO_BREAK_SPACE,
}


def describe_syntax(document: Document, error: MarkedYAMLError, line: int) -> str:
    # The parser often notices a line after the mistake.
    for number in (line, line - 1):
        text = document.text_lines[number - 1] if 0 < number <= len(document.text_lines) else ""
        for pattern, cause in _LIKELY_CAUSES.items():
            if re.search(pattern, text):
                return f"{document.path}:{number}: not valid YAML: {cause}"
    problem = " ".join(filter(None, (error.context, error.problem)))
    return (
        f"{document.path}:{line}: not valid YAML ({problem}). Check the indentation, and quote text that starts "
        "with @, *, [ or { or holds ': '."
    )


def describe(document: Document, model: type[BaseModel], problems: list[ErrorDetails]) -> str:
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
    if problem["type"] == "string_type" and isinstance(problem["input"], list | dict):
        causes = "should be text. If the text starts with [ or {, put it in quotes"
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
