"""Gets the image that builds run in."""

import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from docker import DockerClient
from docker.errors import APIError, DockerException, NotFound
from docker.utils import parse_repository_tag

from compatctl.builders.engine import NoContainersError, first_cause

DEFAULT_IMAGE = "docker.io/library/node:24.22.1-bookworm-slim"
STALLED_PULL_S = 180
_ADVICE = "Pull it yourself, name another with --image, or use --builder local."


@dataclass(frozen=True)
class Image:
    name: str
    id: str
    digest: str
    """The registry's digest, or the id of an image that came from none."""


def obtain_image(client: DockerClient, name: str, first_answer_s: float, say: Callable[[str], None]) -> Image:
    try:
        try:
            facts = client.images.get(name).attrs
        except NotFound:
            say(f"Pulling {name}")
            _pull(client, name, first_answer_s)
            facts = client.images.get(name).attrs
    except APIError as error:
        raise _unavailable(name, first_cause(error)) from None
    digests = sorted(digest.rpartition("@")[2] for digest in facts.get("RepoDigests") or ())
    return Image(name, facts["Id"], digests[0] if digests else facts["Id"])


def _pull(client: DockerClient, name: str, first_answer_s: float) -> None:
    """In a thread, because the SDK puts no deadline on a pull."""
    events: queue.Queue[dict[str, Any] | None] = queue.Queue()

    def read() -> None:
        try:
            repository, tag = parse_repository_tag(name)
            for event in client.api.pull(repository, tag or "latest", stream=True, decode=True):
                events.put(event)
        except (DockerException, OSError, ValueError) as error:
            events.put({"error": first_cause(error)})
        finally:
            events.put(None)

    threading.Thread(target=read, daemon=True).start()
    patience = first_answer_s
    try:
        while (event := events.get(timeout=patience)) is not None:
            # Newer engines send only `errorDetail`.
            if error := event.get("error") or event.get("errorDetail", {}).get("message"):
                raise _unavailable(name, str(error))
            patience = STALLED_PULL_S
    except queue.Empty:
        raise _unavailable(name, f"its registry sent nothing for {patience:g} s") from None


def _unavailable(name: str, reason: str) -> NoContainersError:
    return NoContainersError(f"the image {name} is not here and cannot be pulled ({reason})", _ADVICE)
