"""Runs the trials that a group's judge asks for."""

from collections.abc import Callable, Sequence

from compatctl.engine.scheduler import Task
from compatctl.judge.attempts import ATTEMPTS, PHOTOGRAPHED
from compatctl.judge.group import GroupJudge
from compatctl.plan.spec import Order, TrialSpec


def attempts(
    judge: GroupJudge, group: str, *, closely: bool = False, enough: Callable[[GroupJudge], bool] = lambda _: False
) -> Task[None]:
    while (wanted := judge.next_trials())[1] and not enough(judge):
        yield from one_attempt(judge, group, *wanted, closely=closely)


def one_attempt(
    judge: GroupJudge, group: str, attempt: int, specs: Sequence[TrialSpec], *, closely: bool = False
) -> Task[None]:
    fresh, photograph = closely or 1 < attempt <= ATTEMPTS, closely or attempt == PHOTOGRAPHED
    orders = [Order(spec=spec, group=group, attempt=attempt, fresh=fresh, photograph=photograph) for spec in specs]
    for record in (yield orders) if orders else ():
        judge.add(record)
