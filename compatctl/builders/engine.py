"""Finds a Docker or Podman engine. The SDK is imported only when there may be one, because that takes time."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from compatctl.builders.builder import BuilderError
from compatctl.builders.cache import DISK_ADVICE
from compatctl.builders.files import read_json_object

if TYPE_CHECKING:
    from docker import DockerClient

LABEL = "compatctl.lease"
"""Marks our containers. Its value is the lease of the process that made them."""
ANSWER_TIMEOUT_S = 5
CALL_TIMEOUT_S = 600
START_ADVICE = "Start Docker or Podman's socket, point DOCKER_HOST at one, or use --builder local."


class NoContainersError(BuilderError):
    """No container can run, so `--builder auto` builds locally."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(f"Cannot build in a container: {cause}. {advice}")
        self.cause = cause


def connect() -> "DockerClient":
    """Only the engine that the user chose, if they chose one. Otherwise the first that answers."""
    addresses: list[str | None] = [None] if _user_chose_engine() else [f"unix://{path}" for path in _usual_sockets()]
    cause = "no Docker or Podman socket was found"
    for address in addresses:
        import docker

        try:
            if address:
                client = docker.DockerClient(base_url=address, timeout=ANSWER_TIMEOUT_S)
            else:
                client = docker.from_env(timeout=ANSWER_TIMEOUT_S)
        except (docker.errors.DockerException, OSError, ValueError) as error:
            shown = address or os.environ.get("DOCKER_HOST") or "Docker's current context"
            cause = f"no engine answers at {shown} ({first_cause(error)})"
        else:
            client.api.timeout = CALL_TIMEOUT_S
            return client
    raise NoContainersError(cause, START_ADVICE)


def engine_status() -> tuple[bool, str]:
    """Whether an engine answers, and its name or the reason."""
    try:
        client = connect()
        with explaining_engine_errors():
            facts = client.version()
            client.close()
    except NoContainersError as error:
        return False, error.cause
    except BuilderError as error:
        return False, str(error)
    is_podman = any("podman" in part.get("Name", "").lower() for part in facts.get("Components") or ())
    return True, f"{'Podman' if is_podman else 'Docker'} {facts.get('Version')}"


def remove_container(client: "DockerClient", container: str) -> None:
    """An error means that it is already going, or that the engine is gone."""
    # Podman would wait ten seconds for a container that is removed while it runs.
    with suppress(BuilderError), explaining_engine_errors():
        client.api.kill(container)
    with suppress(BuilderError), explaining_engine_errors():
        client.api.remove_container(container, force=True, v=True)


@contextmanager
def explaining_engine_errors() -> Iterator[None]:
    from docker.errors import DockerException
    from requests import RequestException
    from urllib3.exceptions import HTTPError

    try:
        yield
    except (DockerException, RequestException, HTTPError, ConnectionError, TimeoutError) as error:
        cause = first_cause(error)
        if "no space left" in cause.lower():
            raise BuilderError(f"The container engine's disk is full. {DISK_ADVICE}") from None
        raise BuilderError(
            f"The container engine failed: {cause}. Check that it still runs, or use --builder local."
        ) from None


def first_cause(error: BaseException) -> str:
    """The engine's own words, or the system's, without the layers of HTTP libraries around them."""
    while not getattr(error, "explanation", None) and (earlier := error.__cause__ or error.__context__):
        error = earlier
    return str(getattr(error, "explanation", None) or getattr(error, "strerror", None) or error).strip().rstrip(".")


def _user_chose_engine() -> bool:
    if os.environ.get("DOCKER_HOST") or os.environ.get("DOCKER_CONTEXT"):
        return True
    config = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker") / "config.json"
    return os.access(config, os.R_OK) and read_json_object(config).get("currentContext", "") not in ("", "default")


def _usual_sockets() -> list[str]:
    runtime = os.environ.get("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}"
    paths = ["/var/run/docker.sock", f"{runtime}/docker.sock", f"{runtime}/podman/podman.sock"]
    paths.append(f"{Path.home()}/.docker/run/docker.sock" if sys.platform == "darwin" else "/run/podman/podman.sock")
    paths += sorted(map(str, Path(tempfile.gettempdir()).glob("podman/*-api.sock"))) * (sys.platform == "darwin")
    return [path for path in paths if os.path.exists(path)]
