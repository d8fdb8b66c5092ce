"""A measurement's part of a report, as it is stored. Every string is shown as text."""

from typing import Literal, Self

from pydantic import FiniteFloat, model_validator

from compatctl.records.base import Stored


class SectionTable(Stored):
    title: str = ""
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"every row needs {len(self.columns)} cells, one for each column")
        return self

    @property
    def added(self) -> dict[str, str]:
        """What the subject adds, by row, in a table that tells it."""
        return {row[0]: row[self.columns.index("added")] for row in self.rows} if "added" in self.columns else {}


class PlotRow(Stored):
    label: str
    estimate: FiniteFloat
    low: FiniteFloat
    high: FiniteFloat
    noise: tuple[FiniteFloat, FiniteFloat] | None = None
    """The band, low and high, in which control differs from control."""


class IntervalPlot(Stored):
    """Estimates with their intervals, all on one axis that includes zero."""

    title: str
    unit: str = ""
    rows: tuple[PlotRow, ...]


class Section(Stored):
    title: str
    verdict: Literal["pass", "fail", "inconclusive", "not-measured"] | None = None
    """None for figures that nothing is judged by."""
    lead: str
    """The answer, in a sentence."""
    tables: tuple[SectionTable, ...] = ()
    notes: tuple[str, ...] = ()
    plot: IntervalPlot | None = None

    @property
    def has_gaps(self) -> bool:
        """Whether something that was to be measured could not be."""
        return self.verdict == "inconclusive" or any(note.startswith("Not measured,") for note in self.notes)
