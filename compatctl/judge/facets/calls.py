"""What generated programs observed: each result, state, callback and request is a key."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from compatctl.judge.differences import difference, worst_change
from compatctl.judge.keys import UNSEEN, Key, Sides, Value
from compatctl.programs.writer import BINDING
from compatctl.records.calls import ORDINARY, Program
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.values import Change

REFUSED = "refused"
"""In place of `ordinary`, where the control itself refuses the call."""
_RANDOM_ID = re.compile(r"[0-9a-f.-]*\.\.\. \(#\w+\)|[0-9a-f-]{16,}|\d{10,}")
"""Ids, times and random numbers, whole or where a long text is cut. Without them a fingerprint lasts between runs."""
_REQUEST = re.compile(r'"(?P<method>\w+) (?P<body>\\".*\\"|\{.*\}) (?P<headers>.*); query: (?P<address>.*)"')
_OWN_HEADER = re.compile(r"(?:x-lab|authorization)[^;]*")
_REQUEST_PARTS: tuple[Change, ...] = ("method", "address", "body", "headers")
Table = list[tuple[str, list[Value]]]
_NOTES = {
    "log": "log gets {}",
    "uncaught": "{} is uncaught",
    "unhandled": "a rejection with {} is unhandled",
    "navigation": "the page navigates: {}",
    "request": "the server gets {}",
    "page": "the page {}",
}


def call_keys(sides: Sides) -> Iterator[Key]:
    """Of the programs of a whole trial. Their shorter forms only give shorter code."""
    records = sides.records
    programs = next((each.programs for each in records[sides.controls :] if each.programs and not each.is_partial), ())
    tables = [
        (each, list(sides.table({at: r.calls[key].seen for at, r in enumerate(records) if key in r.calls})))
        for each in programs
        if (key := each.key) in records[0].calls
    ]
    # A part of an object's state that varies in one program may agree in the next by chance.
    unsteady: dict[str, set[str]] = defaultdict(set)
    for program, table in tables:
        unsteady[program.member] |= {
            name.rpartition(".")[2] for name, values in table if " state " in name and _varies(sides, values)
        }
    for program, table in tables:
        form = (
            REFUSED if program.kind == ORDINARY and records[0].calls[program.key].threw is not False else program.form
        )
        for name, values in sorted(
            table, key=lambda row: (_line_of(row[0], program), not row[0].endswith((" result", " outcome")))
        ):
            # A call that gives another answer each time may also give another kind.
            is_unsteady = _varies(sides, values) or name.rpartition(".")[2] in unsteady[program.member]
            allowed, tell = (
                sides.subjects if is_unsteady else (),
                partial(_with_its_change, sides, program, form, name, table),
            )
            yield Key(
                "call", program.member, values, form, f"{program.key} {name}", tell=tell, allowed=allowed, is_firm=True
            )
            if " request " in name and not is_unsteady:
                yield from _headers_beside_a_body(sides, program, form, name, values)


def _headers_beside_a_body(
    sides: Sides, program: Program, form: str, name: str, values: Sequence[Value]
) -> Iterator[Key]:
    """A request is named by its worst change, so another body would hide a second fault in its headers."""
    parts = [_REQUEST.fullmatch(str(each)) for each in values]
    if not (usual := parts[0]):
        return
    hiding = [at for at, each in enumerate(parts) if each and _request_change(usual, each) == "body"]
    headers: list[Value] = [
        ("; ".join(_OWN_HEADER.findall(each["headers"])) or "none of its headers") if each else UNSEEN for each in parts
    ]

    def tell(one: int, other: int) -> Difference:
        return _difference(program, form, name, headers, one, other).model_copy(update={"change": "headers"})

    if hiding:
        place, rest = f"{program.key} {name}", [at for at in sides.subjects if at not in hiding]
        yield Key("call", program.member, headers, form, place, weight=0, tell=tell, allowed=rest, is_firm=True)


def _request_change(usual: re.Match[str], found: re.Match[str]) -> Change:
    return worst_change(part for part in _REQUEST_PARTS if usual[part] != found[part])


def _varies(sides: Sides, values: Sequence[Value]) -> bool:
    return len(set(values[: sides.controls]) - {UNSEEN}) > 1


def _with_its_change(
    sides: Sides, program: Program, form: str, name: str, table: Table, one: int, other: int
) -> Difference:
    threw, throws = (sides.records[at].calls[program.key].threw for at in (one, other))
    differing = [
        (what, own[one], own[other]) for what, own in table if own[one] != own[other] and not _varies(sides, own)
    ]
    changes = {_change(program, what, usual, found) for what, usual, found in differing}
    if threw:  # What else a refused call goes on to do follows from that.
        changes = changes & {"throws"} or {"error" if throws else "accepts"}
    made = _difference(program, form, name, dict(table)[name], one, other)
    return made.model_copy(update={"change": worst_change(changes)})


def _change(program: Program, key: str, usual: Value, found: Value) -> Change:
    _, what, *rest = key.split(" ", 2)
    if what == "request":
        was, now = (_REQUEST.fullmatch(str(each)) for each in (usual, found))
        if not (was and now):
            return "repeats" if usual is None else "loses" if found is None else "body"
        return _request_change(was, now)
    failed, fails = (str(each).startswith("throws ") for each in (usual, found))
    if (fails and not failed) or (what in ("uncaught", "unhandled") and usual is None):
        return "throws"
    if found == "is still pending":
        return "never-ends"
    is_given = what == "state" and re.match(r"argument|options", rest[0]) and key.startswith(f"{program.call} ")
    return "arguments" if is_given else "result"


def _difference(program: Program, form: str, name: str, values: Sequence[Value], one: int, other: int) -> Difference:
    usual, found = (None if values[at] is None else str(values[at]) for at in (one, other))
    change = [name.partition(" ")[2], usual, _RANDOM_ID.sub("id", str(found))]
    made = difference("call", program.member, _told(name, usual), _told(name, found), form, change)
    return made.model_copy(update={"code": _code(program, name)})


def with_shortest_code(found: Difference, control: TrialRecord, subject: TrialRecord) -> Difference:
    """From the shortest program of that attempt which shows the same."""
    what, shown = found.place.split(" ", 2)[2], [found]
    for program in subject.programs:
        is_alike = program.member == found.locator and found.key in (program.form, REFUSED)
        if is_alike and (key := program.key) in control.calls and key in subject.calls:
            usual, own = control.calls[key].seen, subject.calls[key].seen
            for name in (
                name for name in usual | own if name.partition(" ")[2] == what and usual.get(name) != own.get(name)
            ):
                made = _difference(program, found.key, name, [usual.get(name), own.get(name)], 0, 1)
                if made.fingerprint == found.fingerprint or (
                    program.form == found.key and made.control == found.control
                ):
                    shown.append(found.model_copy(update={"code": made.code, "place": f"{key} {name}"}))
    return min(shown, key=lambda each: len(each.code))


def exercised(controls: Sequence[TrialRecord], subject: TrialRecord) -> set[str]:
    """The members to which a valid call completed in the controls, and was compared."""
    members = set()
    for program in (each for each in subject.programs if each.kind == ORDINARY and not each.history):
        results = [record.calls.get(program.key) for record in (*controls, subject)]
        usual = {each.seen.get(f"{program.call} result") for each in results[:-1] if each}
        if all(results) and results[0] and results[0].threw is False and len(usual) == 1:
            members.add(program.member)
    return members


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
    code = "\n".join(f"{line};" for line in lines if not re.fullmatch(r"element\.\w+", line))  # Those only read.
    return re.sub(r"(?<![.\w])log\(", "console.log(", code)
