"""What a command or a caller asked for. Each field is the flag of that name."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from compatctl.definitions.axes import BESIDE_AXIS, beside_axis
from compatctl.definitions.catalog import Catalog
from compatctl.definitions.matrix_file import MOST_SEEDS, Preset
from compatctl.definitions.subject import Subject
from compatctl.errors import UsageError, first_problem, require_known
from compatctl.plan.plan import Selection
from compatctl.plan.selection import DEFAULT_PRESET, select
from compatctl.records.plan import Sources
from compatctl.values import BrowserName, ClockName, Impact, ModelHost

BOOT_CHECKS_VARIABLE = "COMPATCTL_BOOT_CHECKS"
CLOCK_SAMPLE_VARIABLE = "COMPATCTL_CLOCK_SAMPLE"
TRACING_VARIABLE = "COMPATCTL_TRACE_CAUSES"
STORE_VARIABLE = "COMPATCTL_STORE_CONTROLS"
MOST_SHARDS = 10_000

Model = TypeVar("Model", bound=BaseModel)


def _listed(given: object) -> object:
    if isinstance(given, list | tuple):
        return [str(each) if isinstance(each, Path) else each for each in given]
    return [str(given)] if isinstance(given, str | Path) else given


def split_names(lists: Iterable[str]) -> tuple[str, ...]:
    return tuple(name.strip() for names in lists for name in names.split(",") if name.strip())


Repeated = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Names = Annotated[Repeated, AfterValidator(split_names)]


def validated(model: type[Model], flags: Mapping[str, object]) -> Model:
    try:
        return model.model_validate({name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        place, _, cause = first_problem(error).partition(": ")
        raise UsageError(f"--{place.partition('.')[0].replace('_', '-')}: {cause}. Correct the value.") from None


class Choice(BaseModel, frozen=True, extra="forbid", defer_build=True):
    """What to run."""

    preset: str | None = None
    apps: Names | None = None
    layers: Names | None = None
    scenarios: Names | None = None
    modes: Names | None = None
    seeds: Annotated[int, Field(ge=1, le=MOST_SEEDS)] | None = None
    seed_start: Annotated[int, Field(ge=0, le=2**52)] | None = None
    axis: Repeated | None = None
    boot_only: bool = False
    clock: str | None = None
    browser: str | None = None
    model_host: ModelHost | None = None
    trial_timeout: Annotated[float, Field(ge=1, le=3600)] | None = None


class Options(Choice, frozen=True):
    subject: str | Path | None = None
    package: Repeated = ()
    model: Path | None = None
    matrix: Path | None = None
    known: Path | None = None
    beside: Repeated = ()
    against: str | Path | None = None
    fail_on: Impact | None = None
    builder: str = Field(default_factory=lambda: os.environ.get("COMPATCTL_BUILDER") or "auto")
    image: str | None = Field(default_factory=lambda: os.environ.get("COMPATCTL_IMAGE") or None)
    verbose: bool = False
    workers: Annotated[int, Field(ge=1, le=1024)] | None = None
    cluster: str | None = None
    out: Path | None = None
    plan: Path | None = None
    shard: str | None = None
    resume: bool = False
    retry_inconclusive: bool = False
    fail_fast: bool = False
    fresh_controls: bool = False
    reset: str | None = None
    time_limit: Annotated[float, Field(ge=1, le=30 * 86_400)] | None = None
    crawl_time: Annotated[float, Field(ge=1, le=86_400)] | None = None

    @staticmethod
    def of(flags: Mapping[str, object]) -> "Options":
        for name in flags:
            require_known(name, Options.model_fields, "option", "compatctl")
        return validated(Options, flags)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    @property
    def sources(self) -> Sources:
        subject = None if self.subject is None else str(self.subject)
        return Sources.model_validate(self.model_dump(include=set(Sources.model_fields)) | {"subject": subject})

    @property
    def traces_causes(self) -> bool:
        return _is_on(TRACING_VARIABLE)

    @property
    def runs_boot_checks(self) -> bool:
        return _is_on(BOOT_CHECKS_VARIABLE)

    @property
    def keeps_controls(self) -> bool:
        return _is_on(STORE_VARIABLE)

    @property
    def selects(self) -> bool:
        return any(getattr(self, name) != field.default for name, field in Choice.model_fields.items())

    @property
    def slice(self) -> tuple[int, int] | None:
        if self.shard is None:
            return None
        match = re.fullmatch(r"([0-9]{1,5})/([0-9]{1,5})", self.shard)
        if not match or not 1 <= int(match[1]) <= int(match[2]) <= MOST_SHARDS:
            raise UsageError(f"--shard {self.shard}: write I/N with I from 1 to N, such as 2/4.")
        return int(match[1]), int(match[2])

    def select(self, catalog: Catalog, subject: Subject) -> Selection:
        for name, kind in (("clock", ClockName), ("browser", BrowserName)):
            if (value := getattr(self, name)) is not None:
                require_known(value, get_args(kind), name, f"--{name}")
        axes: dict[str, Any] = {}
        for name, _, values in (item.partition("=") for item in self.axis or ()):
            axes[name] = (
                "all" if not values or axes.get(name) == "all" else (*axes.get(name, ()), *split_names((values,)))
            )
        if self.beside:
            orders = beside_axis(catalog.subject(each, "--beside").definition.name for each in self.beside)
            subject = subject.model_copy(update={"axes": subject.axes | {BESIDE_AXIS: orders}})
            axes.setdefault(BESIDE_AXIS, "all")
        given = {name: getattr(self, name) for name in Preset.model_fields if name in Choice.model_fields}
        # Not validated here: an unknown name gets a better message from the selection.
        flags = Preset.model_construct(**given, axes=axes or None, trial_timeout_s=self.trial_timeout)
        chosen = select(catalog, subject, self.preset or DEFAULT_PRESET, flags, self.boot_only)
        if not self.runs_boot_checks and chosen.rows:
            chosen = chosen.model_copy(update={"boot_rows": (), "covers_reference": False})
        return chosen.model_copy(
            update={"clock_sample": _is_on(CLOCK_SAMPLE_VARIABLE), "model_host": self.model_host or "page"}
        )


def _is_on(variable: str) -> bool:
    value = (os.environ.get(variable) or "on").lower()
    require_known(value, ("on", "off"), "value", variable)
    return value == "on"
