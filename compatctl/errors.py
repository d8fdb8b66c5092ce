"""Exit codes, and the error that ends a command with a message instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import IntEnum

from pydantic import ValidationError

from compatctl.values import Verdict

MOST_NAMES_LISTED = 30


class Exit(IntEnum):
    PASSED = 0
    FAILED = 1
    USAGE = 2
    INCONCLUSIVE = 3
    BUG = 4
    INTERRUPTED = 130
    TERMINATED = 143


EXITS: dict[Verdict, Exit] = {"pass": Exit.PASSED, "fail": Exit.FAILED, "inconclusive": Exit.INCONCLUSIVE}


class Stopped(BaseException):
    """A signal asked the command to stop."""

    def __init__(self, exit_code: Exit) -> None:
        self.exit_code = exit_code


class CutShort(Exception):
    """The run cannot go on for now. What it has recorded is intact, and --resume continues it."""


class OutOfTime(CutShort):
    pass


class UsageError(Exception):
    """Bad usage or definition, or something needed is missing. The message names the cause and the next step."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """The next step after an unknown name: the nearest valid one, and all of them."""
    by_folded = {choice.casefold(): choice for choice in valid}
    if not by_folded:
        return "There is none to choose from."
    nearest = get_close_matches(name.casefold()[:100], by_folded, n=1, cutoff=0.4)
    hint = f"Did you mean {by_folded[nearest[0]]!r}? " if nearest else ""
    names = sorted(by_folded.values())
    return f"{hint}Choose from: {', '.join(names[:MOST_NAMES_LISTED])}{', ...' * (len(names) > MOST_NAMES_LISTED)}."


def require_known(name: str, valid: Iterable[str], kind: str, where: str) -> None:
    choices = list(valid)
    if name not in choices:
        raise UsageError(f"{where}: unknown {kind} {name!r}. {suggest(name, choices)}")


def first_problem(error: ValidationError) -> str:
    problem = error.errors(include_input=False)[0]
    place, cause = ".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause
