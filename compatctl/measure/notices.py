"""What a subject's probe reports to a measurement."""

from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from compatctl.records.base import Stored
from compatctl.records.trial import Readiness


class Notice(Stored):
    """A visual finding, or a report that a step of a flow was absent."""

    kind: str
    target: str = ""
    fixed: bool = False


def visual_notices(probe: Readiness | None) -> tuple[Notice, ...] | None:
    """None unless the subject was ready and makes such reports."""
    with suppress(ValidationError):
        if probe and probe.state == "ready":
            return TypeAdapter(tuple[Notice, ...]).validate_python(getattr(probe, "visual", None))
    return None
