"""What an exploration found, and what may be said of it. Pure."""

from collections.abc import Iterator, Sequence

from tabulate import tabulate

from compatctl.errors import Exit
from compatctl.explore.witnesses import KINDS, Kind
from compatctl.records.base import Stored, StoredFile
from compatctl.records.provenance import SubjectInfo


class TriedOrder(Stored):
    seed: int
    unjudged: str | None = None
    """Why this order shows nothing."""
    reordered: bool = False
    witnesses: dict[Kind, str] = {}
    ended_differently: bool = False
    """From the same trial with its answers in order."""
    answers: tuple[str, ...] = ()


class ExploredCell(Stored):
    id: str
    routes: tuple[str, ...]
    unjudged: str | None = None
    """Why no order was tried."""
    orders: tuple[TriedOrder, ...] = ()

    @property
    def judged(self) -> list[TriedOrder]:
        return [order for order in self.orders if not order.unjudged]

    @property
    def reordered(self) -> int:
        return sum(order.reordered for order in self.judged)

    @property
    def has_sign(self) -> bool:
        return any(order.witnesses or order.ended_differently for order in self.judged)

    @property
    def is_clear(self) -> bool:
        return not self.has_sign and self.reordered > 0 and len(self.judged) == len(self.orders)


class Exploration(StoredFile):
    subject: SubjectInfo | None
    delay_ms: tuple[int, int]
    reorder: bool
    cells: tuple[ExploredCell, ...]

    @property
    def exit(self) -> Exit:
        if any(cell.has_sign for cell in self.cells):
            return Exit.FAILED
        return Exit.PASSED if all(cell.is_clear for cell in self.cells) else Exit.INCONCLUSIVE


def describe(exploration: Exploration) -> str:
    rows = [(cell.id, *_counts(cell.judged)) for cell in exploration.cells]
    lines = [tabulate(rows, ("cell", "reordered", *KINDS, "ended differently")), ""]
    lines += [f"{cell.id}: {line}" for cell in exploration.cells for line in _conclusions(cell, exploration.reorder)]
    if exploration.subject and exploration.subject.caveat:
        lines.append(exploration.subject.caveat)
    return "\n".join(lines)


def _counts(orders: Sequence[TriedOrder]) -> list[str]:
    counts = [
        sum(order.reordered for order in orders),
        *(sum(kind in order.witnesses for order in orders) for kind in KINDS),
        sum(order.ended_differently for order in orders),
    ]
    return [f"{count} of {len(orders)}" if orders else "not measured" for count in counts]


def _conclusions(cell: ExploredCell, reorder: bool) -> Iterator[str]:
    if cell.unjudged:
        yield f"not explored: {cell.unjudged}."
        return
    for kind in KINDS:
        if order := next((order for order in cell.judged if kind in order.witnesses), None):
            yield f"{kind}, as on seed {order.seed}: {order.witnesses[kind]}."
    if odd := [o.seed for o in cell.judged if o.ended_differently and "overwrote-newer" not in o.witnesses]:
        yield f"the ending depends on the answers' timing, with no overwrite to show for it, as on seed {odd[0]}."
    if unjudged := [order for order in cell.orders if order.unjudged]:
        first = unjudged[0]
        yield f"{len(unjudged)} of {len(cell.orders)} orders show nothing; seed {first.seed}: {first.unjudged}."
    if cell.is_clear:
        yield f"no race in the {cell.reordered} orders that were reordered."
    elif cell.judged and not cell.reordered:
        cause = (
            "No two calls on the same data were open at once; try a wider --delay"
            if reorder
            else "Leave out --no-reorder"
        )
        yield f"reordering never happened, so nothing is known of races between answers. {cause}."
