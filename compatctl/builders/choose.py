"""Picks the builder."""

from collections.abc import Callable

from compatctl.builders.builder import Builder
from compatctl.builders.engine import NoContainersError, connect
from compatctl.builders.local import LocalBuilder
from compatctl.errors import UsageError, require_known

# How long an image's registry may take over its first answer.
PATIENCE_S = {"auto": 8, "container": 120}


def open_builder(kind: str, image: str | None, say: Callable[[str], None]) -> Builder:
    require_known(kind, ("auto", "local", "container"), "builder", "--builder")
    if kind == "local":
        if image:
            raise UsageError("--image has no effect with --builder local. Leave out one of them.")
        return LocalBuilder()
    try:
        client = connect()
        from compatctl.builders.container import ContainerBuilder

        return ContainerBuilder(client, image, PATIENCE_S[kind], say)
    except NoContainersError as error:
        if kind == "container":
            raise
        say(f"Building on this machine, where packages' install scripts run with your rights: {error.cause}.")
        return LocalBuilder()
