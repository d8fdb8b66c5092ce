"""Axes: named overlays on the subject's config or on the page's conditions."""

from collections.abc import Iterable

from pydantic import Field

from compatctl.definitions.base import Definition, Milliseconds, merged
from compatctl.values import NETWORKS, BrowserName, JsonObject, Network


class Conditions(Definition):
    cold_start: bool = False
    """Steps begin before the subject is ready."""
    hidden: bool = False
    """The tab is in the background."""
    cpu_slowdown: float = Field(default=1, ge=1, le=20)
    """How many times slower, up to 20."""
    slow_bodies_ms: Milliseconds = 0
    """An answer's body ends this long after its headers."""
    network: Network | None = None
    """A bad network, drawn from the seed and the same for every side."""

    @property
    def need_real_clock(self) -> bool:
        # Work takes no virtual time, so a slow start or a slow CPU would change nothing there.
        return self.cold_start or self.cpu_slowdown > 1


class Beside(Definition):
    subject: str
    """The name of one that --beside gave."""
    loads_first: bool
    """Before the subject."""


class Overlay(Definition):
    config: JsonObject = {}
    """Merged over the subject's config."""
    conditions: Conditions = Conditions()
    """The controls run under them too. One that did not hold is reported as not measured."""
    browser: BrowserName | None = None
    """Another browser, on the real clock."""
    beside: Beside | None = None
    """Another library, which the controls load too."""

    @property
    def changes_the_page(self) -> bool:
        """Whether the controls must run under it too."""
        return self.conditions != Conditions() or self.browser is not None or self.beside is not None

    def with_overlay(self, other: "Overlay") -> "Overlay":
        return Overlay(
            config=merged(self.config, other.config),
            conditions=self.conditions.model_copy(update=other.conditions.model_dump(exclude_defaults=True)),
            browser=other.browser or self.browser,
            beside=other.beside or self.beside,
        )


Axes = dict[str, dict[str, Overlay]]

BESIDE_AXIS = "beside"
IN_PAGE_MODEL = ("model-host", "page")
"""Marks the trials of a run with a shared model that load their own."""
RESERVED_AXES = ("boot", "clock", IN_PAGE_MODEL[0])
READY_MADE_AXES: Axes = {
    "page": {
        "cold-start": Overlay(conditions=Conditions(cold_start=True)),
        "hidden": Overlay(conditions=Conditions(hidden=True)),
        "cpu-4x": Overlay(conditions=Conditions(cpu_slowdown=4)),
        "slow-bodies": Overlay(conditions=Conditions(slow_bodies_ms=200)),
    },
    "network": {name: Overlay(conditions=Conditions(network=name)) for name in NETWORKS},
    "browser": {"firefox": Overlay(browser="firefox"), "webkit": Overlay(browser="webkit")},
}


def beside_axis(names: Iterable[str]) -> dict[str, Overlay]:
    return {
        f"{name}-{order}": Overlay(beside=Beside(subject=name, loads_first=order == "first"))
        for name in names
        for order in ("first", "last")
    }
