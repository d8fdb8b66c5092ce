"""Reads recipes.yaml: what the signatures do not say."""

import re
from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel, Field

from compatctl.programs.signatures import Signature

Choices = dict[str, tuple[str, ...]]


class Rule(BaseModel, frozen=True, extra="forbid", defer_build=True):
    this: tuple[str, ...] = ()
    """Ways to make the receiver."""
    before: str = ""
    after: tuple[str, ...] = ()
    """Ways to bring out the call's effect."""
    last: str = ""
    read: str = "$call"
    """What to compare, where the result itself rightly differs."""
    name: str = "result"
    alone: bool = False
    """Too slow or disruptive to be called beside another member."""
    never: bool = False
    most: int | None = Field(default=None, ge=1)


class Gesture(BaseModel, frozen=True, extra="forbid", defer_build=True):
    events: tuple[str, ...]
    do: str
    targets: tuple[str, ...] = ()


class Recipes(BaseModel, frozen=True, extra="forbid", defer_build=True):
    instances: Choices
    endings: dict[str, str]
    arguments: Choices
    addresses: str
    strings: Choices
    numbers: Choices
    usual_keys: dict[str, dict[str, str]]
    unused_keys: str
    members: dict[str, Rule]
    events: dict[str, str]
    targets: dict[str, str]
    gestures: dict[str, Gesture]


@cache
def recipes() -> Recipes:
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    return Recipes.model_validate(yaml.load(text, yaml.BaseLoader))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE)


def fits(pattern: str, place: str) -> bool:
    """From a dot, or the start, to the end."""
    return bool(_compiled(rf"(?:^|\.)(?:{pattern})$").search(place))


@cache
def suggested(kind: str, place: str) -> tuple[str, ...]:
    listed: Choices = getattr(recipes(), kind)
    return next((values for pattern, values in listed.items() if fits(pattern, place)), ())


@cache
def rule_for(signature: Signature) -> Rule:
    """Of the entries that fit, each later one adds to the earlier."""
    fitting = (rule for pattern, rule in recipes().members.items() if fits(pattern, signature.id))
    return Rule(**{key: value for rule in fitting for key, value in rule.model_dump(exclude_unset=True).items()})
