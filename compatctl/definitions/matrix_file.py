"""matrix.yaml: what to run."""

from typing import Annotated, Literal

from pydantic import Field

from compatctl.definitions.axes import Overlay
from compatctl.definitions.base import NOT_A_BOOLEAN, Definition, Name
from compatctl.values import BrowserName, ClockName, Impact

MOST_SEEDS = 10_000

All = Literal["all"]
Names = All | tuple[Name, ...]


class Preset(Definition):
    """A selection. Keys left out keep the value they had."""

    apps: All | tuple[Name, ...] | dict[Name, Names | None] | None = None
    """A list of apps, or apps with their layers."""
    layers: Names | None = None
    """Only the layers of these names, in any selected app."""
    scenarios: Names | None = None
    """Each runs on the layers that it applies to."""
    modes: Names | None = None
    """The subject's modes. The two controls always run."""
    boot_apps: Names | None = None
    """Apps to boot-check, beside those that have cells."""
    seeds: Annotated[int, Field(ge=1, le=MOST_SEEDS), NOT_A_BOOLEAN] | None = None
    """How many latency schedules. By default 10."""
    seed_start: Annotated[int, Field(ge=0, lt=2**53), NOT_A_BOOLEAN] | None = None
    """The first seed. By default 1."""
    axes: dict[Name, Names | dict[Name, Overlay]] | None = None
    """Overlays by name, or the names of a ready-made axis's values."""
    clock: ClockName | None = None
    """By default the subject's, else `virtual`, which only Chromium has."""
    browser: BrowserName | None = None
    """By default `chromium`."""
    trial_timeout_s: Annotated[float, Field(gt=0, le=3600)] | None = None
    """When a trial counts as hung. By default 60."""


class MatrixFile(Preset):
    """What compatctl runs. Apps, layers, scenarios and subjects in folders beside it add to the built-in ones."""

    subject: str | None = None
    """A subject's name, or a subject file relative to this one."""
    known: str | None = None
    """A known-differences file, relative to this one."""
    fail_on: Impact | None = None
    """The least impact that fails a run."""
    presets: dict[Name, Preset] = {}
    """Named selections. One replaces a built-in preset of its name."""
