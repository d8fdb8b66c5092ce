"""Which answers of a real app's flow to make late, and how to find the fewest that matter. Pure."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from compatctl.definitions.step import INPUTS, Step
from compatctl.plan.latencies import draw
from compatctl.plan.network import Late, Schedule, Turn, is_a_press
from compatctl.records.trial import TrialRecord

MOST_STEPS_LATE = 2
MOST_CALLS_OF_A_TEST = 12

Ordered = TypeVar("Ordered")
Sent = TypeVar("Sent")


class Call(NamedTuple):
    turn: Turn
    step: int
    method: str
    address: str
    writes: bool
    came: float | None
    """For a late answer: the step at whose end it came, or half a step less if the user waited for it first."""

    @property
    def place(self) -> tuple[int, str, str]:
        """The same for the calls of each typed letter."""
        return self.step, self.method, self.address.partition("?")[0]


def calls_of(record: TrialRecord) -> list[Call]:
    listed: Any = record.measured.get("turns", {}).get("calls", [])
    return [Call(**each | {"turn": Turn(*each["turn"])}) for each in listed]


def steady_calls(records: Sequence[TrialRecord], login_steps: int) -> list[Call]:
    """Those after the sign-in that every clean run makes at the same step."""
    first, *others = map(calls_of, records)
    elsewhere = [{(each.turn, each.step) for each in own} for own in others]
    steady = (each for each in first if all((each.turn, each.step) in own for own in elsewhere))
    return [each for each in steady if each.step > login_steps or not login_steps]


def schedules_for(calls: Sequence[Call], steps: Sequence[Step], seeds: range) -> list[Schedule]:
    """First the ways in which each step's calls can race, and then some across steps, which the seeds draw."""
    found = [each for step in sorted({call.step for call in calls}) for each in _of_step(calls, steps, step)]
    if not steps:  # A suite's test has none that we know of.
        found = [_late([each], 0) for each in calls[:MOST_CALLS_OF_A_TEST]]
    for seed in seeds if calls[1:] else ():
        chosen = (each.turn for each in calls if draw((0, 1), seed, "late", each.turn))
        found.append(Schedule(late=tuple(Late(turn, draw((0, MOST_STEPS_LATE), seed, turn)) for turn in chosen)))
    return [each for each in dict.fromkeys(found) if each.late]


def _of_step(calls: Sequence[Call], steps: Sequence[Step], step: int) -> Iterator[Schedule]:
    own = [each for each in calls if each.step == step]
    later = [each for each in steps[step:] if each.action in INPUTS]
    yield _late(own[:-1], 0)
    if later:
        # The last alone, since it may be sent only once the others are answered.
        yield from (_late(own, 1), _late(own[-1:], 1))
    if later[1:] and later[0].type is not None:  # What was typed is sent by the step after.
        yield _late(own, 2)
    posts = [each for each in own if each.writes and each.method == "POST"]
    # A flow that sends the same write twice by itself means each press to count.
    is_meant_once = all(sum(other.turn.call == each.turn.call for other in calls) == 1 for each in posts)
    if 0 < step <= len(steps) and is_a_press(steps[step - 1]) and is_meant_once:
        yield replace(_late(posts, 0), pressed_again=(step,))


def _late(calls: Sequence[Call], steps: int) -> Schedule:
    return Schedule(late=tuple(Late(each.turn, steps) for each in calls))


def shrunk(
    schedule: Schedule, shows: Callable[[Schedule], Generator[Ordered, Sent, bool]]
) -> Generator[Ordered, Sent, Schedule]:
    """Until no delay can be left out or shortened. Large parts go first, since one delay is often enough."""
    late, size = list(schedule.late), len(schedule.late)
    while size > 1:
        size, at = (size + 1) // 2, 0
        while at < len(late):
            rest = late[:at] + late[at + size :]
            if rest and (yield from shows(replace(schedule, late=tuple(rest)))):
                late = rest
            else:
                at += size
    for at in range(len(late)):
        while late[at].steps:
            sooner = [*late[:at], late[at]._replace(steps=late[at].steps - 1), *late[at + 1 :]]
            if not (yield from shows(replace(schedule, late=tuple(sooner)))):
                break
            late = sooner
    return replace(schedule, late=tuple(late))
