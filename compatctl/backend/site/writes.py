"""Tells a write from a read, and what a write says that it does."""

import json
import re
from functools import lru_cache
from urllib.parse import parse_qsl

from pydantic import JsonValue

from compatctl.records.recording import SOCKET

_READS = ("GET", "HEAD", "OPTIONS", "QUERY", "PROPFIND", "REPORT", "SEARCH", SOCKET)
"""The methods that HTTP and WebDAV define as safe."""
_OF_GRAPHQL = {"query", "variables", "operationName", "extensions", "id"}
_NAMES_THE_ACTION = re.compile(r"_?(method|action|op|operation|operationName|command|cmd|type|intent|event|do)")
_LONGEST_ACTION = 80


def is_write(method: str, address: str, body: str) -> bool:
    """`body` is as `body_text` gives it."""
    if method not in _READS:
        return not (method in ("POST", "MESSAGE") and "query" in body and _only_queries(json.loads(body)))
    query = dict(parse_qsl(address.partition("?")[2]))
    is_overridden = query.get("_method", "GET").upper() not in _READS
    return is_overridden or _operation(query.get("query", ""), query.get("operationName")) == "mutation"


def what_it_says(body: str) -> str:
    """The words of a body that name its action: not what the user typed."""
    value = json.loads(body) if body else None
    if isinstance(value, str):
        return value[:_LONGEST_ACTION]
    words = []
    for each in value if isinstance(value, list) else [value]:
        if isinstance(each, str):
            words.append(each)
        for name, inner in each.items() if isinstance(each, dict) else ():
            if name == "query" or _NAMES_THE_ACTION.fullmatch(name):
                words.append(str(inner))
            elif "pass" in name.lower():
                words.append(name)
    return " ".join(each[:_LONGEST_ACTION] for each in words)


def _only_queries(body: JsonValue) -> bool:
    if isinstance(body, list):
        return bool(body) and all(map(_only_queries, body))
    if not isinstance(body, dict):
        return False
    if body.get("type") in ("subscribe", "start"):  # GraphQL over a socket
        return _only_queries(body.get("payload"))
    text, name = body.get("query"), body.get("operationName")
    if not (isinstance(text, str) and body.keys() <= _OF_GRAPHQL):
        return False
    return _operation(text, name if isinstance(name, str) else None) in ("query", "subscription")


@lru_cache(256)
def _operation(text: str, name: str | None) -> str | None:
    if "{" not in text:
        return None
    from graphql import GraphQLError, get_operation_ast, parse  # slow to import

    try:
        operation = get_operation_ast(parse(text), name or None)
    except (GraphQLError, RecursionError):
        return None
    return str(operation.operation.value) if operation else None
