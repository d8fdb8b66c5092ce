"""Calls with the words that the subject's own code has, since those are the ones that it treats apart."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from random import Random

from compatctl.programs.calls import each_once
from compatctl.programs.forms import Form
from compatctl.programs.recipes import fits
from compatctl.programs.signatures import own_signatures, table
from compatctl.programs.targets import target_of
from compatctl.programs.writer import Writer, place_of
from compatctl.records.calls import Patch, Program

MOST_FOR_A_MEMBER = 16
_QUOTED = re.compile(r"""["'`]([a-z][a-z0-9-]{0,30})["'`]""")


@cache
def _vocabulary() -> dict[str, frozenset[str]]:
    """By a pattern over the arguments that take them."""
    members = [each for name in table("interfaces") if "Element" in name for each in own_signatures(name)]
    members += [*own_signatures("Window"), *own_signatures("Document")]
    return {
        r"EventTarget\.\w+\.type": frozenset(each.name[2:] for each in members if each.is_handler),
        r"createElement(NS)?\.(localName|qualifiedName)": frozenset(table("tags").values()),
        r"\w+Attribute\w*\.(qualifiedName|localName)": frozenset(
            each.name.lower() for each in members if each.kind == "setter" and each.interface.startswith("HTML")
        ),
    }


def words_in(script: str) -> list[str]:
    return sorted(set(_QUOTED.findall(script)) & frozenset().union(*_vocabulary().values()))


def calls_with_words(patches: Sequence[Patch], words: Sequence[str], seed: int) -> Iterator[Program]:
    for patch in patches:
        target, random = target_of(patch), Random(f"{seed} {patch.name} words")
        calls = [
            (signature, Form(f"{argument.name}-{word}", "unusual", position, partial(_written, word)))
            for signature in target.signatures[:1]
            for position, argument in enumerate(signature.arguments)
            for pattern, known in _vocabulary().items()
            if fits(pattern, place_of(signature, argument))
            for word in words
            if word in known
        ]
        yield from each_once(patch, target, random.sample(calls, min(len(calls), MOST_FOR_A_MEMBER)), random)


def _written(word: str, _: Writer) -> str:
    return json.dumps(word)
