"""What generated programs observed. Only what both controls agree on is held against the subject."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from compatctl.judge.differences import difference
from compatctl.programs.writer import BINDING
from compatctl.records.calls import ORDINARY, CallResult, Program
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord

REFUSED = "refused"
"""In place of `ordinary`, where the control itself refuses the call."""
_RANDOM_ID = re.compile(r"[0-9a-f.-]*\.\.\. \(#\w+\)|[0-9a-f-]{16,}|\d{10,}")
"""Ids, times and random numbers, whole or where a long text is cut. Without them a fingerprint lasts between runs."""
_NOTES = {
    "log": "log gets {}",
    "uncaught": "{} is uncaught",
    "unhandled": "a rejection with {} is unhandled",
    "navigation": "the page navigates: {}",
    "request": "the server gets {}",
    "page": "the page {}",
}

Compared = tuple[Program, CallResult, CallResult, set[str]]
"""With the control's result, the subject's, and the keys in which the controls agree."""


def compared_calls(controls: Sequence[TrialRecord], subject: TrialRecord) -> Iterator[Compared]:
    every = [
        (program, [record.calls[key] for record in (*controls, subject)])
        for program in subject.programs
        if all((key := program.key) in record.calls for record in (*controls, subject))
    ]
    unsteady: dict[str, set[str]] = defaultdict(set)
    for program, (first, *others, _) in every:
        for key in (key for other in others for key in first.seen | other.seen):
            # A part of an object's state that varies in one program may agree in the next by chance.
            if " state " in key and any(other.seen.get(key) != first.seen.get(key) for other in others):
                unsteady[program.member].add(key.rpartition(".")[2])
    for program, (first, *others, own) in every:
        keys = {key for key in first.seen | own.seen if key.rpartition(".")[2] not in unsteady[program.member]}
        yield program, first, own, {k for k in keys if all(each.seen.get(k) == first.seen.get(k) for each in others)}


def differing_calls(controls: Sequence[TrialRecord], subject: TrialRecord) -> list[tuple[Program, str, Difference]]:
    """Each with the first thing that differed. The shortest come first."""
    found = []
    for program, control, own, steady in compared_calls(controls, subject):
        keys = [key for key in control.seen | own.seen if key in steady and control.seen.get(key) != own.seen.get(key)]
        if keys:
            key = min(keys, key=lambda each: (_line_of(each, program), not each.endswith((" result", " outcome"))))
            is_refused = program.kind == ORDINARY and control.threw is not False
            usual, its_own = (_told(key, result.seen.get(key)) for result in (control, own))
            change = [key.partition(" ")[2], control.seen.get(key), _RANDOM_ID.sub("id", str(own.seen.get(key)))]
            made = difference("call", program.member, usual, its_own, REFUSED if is_refused else program.form, change)
            found.append((program, key, made.model_copy(update={"code": _code(program, key)})))
    return sorted(found, key=lambda each: len(each[2].code))


def exercised(controls: Sequence[TrialRecord], subject: TrialRecord) -> set[str]:
    """The members to which a valid call completed in the control, and was compared."""
    return {
        program.member
        for program, control, _, steady in compared_calls(controls, subject)
        if program.kind == ORDINARY and control.threw is False and f"{program.call} result" in steady
    }


def _line_of(key: str, program: Program) -> int:
    moment = key.partition(" ")[0]
    return len(program.lines) if moment == "end" else int(moment)


def _told(key: str, value: str | None) -> str:
    moment, what, *rest = key.split(" ", 2)
    when = "later, " * (moment == "end" and what != "request")
    if what == "state":
        return f"{when}{rest[0]} {f'is {value}' if value is not None else 'is unchanged'}"
    if what in _NOTES:
        nth = f" (number {rest[0]})" * (rest not in ([], ["1"]))
        return when + (_NOTES[what].format(value) if value is not None else f"no {what}") + nth
    if value is None or value.startswith("is still"):
        return value or "is not reached"
    if what == "outcome":
        return re.sub("^(throws )?", lambda thrown: "rejects with " if thrown[1] else "resolves to ", value, count=1)
    return value if value.startswith("throws ") else f"gives {value}"


def _code(program: Program, key: str) -> str:
    """For a console. It ends by logging what differed."""
    _, what, *rest = key.split(" ", 2)
    lines = list(program.lines[: _line_of(key, program) + 1])
    if what == "state":
        lines.append(f"log({rest[0]})")
    elif what in ("result", "outcome"):
        lines[-1] = f"log({BINDING.sub('', lines[-1], count=1)})"
    notes = ["// `user` stands for real input: do it by hand."] * any("user." in line for line in lines)
    return "\n".join([*notes, "const log = console.log;", *(f"{line};" for line in lines)])
