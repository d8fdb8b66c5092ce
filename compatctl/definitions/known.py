"""The known-differences file."""

from pathlib import Path

from compatctl.definitions.base import Definition
from compatctl.definitions.subject import KnownDifference
from compatctl.definitions.yaml_file import read_definition


class KnownFile(Definition):
    """Differences that are shown but do not fail a run."""

    known: tuple[KnownDifference, ...] = ()
    """`compatctl known` writes these."""


def read_known(path: Path) -> tuple[KnownDifference, ...]:
    return read_definition(path, KnownFile).known
