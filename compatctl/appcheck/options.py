"""The flags that only `check` has, as the settings of an app."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from compatctl.definitions.app import App, Layer
from compatctl.definitions.catalog import ONLY_LAYER, AppSource, LayerSource
from compatctl.definitions.check import CheckSettings
from compatctl.definitions.sources import YAML_SUFFIXES
from compatctl.definitions.yaml_file import read_definition
from compatctl.engine.options import Options
from compatctl.engine.planning import relative
from compatctl.errors import UsageError, first_problem, require_known
from compatctl.masking.commands import masked_address, masked_command
from compatctl.masking.scenario import Numbering
from compatctl.plan.target import CHECKED_APP
from compatctl.sites.target import is_an_address, near

SHARED_FLAGS = (
    *("subject", "package", "runtime", "model", "matrix", "known", "beside", "against", "fail_on", "modes", "clock"),
    *("browser", "trial_timeout", "builder", "image", "verbose", "workers", "out", "fail_fast", "seeds", "axis"),
    *("time_limit", "crawl_time", "shard", "resume", "retry_inconclusive", "cluster", "fresh_controls"),
)
_REPEATED_AS_GIVEN = (
    *("against", "modes", "clock", "browser", "trial_timeout", "seeds", "axis", "time_limit", "crawl_time"),
)
_PATHS = ("base", "har", "login", "flow", "playwright", "keep")
_OF_THE_MATRIX = ("preset", "apps", "layers", "scenarios", "boot_only")
_ONLY_IN_A_FILE = ("install", "fill")


def split_flags(flags: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that describe the app, and those that it shares with `run`."""
    own_names = [name for name in CheckSettings.model_fields if name not in _ONLY_IN_A_FILE]
    for name in flags:
        require_known(name, [*own_names, *SHARED_FLAGS, "seed"], "option", "compatctl check")
    given = {name: _plain(value) for name, value in flags.items() if value not in (None, False, [], ())}
    shared = {name: flags[name] for name in SHARED_FLAGS if name in flags} | {"seed_start": flags.get("seed")}
    return {name: given[name] for name in own_names if name in given}, shared


def take_app_flags(flags: dict[str, Any], target: str | None) -> dict[str, Any]:
    """For a command whose TARGET may be left out: removes the flags that describe the app, and gives those."""
    own, _ = split_flags(
        {name: flags.pop(name) for name in CheckSettings.model_fields if name in flags} | {"target": target}
    )
    if own and not target:
        raise UsageError(f"--{next(iter(own)).replace('_', '-')} is for a TARGET. Give the app's address or folder.")
    if target and (chosen := next((name for name in _OF_THE_MATRIX if flags.get(name)), None)):
        raise UsageError(f"--{chosen.replace('_', '-')} chooses from the matrix. Leave out either that or TARGET.")
    return own


def _plain(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def checked_app(own: Mapping[str, Any]) -> AppSource:
    """TARGET may be an app.yaml, whose settings the flags add to."""
    file, keys, title, folder = Path(own["target"]).expanduser(), dict(own), "", Path()
    if file.suffix.lower() in YAML_SUFFIXES and "://" not in own["target"]:
        if not (app := read_definition(file, App)).check:
            raise UsageError(f"{file}: it has no `check`. Add one with the app's `target`, or use `compatctl run`.")
        title, folder = app.title, file.resolve().parent
        flags = {name: _absolute(value) if name in _PATHS else value for name, value in own.items() if name != "target"}
        keys = app.check.model_dump(exclude_unset=True) | flags
    try:
        check = CheckSettings.model_validate(keys)
    except ValidationError as error:
        place, _, cause = first_problem(error).partition(": ")
        flag = f"--{place.partition('.')[0].replace('_', '-')}: " if error.errors()[0]["loc"] else f"{place}"
        raise UsageError(f"{flag}{cause}.") from None
    layers = {ONLY_LAYER: LayerSource(Layer(primary=True), None)}
    return AppSource(CHECKED_APP, App.model_validate({"title": title, "check": check}), folder, layers, is_own=True)


def _absolute(given: Any) -> Any:
    if isinstance(given, list):
        return [_absolute(each) for each in given]
    return given if is_an_address(given, Path()) else str(Path(given).expanduser().resolve())


def command_of(own: Mapping[str, Any], shared: Options) -> tuple[str, ...]:
    """The arguments that repeat the check, without their secrets."""
    masker = Numbering("command")

    def shown(name: str, value: object) -> str:
        if name in ("start", "reset"):
            return masked_command(str(value), masker)
        is_address = name in ("target", "base", "origin") and is_an_address(str(value), Path())
        return masked_address(str(value), masker) if is_address else near(str(value))

    given = {**own, **shared.model_dump(include={*_REPEATED_AS_GIVEN}, exclude_none=True), "seed": shared.seed_start}
    words = [shown("target", given.pop("target")), *relative(shared.sources).flags]
    for name, value in given.items():
        flag = f"--{name.replace('_', '-')}"
        for each in value if isinstance(value, list | tuple) else [] if value is None else [value]:
            words += [flag] if each is True else [flag, shown(name, each)]
    return tuple(words)
