"""Flags that several commands share."""

import inspect
import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from compatctl.errors import UsageError, require_known

if TYPE_CHECKING:
    from compatctl.builders.builder import Builder
    from compatctl.matrix.matrix_file import Preset
    from compatctl.records.plan import Selection, Shard
    from compatctl.run.planning import Definitions, Sources

RUNTIME_SUBJECT = "genclass"
RUNTIME_PACKAGE = "@genclass/runtime"
MOST_SHARDS = 10_000

CLOCK_SAMPLE_VARIABLE = "COMPATCTL_CLOCK_SAMPLE"


def flag(panel: str, metavar: str | None, text: str, *names: str, **settings: Any) -> Any:
    return Option(*names, metavar=metavar, help=text, rich_help_panel=panel, show_default=False, **settings)


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the flags of each dataclass among its parameters."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: p.annotation for name, p in parameters.items() if is_dataclass(p.annotation)}
    flat = [
        each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in parameters.items()
        for each in (inspect.signature(groups[name]).parameters.values() if name in groups else [parameter])
    ]

    @wraps(command)
    def gathered(**given: Any) -> None:
        made = {name: kind(**{f.name: given.pop(f.name) for f in fields(kind)}) for name, kind in groups.items()}
        command(**given, **made)

    gathered.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gathered


@dataclass(frozen=True)
class SubjectFlags:
    subject: Annotated[str | None, flag("Subject", "NAME|FILE", "The library under test. Default: standin.")] = None
    package: Annotated[
        list[str] | None, flag("Subject", "NAME=SPEC", "Replace a package by a version, tag, tarball or folder.")
    ] = None
    runtime: Annotated[
        str | None, flag("Subject", "SPEC", "Test this GenClass: a version, tag, tarball or folder.")
    ] = None
    model: Annotated[Path | None, flag("Subject", "DIR", "The model's folder. Also COMPAT_MODEL_DIR.")] = None
    matrix: Annotated[Path | None, flag("Subject", "FILE", "Your matrix.yaml. Default: the one in this folder.")] = None
    known: Annotated[Path | None, flag("Subject", "FILE", "Differences that are shown but do not fail.")] = None

    def sources(self) -> "Sources":
        from compatctl.run.planning import Sources

        packages = (*(self.package or ()), *([f"{RUNTIME_PACKAGE}={self.runtime}"] if self.runtime else ()))
        subject = self.subject or (RUNTIME_SUBJECT if self.runtime else None)
        return Sources(subject, packages, self.model, self.matrix, self.known)


@dataclass(frozen=True)
class SelectionFlags:
    preset: Annotated[str | None, flag("Selection", "NAME", "smoke, pr, reference, full (default) or yours.")] = None
    apps: Annotated[list[str] | None, flag("Selection", "A,B", "Only these apps.")] = None
    layers: Annotated[list[str] | None, flag("Selection", "A,B", "Only these layers.")] = None
    scenarios: Annotated[list[str] | None, flag("Selection", "A,B", "Only these scenarios.")] = None
    modes: Annotated[list[str] | None, flag("Selection", "A,B", "Only these modes. The controls always run.")] = None
    seeds: Annotated[int | None, flag("Selection", "N", "How many seeds.", min=1, max=10_000)] = None
    seed_start: Annotated[int | None, flag("Selection", "N", "The first seed. Default: 1.", min=0, max=2**52)] = None
    axis: Annotated[list[str] | None, flag("Selection", "NAME[=A,B]", "Also run under an axis's values.")] = None
    boot_only: Annotated[bool, flag("Selection", None, "Only the boot checks.", "--boot-only")] = False
    clock: Annotated[str | None, flag("Selection", "virtual|real", "Default: the subject's, else virtual.")] = None
    browser: Annotated[str | None, flag("Selection", "NAME", "chromium (the default), firefox or webkit.")] = None
    trial_timeout: Annotated[
        float | None, flag("Selection", "SECONDS", "When a trial counts as hung. Default: 60.", min=1, max=3600)
    ] = None

    @property
    def are_given(self) -> bool:
        return self != SelectionFlags()

    def select(self, definitions: "Definitions") -> "Selection":
        from compatctl.matrix.selection import DEFAULT_PRESET, select

        subject = definitions.subject.definition
        sample = (os.environ.get(CLOCK_SAMPLE_VARIABLE) or "on").lower()
        require_known(sample, ("on", "off"), "value", CLOCK_SAMPLE_VARIABLE)
        chosen = select(definitions.catalog, subject, self.preset or DEFAULT_PRESET, self._overrides(), self.boot_only)
        return chosen.model_copy(update={"clock_sample": sample == "on"})

    def _overrides(self) -> "Preset":
        from compatctl.matrix.matrix_file import Preset

        if self.clock is not None:
            require_known(self.clock, ("virtual", "real"), "clock", "--clock")
        if self.browser is not None:
            require_known(self.browser, ("chromium", "firefox", "webkit"), "browser", "--browser")
        if self.trial_timeout is not None and math.isnan(self.trial_timeout):
            raise UsageError("--trial-timeout: give a number of seconds.")
        axes: dict[str, Any] = {}
        for name, _, values in (item.partition("=") for item in self.axis or ()):
            axes[name] = "all" if not values or axes.get(name) == "all" else (*axes.get(name, ()), *_split([values]))
        values_by_key: dict[str, Any] = {
            key: _split(given) for key in ("apps", "layers", "scenarios", "modes") if (given := getattr(self, key))
        }
        values_by_key |= {"axes": axes or None, "clock": self.clock, "browser": self.browser}
        # Not validated here: an unknown name gets a better message from the selection.
        return Preset.model_construct(
            seeds=self.seeds, seed_start=self.seed_start, trial_timeout_s=self.trial_timeout, **values_by_key
        )


@dataclass(frozen=True)
class BuildFlags:
    builder: Annotated[
        str,
        flag("Builds", "auto|local|container", "Default: auto, containers if possible.", envvar="COMPATCTL_BUILDER"),
    ] = "auto"
    image: Annotated[str | None, flag("Builds", "NAME", "The image to build in.")] = None
    verbose: Annotated[bool, flag("Builds", None, "Stream the builds' logs.", "--verbose", "-v")] = False

    def open(self, say: Callable[[str], None]) -> "Builder":
        from compatctl.builders.choose import open_builder

        kinds: dict[str, Literal["auto", "local", "container"]] = {
            "auto": "auto",
            "local": "local",
            "container": "container",
        }
        require_known(self.builder, kinds, "builder", "--builder")
        return open_builder(kinds[self.builder], self.image, say)


Workers = Annotated[int | None, flag("Running", "N", "Processes. Default: by cores and memory.", min=1, max=1024)]
Out = Annotated[Path | None, flag("Running", "DIR", "The folder to write. Default: a new one under results/.")]


def parse_shard(text: str | None) -> "Shard | None":
    from compatctl.records.plan import Shard

    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,5})/([0-9]{1,5})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]) <= MOST_SHARDS:
        raise UsageError(f"--shard {text}: write I/N with I from 1 to N, such as 2/4.")
    return Shard(index=int(match[1]), count=int(match[2]))


def _split(lists: list[str]) -> tuple[str, ...]:
    return tuple(name.strip() for names in lists for name in names.split(",") if name.strip())
