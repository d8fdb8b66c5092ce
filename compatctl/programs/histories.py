"""Programs in which the subject starts, stops or starts again between two lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from random import Random

from compatctl.programs.calls import each_once
from compatctl.programs.forms import Form
from compatctl.programs.page import clashes, elements
from compatctl.programs.recipes import recipes, rule_for
from compatctl.programs.targets import target_of
from compatctl.programs.words import calls_with_words
from compatctl.programs.writer import BINDING
from compatctl.records.calls import FRAME, LIBRARY, ORDINARY, SETTLE, START, STOP, Footprint, Patch, Program

MOST_OF_MEMBERS = 900
SLOW_MEMBERS_MOST = 8
"""A member whose recipe allows no more programs than this opens dialogs, or moves the page that a history shares."""
STARTED_LATE, WRAPPED_BEFORE, WRAPPED_AFTER = "started-late", "wrapped-before", "wrapped-after"
TWICE_STARTED_LATE, AMONG_ELEMENTS = "twice-started-late", "among-elements"
HISTORIES = {
    STARTED_LATE: "when the library starts after the app",
    TWICE_STARTED_LATE: "when it is called before the library starts and again afterwards",
    WRAPPED_BEFORE: "when another library was there first",
    WRAPPED_AFTER: "when another library comes afterwards",
    "stopped": "after the library has stopped",
    "stopped-wrapped-after": "when the library stops after another one has come",
    "restarted": "after the library has stopped and started again",
    AMONG_ELEMENTS: "on a page that has a particular element",
}
"""By a program's form."""
WAS_HEARD = "otherLibrary.wasCalled"
_CANCELABLE = re.compile(r"^(key|mouse|touch|drag|before)|click|submit|contextmenu|wheel|copy|cut|paste|drop")
Lines = Sequence[str]


def with_histories(footprint: Footprint, seed: int) -> list[Program]:
    """Those of one history stand together, after one that does nothing else."""
    story = _Story(footprint)
    patches = [each for each in footprint.members if each.can_be_called and not each.name.startswith(FRAME)]
    by_member = zip_longest(*(story.of_member(each, seed) for each in patches))
    made = [
        *islice(filter(None, chain.from_iterable(by_member)), MOST_OF_MEMBERS),
        *chain.from_iterable(map(story.of_handler, footprint.handlers)),
        *(story.told(form, each, each.call) for each in elements() for form in _forms_of_an_element(each)),
        *(story.told(STARTED_LATE, each, each.call, name=each.form) for each in clashes(footprint, is_data=True)),
        *(story.told(each.form, each, each.call) for each in clashes(footprint, is_data=False)),
        *(story.told(each.form, each, 0) for each in calls_with_words(patches, footprint.words, seed)),
    ]
    bare = Program(member=f"{LIBRARY}start", lines=("document.readyState",), call=0)
    alone = [story.told(form, bare, 0) for form in (ORDINARY, STARTED_LATE, *story.with_a_stop)]
    return sorted({each.key: each for each in (*alone, *made)}.values(), key=lambda each: each.history)


def _forms_of_an_element(program: Program) -> tuple[str, ...]:
    return (STARTED_LATE, ORDINARY) if program.form == ORDINARY else (program.form,)


def _wrapping(patch: Patch, kind: str) -> Lines:
    """How another library wraps the member, if it can."""
    if not re.fullmatch(r"[\w.]+", patch.name):
        return ()
    path = re.sub(r"^(?=\w+$)", "window.", patch.name)
    wrapper = "(original) => function own(...args) { own.wasCalled = true; return original.apply(this, args); }"
    if kind == "method":
        return f"const otherLibrary = ({wrapper})({path})", f"{path} = otherLibrary"
    if kind == "setter" and patch.change == "replaced":
        holder, _, name = path.rpartition(".")
        return (
            f'const otherLibrary = ({wrapper})(Object.getOwnPropertyDescriptor({holder}, "{name}").set)',
            f'void Object.defineProperty({holder}, "{name}", {{ set: otherLibrary }})',
        )
    return ()


class _Story:
    def __init__(self, footprint: Footprint) -> None:
        self._start = (START, SETTLE) if any(each.is_late for each in footprint.members) else (START,)
        can_stop, can_start = ("stop" in footprint.exports), ("start" in footprint.exports)
        self.with_a_stop = ["stopped"] * can_stop + ["restarted"] * (can_stop and can_start)

    def told(self, form: str, program: Program, at: int, before: Lines = (), name: str = "") -> Program:
        """The form's main event comes at line `at`, after `before`. Any other form only gives the subject time."""
        first: Lines = self._start
        event: Lines = (SETTLE,)
        if form in (STARTED_LATE, TWICE_STARTED_LATE, WRAPPED_BEFORE):
            first, event = (), self._start
        elif form.startswith("stopped"):
            event = (STOP,)
        elif form == "restarted":
            event = (STOP, *self._start)
        lines = (*first, *program.lines[:at], *before, *event, *program.lines[at:])
        added = len(lines) - len(program.lines)
        moved = ((extra, added if extra[0] >= at else len(first)) for extra in program.extras)
        extras = tuple((start + by, end + by) for (start, end), by in moved)
        changes = {"form": name or form, "lines": lines, "call": program.call + added, "extras": extras}
        return program.model_copy(update=changes)

    def of_member(self, patch: Patch, seed: int) -> Iterator[Program]:
        target = target_of(patch)
        rules = {each: rule_for(each) for each in target.signatures if not each.is_handler}
        usable = [each for each, rule in rules.items() if not rule.never and (rule.most or 99) > SLOW_MEMBERS_MOST]
        if not usable:
            return
        forms = [(usable[-1], Form())] * 2
        for nth, program in enumerate(each_once(patch, target, forms, Random(f"{seed} {patch.name} history"))):
            at, again = program.call, [BINDING.sub(r"const \1Before = ", program.lines[program.call], count=1)]
            if nth and any("?hold" in line for line in program.lines):
                return  # A page has six connections, and these programs keep theirs until the history ends.
            # What ends its object's work, as sending a request does, cannot be done twice.
            can_repeat = not ("await" in rules[usable[-1]].last and "$this" in rules[usable[-1]].last)
            if can_repeat:
                yield self.told(TWICE_STARTED_LATE, program, at, again)
            yield self.told(STARTED_LATE, program, at)
            if nth == 0:  # It has the history of the elements' programs, and so shares their page.
                yield self.told(AMONG_ELEMENTS, program, 0)
            for form in self.with_a_stop:
                yield self.told(form, program, at, again if form == "restarted" and can_repeat else ())
            if nth == 0 and (wrapping := _wrapping(patch, usable[-1].kind)):
                yield from self._beside_a_wrapper(program, wrapping, again if can_repeat else ())

    def _beside_a_wrapper(self, program: Program, wrapping: Lines, again: Lines) -> Iterator[Program]:
        """A first call may make the subject patch anew, so the wrapper must hear the second."""
        before = (*program.lines[: program.call], *again, f"{WAS_HEARD} = false")
        lines = (*before, *program.lines[program.call :], WAS_HEARD)
        asking = program.model_copy(update={"lines": lines, "call": len(before), "extras": ()})
        for form in (WRAPPED_BEFORE, WRAPPED_AFTER, *["stopped-wrapped-after"] * bool(self.with_a_stop)):
            yield self.told(form, asking, 0, wrapping)

    def of_handler(self, path: str) -> Iterator[Program]:
        """What a handler returns tells the browser whether to go on, and the event shows that."""
        target, _, kind = path.partition(".on")
        options = ", { cancelable: true }" if _CANCELABLE.search(kind) else ""
        event = recipes().events.get(kind, f'new Event("{kind}"{options})')
        stops = "true" if kind == "error" else "false"
        lines = (
            f"const handler = function own() {{ own.wasCalled = true; return {stops}; }}",
            f"{path} = handler",
            "handler.wasCalled = false",
            f"({{ prevented: !{target}.dispatchEvent({event}), handled: handler.wasCalled }})",
        )
        for form in (WRAPPED_BEFORE, WRAPPED_AFTER, *self.with_a_stop):
            yield self.told(form, Program(member=path, lines=lines, call=3), 2)
