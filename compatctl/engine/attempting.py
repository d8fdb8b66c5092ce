"""Runs the trials that a group's judge asks for."""

from collections.abc import Callable, Sequence

from compatctl.definitions.subject import CONTROL_REPEAT
from compatctl.engine.turns import Task
from compatctl.judge.attempts import ATTEMPTS, PHOTOGRAPHED
from compatctl.judge.group import GroupJudge
from compatctl.plan.spec import Order, TrialSpec
from compatctl.values import JsonObject

REAL_LONGER_WAIT_MS = 260
VIRTUAL_LONGER_WAITS_MS = (30, 14, 23, 32, 16, 25, 34, 18, 27, 36, 20, 29, 13)


def attempts(
    judge: GroupJudge,
    group: str,
    *,
    closely: bool = False,
    enough: Callable[[GroupJudge], bool] = lambda _: False,
    on_attempt: Callable[[int], None] = lambda _: None,
    after_attempt: Callable[[GroupJudge], None] = lambda _: None,
) -> Task[None]:
    while (wanted := judge.next_trials())[1] and not enough(judge):
        on_attempt(len(wanted[1]) if wanted[0] > 0 else 0)
        yield from one_attempt(judge, group, *wanted, closely=closely)
        after_attempt(judge)


def one_attempt(
    judge: GroupJudge, group: str, attempt: int, specs: Sequence[TrialSpec], *, closely: bool = False
) -> Task[None]:
    fresh, photograph = closely or 1 < attempt <= ATTEMPTS, closely or attempt == PHOTOGRAPHED
    orders = [
        Order(
            spec=spec.but(waits_longer_ms=_longer_wait_ms(spec, attempt)),
            group=group,
            attempt=attempt,
            fresh=fresh,
            may_run_apart=not closely and _gains_by_running_apart(spec, attempt),
            # The second control's pictures show a real app's flow in the report.
            photograph=photograph or (_is_plain_flow(spec) and attempt == 1 and spec.name.mode == CONTROL_REPEAT),
            instruments=_more(spec, attempt),
        )
        for spec in specs
    ]
    for record in (yield orders) if orders else ():
        judge.add(record)


def _gains_by_running_apart(spec: TrialSpec, attempt: int) -> bool:
    """Checks and programs mostly wait. So do the few real-clock samples, which run last, as re-runs often do.

    Other first attempts are many and short, and share a tab's cache. Each worker would start an app's server anew.
    A recording needs no server, and its trials are long and share no cache.
    """
    if spec.site:
        return spec.site.replays_a_flow
    if spec.backend.scenario.runs_code:
        return True
    return spec.app.start is None and (spec.name.on_real_clock or (attempt > 1 and spec.clock == "virtual"))


def _longer_wait_ms(spec: TrialSpec, attempt: int) -> int:
    """A timer that is due just as a step is read or taken can fall on one side of that only with the subject.

    Re-runs therefore go more slowly, on both sides. A harm shows at any pace, and such a tie at one. The virtual clock
    repeats a tie exactly, so there each attempt has a pace of its own, which still reads a step within 500 ms.
    """
    if not spec.site or attempt == 1:
        return 0
    if spec.clock == "virtual":
        return VIRTUAL_LONGER_WAITS_MS[(attempt - 2) % len(VIRTUAL_LONGER_WAITS_MS)]
    return 0 if attempt % 3 == 1 else REAL_LONGER_WAIT_MS


def _is_plain_flow(spec: TrialSpec) -> bool:
    return spec.site is not None and not spec.conditions.network


def _more(spec: TrialSpec, attempt: int) -> dict[str, JsonObject]:
    is_counted = _is_plain_flow(spec) or spec.backend.scenario.runs_code
    return {"coverage": {}} if is_counted and spec.subject and attempt == 1 else {}
