"""What an app's own backend answered, kept so that every trial can meet the same state."""

import base64
import hashlib

from pydantic import BaseModel

EVERY_FLOW = "*"
Headers = list[tuple[str, str]]


class Part(BaseModel, defer_build=True):
    """A piece of a stream or a socket's message, with what had to happen before it."""

    content: str
    is_text: bool = False
    after_writes: int = 0
    after_messages: int = 0
    """Those that the page had sent on this socket."""
    delay_ms: int = 0
    """Since the last of those, or the part before."""


class Exchange(BaseModel, defer_build=True):
    method: str
    address: str
    """Without the origin, if that is the app's own."""
    body: str = ""
    after_writes: int = 0
    """How many writes had been sent before it."""
    is_asset: bool = False
    status: int | None = None
    """None if it was never answered."""
    headers: Headers = []
    content: str = ""
    parts: list[Part] | None = None
    """For a socket, a stream, or an answer that waited for a later write."""
    has_ended: bool = True

    @property
    def is_timed(self) -> bool:
        return self.parts is not None or self.status is None


class Recording(BaseModel, defer_build=True):
    origin: str
    """The app's own, where it was recorded."""
    flows: dict[str, list[Exchange]] = {}
    contents: dict[str, str] = {}
    """In base64, by the key that exchanges and parts name."""

    def keep(self, content: bytes) -> str:
        key = hashlib.sha256(content).hexdigest()[:24]
        self.contents[key] = base64.b64encode(content).decode()
        return key

    def read(self, key: str) -> bytes:
        return base64.b64decode(self.contents.get(key, ""))

    def of(self, flow: str) -> list[Exchange]:
        return self.flows.get(flow) or self.flows.get(EVERY_FLOW, [])
