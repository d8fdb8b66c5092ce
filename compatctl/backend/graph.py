"""GraphQL over a scenario's routes: each root field is the route of that name."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLSchema,
    build_schema,
    default_field_resolver,
    execute_sync,
    parse,
    validate,
)
from pydantic import JsonValue

from compatctl.backend.api import Operation
from compatctl.backend.world import Answer


@lru_cache(maxsize=16)
def schema_of(source: str) -> GraphQLSchema:
    return build_schema(source)


@lru_cache(maxsize=256)
def _document(source: str, query: str) -> DocumentNode | str:
    try:
        document = parse(query, max_tokens=10_000)
    except (GraphQLError, RecursionError) as error:
        return str(error)
    errors = validate(schema_of(source), document)
    return errors[0].message if errors else document


def operations_of(source: str, body: JsonValue) -> list[Operation]:
    """What the request would invoke, found without changing anything."""
    invoked: list[Operation] = []
    _execute(source, body, invoked.append)
    return invoked


def answer(source: str, body: JsonValue, perform: Callable[[Operation], Answer]) -> Answer:
    statuses = [200]

    def resolve(operation: Operation) -> JsonValue:
        result = perform(operation)
        if result.status < 400:
            return result.data
        statuses.append(result.status)
        raise GraphQLError(f"{operation[0]} failed")

    result = _execute(source, body, resolve)
    if isinstance(result, str):
        return Answer(400, {"errors": [{"message": result}]})
    return Answer(max(statuses), result)


def _execute(source: str, body: JsonValue, resolve_root: Callable[[Operation], JsonValue]) -> dict[str, Any] | str:
    if not isinstance(body, dict) or not isinstance(query := body.get("query"), str):
        return "Send a JSON object with a query."
    document = _document(source, query)
    if isinstance(document, str):
        return document

    def resolve(parent: Any, info: Any, /, **args: Any) -> Any:
        if info.path.prev is None:
            return resolve_root((info.field_name, args))
        return default_field_resolver(parent, info, **args)

    variables, name = body.get("variables"), body.get("operationName")
    result = execute_sync(
        schema_of(source),
        document,
        variable_values=variables if isinstance(variables, dict) else None,
        operation_name=name if isinstance(name, str) else None,
        field_resolver=resolve,
    )
    return dict(result.formatted)
