"""The flags that GenClass's users will try."""

from collections.abc import Callable
from typing import Any

from compatctl.errors import UsageError

_CACHED = "is not needed: what has not changed is never packed, installed or built again"
_NEEDLESS_FLAGS = {"--no-pack": _CACHED, "--no-install": _CACHED, "--no-build": _CACHED}
_REPLACED_FLAGS = {
    "--no-control": "has no counterpart: every verdict rests on both controls. To save time use --seeds 1",
    "--report": "is now a command: `compatctl report RUN`, where RUN is a run's folder or a results file",
}


def with_runtime(runtime: str | None = None, **flags: Any) -> dict[str, Any]:
    """`--runtime SPEC` is short for the subject genclass with that package."""
    if not runtime:
        return flags
    packages = [*(flags.get("package") or ()), f"@genclass/runtime={runtime}"]
    return flags | {"subject": flags.get("subject") or "genclass", "package": packages}


def without_foreign_flags(words: list[str], say: Callable[[str], None]) -> list[str]:
    """Those of GenClass's own harness, which its users will try."""
    for name in (word.partition("=")[0] for word in words):
        if name in _REPLACED_FLAGS:
            raise UsageError(f"{name} {_REPLACED_FLAGS[name]}.")
        if name in _NEEDLESS_FLAGS:
            say(f"{name} {_NEEDLESS_FLAGS[name]}.")
    return [word for word in words if word not in _NEEDLESS_FLAGS]
