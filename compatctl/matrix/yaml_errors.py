"""Turns pydantic's list of problems into one message with the file, the line and the next step."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from compatctl.errors import suggest
from compatctl.matrix.document import Document, Location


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
