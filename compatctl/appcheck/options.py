"""The flags that only `check` has, and the target that they name."""

import os
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from yarl import URL

from compatctl.definitions.selectors import check_selector
from compatctl.engine.options import Options, Repeated, validated
from compatctl.engine.planning import relative
from compatctl.engine.site_files import folder_hash
from compatctl.errors import UsageError, require_known
from compatctl.masking.masker import Masker
from compatctl.plan.target import Side, Target

SHARED_FLAGS = (
    *("subject", "package", "runtime", "model", "matrix", "known", "against", "fail_on", "modes", "clock", "browser"),
    *("trial_timeout", "builder", "image", "verbose", "workers", "out", "fail_fast", "reset"),
)
_REPEATED_AS_GIVEN = ("against", "modes", "clock", "browser", "trial_timeout", "reset")
_BARE_HOST = re.compile(r"localhost(:\d+)?(/.*)?|[\w.-]+:\d+(/.*)?")


class CheckOptions(BaseModel, frozen=True, extra="forbid", defer_build=True):
    target: str | Path
    base: str | Path | None = None
    start: str | None = None
    origin: Repeated = ()
    har: Path | None = None
    flow: Repeated = ()
    playwright: Path | None = None
    mask: Repeated = ()
    allow_writes: bool = False
    seed: int = 1

    @staticmethod
    def split(flags: Mapping[str, Any]) -> tuple["CheckOptions", dict[str, Any]]:
        """Also gives the flags that it shares with `run`."""
        for name in flags:
            require_known(name, [*CheckOptions.model_fields, *SHARED_FLAGS], "option", "compatctl check")
        own = validated(CheckOptions, {name: flags[name] for name in flags.keys() - set(SHARED_FLAGS)})
        return own, {name: flags[name] for name in flags.keys() & set(SHARED_FLAGS)}


def resolve_target(own: CheckOptions, shared: Options) -> tuple[Target, str]:
    """Also gives the address of the first page."""
    if own.har and shared.reset:
        raise UsageError("--har answers in the backend's place, and --reset is for a live one. Give one of them.")
    if own.base and shared.against:
        raise UsageError("--base compares two builds, and --against two subjects. Give one of them.")
    if own.playwright and shared.browser not in (None, "chromium"):
        raise UsageError("--playwright runs a suite in Chromium alone. Leave out --browser.")
    for selector in own.mask:
        try:
            check_selector(selector)
        except ValueError as error:
            raise UsageError(f"--mask: {error}.") from None
    side, page = _side(str(own.target), "TARGET", "http://app.localhost")
    base = _side(str(own.base), "--base", "http://base.app.localhost")[0] if own.base else None
    origins = (str(_address(each, "--origin").origin()) for each in own.origin)
    target = Target(
        own=side,
        base=base,
        origins=tuple(each for each in dict.fromkeys(origins) if each != side.origin),
        has_har=own.har is not None,
        is_live=shared.reset is not None,
        allows_writes=own.allow_writes,
        masks=own.mask,
        date_ms=int(time.time()) // 60 * 60_000,
        suite=_near(own.playwright) if own.playwright else None,
        command=_command(own, shared),
    )
    return target, page


def _side(given: str, where: str, origin_of_a_folder: str) -> tuple[Side, str]:
    path = Path(given).expanduser()
    if "://" in given or (_BARE_HOST.fullmatch(given) and not path.exists()):
        address = _address(given, where)
        origin = str(address.origin())
        return Side(given=origin + address.path.rstrip("/"), origin=origin), str(address.relative())
    folder, page = (path.parent, path.name) if path.is_file() else (path, "index.html")
    if not folder.is_dir():
        raise UsageError(f"{where}: there is no folder {given}. Name a built folder, or a running app's address.")
    if not (folder / page).is_file() or not page.lower().endswith((".html", ".htm")):
        raise UsageError(f"{where}: {folder / page} is no page. Name the folder that the build wrote, or its page.")
    side = Side(given=_near(folder), origin=origin_of_a_folder, folder_hash=folder_hash(folder))
    return side, URL.build(path=f"/{page}").raw_path.removesuffix("index.html")


def _address(given: str, where: str) -> URL:
    try:
        address = URL(given if "://" in given else f"http://{given}")
    except ValueError as error:
        raise UsageError(f"{where}: {error}. Write an address such as http://localhost:3000.") from None
    address = address.with_scheme(address.scheme.replace("ws", "http")) if address.scheme in ("ws", "wss") else address
    if address.scheme not in ("http", "https") or not address.host:
        raise UsageError(f"{where}: only http and https are checked. Write an address such as http://localhost:3000.")
    if address.user or address.password:
        raise UsageError(f"{where}: the address has a login in it. Leave that out, and sign in with a --flow.")
    return address if address.raw_path_qs.startswith("/") and str(address.relative()) else address.with_path("/")


def _near(path: Path | str) -> str:
    """No stored file holds an absolute path."""
    return os.path.relpath(path) if os.path.isabs(path) else str(path)


def _command(own: CheckOptions, shared: Options) -> tuple[str, ...]:
    given = own.model_dump(exclude_defaults=True) | shared.model_dump(include={*_REPEATED_AS_GIVEN}, exclude_none=True)
    words = [_near(given.pop("target")), *relative(shared.sources).flags]
    for name, value in given.items():
        flag = f"--{name.replace('_', '-')}"
        for each in value if isinstance(value, tuple) else [value]:
            words += [flag] if each is True else [flag, str(each) if name in ("start", "reset") else _near(str(each))]
    return tuple(map(Masker("").text, words))
