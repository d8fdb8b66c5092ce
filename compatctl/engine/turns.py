"""What a task has asked for and waits on. Its orders may run in several tabs, and their records are taken in order."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from compatctl.masking.run import Masking
from compatctl.plan.spec import Order
from compatctl.records.trial import TrialRecord

Result = TypeVar("Result")
Task = Generator[Sequence[Order], list[TrialRecord], Result]
"""Yields orders, and is sent their records. They run one after the other in one tab, unless they may run apart."""


def side_by_side(tasks: Sequence[Task[Result]]) -> Task[list[Result]]:
    """One task that asks at each turn for what all of those ask for."""
    results: dict[int, Result] = {}
    answers: dict[int, list[TrialRecord] | None] = dict.fromkeys(range(len(tasks)))
    while answers:
        asked: dict[int, Sequence[Order]] = {}
        for at, answer in answers.items():
            try:
                asked[at] = next(tasks[at]) if answer is None else tasks[at].send(answer)
            except StopIteration as done:
                results[at] = done.value
        records = iter((yield [order for orders in asked.values() for order in orders]) if asked else ())
        answers = {at: list(islice(records, len(orders))) for at, orders in asked.items()}
    return [results[at] for at in range(len(tasks))]


@dataclass(eq=False)
class Turn:
    task: Task[None]
    orders: Sequence[Order]
    records: list[TrialRecord] = field(default_factory=list)
    _early: dict[int, TrialRecord] = field(default_factory=dict)

    @property
    def is_over(self) -> bool:
        return len(self.records) == len(self.orders)

    def shares(self) -> list[list[int]]:
        """The places of the orders for each tab."""
        places = list(range(len(self.orders)))
        return [[place] for place in places] if all(each.may_run_apart for each in self.orders) else [places]

    def take(self, place: int, raw: TrialRecord, masking: Masking) -> Iterator[TrialRecord]:
        """Gives the records that are due. A subject's is masked by what its controls showed, so it waits for them."""
        self._early[place] = raw
        while record := self._early.pop(len(self.records), None):
            order = self.orders[len(self.records)]
            if not order.is_raw:
                record = masking.masked(
                    record,
                    order.spec.backend.scenario,
                    is_control=order.spec.name.is_control,
                    is_private=order.spec.is_private,
                    keeps_originals=order.spec.keeps_originals,
                )
            self.records.append(record)
            yield record
