"""npm's names and versions."""

import re

from compatctl.errors import UsageError

_NAME = re.compile(r"(?:@[\w~][\w.~-]*/)?[A-Za-z0-9~][\w.~-]*", re.ASCII)
_EXACT = re.compile(r"(\d+)\.(\d+)\.(\d+)(?:-([0-9A-Za-z.-]+))?(?:\+[0-9A-Za-z.-]+)?", re.ASCII)
_VERSION_TAG_OR_RANGE = re.compile(r"[\w^~<>=*][\w.^~<>=*|+ -]*", re.ASCII)


def is_exact(version: str) -> bool:
    return _EXACT.fullmatch(version) is not None


def semver_order(version: str) -> tuple[object, ...]:
    match = _EXACT.fullmatch(version)
    if not match:
        return ((-1,), version)
    labels = [(0, int(part), "") if part.isdigit() else (1, 0, part) for part in (match[4] or "").split(".")]
    return ((int(match[1]), int(match[2]), int(match[3])), match[4] is None, labels)


def split_spec(spec: str) -> tuple[str, str]:
    """`name@version` as its two parts. A bare name means the latest."""
    name, _, wanted = spec[1:].partition("@")
    return spec[:1] + name, wanted or "latest"


def check_package_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise UsageError(f"{name!r} is not an npm package's name. Correct it.")


def check_registry_spec(name: str, wanted: str) -> None:
    check_package_name(name)
    if not _VERSION_TAG_OR_RANGE.fullmatch(wanted) or wanted.endswith((".tgz", ".tar", ".tar.gz")):
        raise UsageError(f"{name}: {wanted!r} is not an npm version, range or tag. Give one, such as 1.2.3 or latest.")
