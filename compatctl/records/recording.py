"""What an app's own backend answered, kept so that every trial can meet the same state."""

import base64
import hashlib

from pydantic import BaseModel

from compatctl.values import JsonObject

EVERY_FLOW = "*"
SOCKET = "SOCKET"
Headers = list[tuple[str, str]]


class Part(BaseModel, defer_build=True):
    """A piece of a stream or a socket's message, with what had to happen before it."""

    content: str = ""
    is_text: bool = False
    close_code: int | None = None
    """The server closed the socket, and the content is its reason."""
    step: int = 0
    after_writes: int = 0
    after_messages: int = 0
    """Those that the page had sent on this socket."""
    delay_ms: int = 0
    """Since the last of those, or the part before."""


class Message(BaseModel, defer_build=True):
    """One that the page sent on a socket."""

    body: str


class Exchange(BaseModel, defer_build=True):
    method: str
    address: str
    """Without the origin, if that is the app's own."""
    body: str = ""
    purpose: str | None = None
    """Sec-Fetch-Dest, or `document` for any navigation."""
    header_names: tuple[str, ...] = ()
    """Those of a request to another origin, which the server evidently allows."""
    step: int = 0
    """How many of the flow's steps had begun."""
    after_writes: int = 0
    """How many writes had been sent before it."""
    is_asset: bool = False
    is_held_back: bool = False
    status: int | None = None
    """None if it was never answered."""
    failure: str = ""
    """Why the server could not be asked."""
    headers: Headers = []
    content: str = ""
    parts: list[Part] | None = None
    """For a socket, a stream, or an answer that waited for a later write."""
    messages: list[Message] = []
    has_ended: bool = True

    @property
    def is_timed(self) -> bool:
        return self.parts is not None or (self.status is None and not self.failure)


class Recording(BaseModel, defer_build=True):
    origin: str
    """The app's own, where it was recorded."""
    flows: dict[str, list[Exchange]] = {}
    assets: list[Exchange] = []
    """From visits that became no flow."""
    contents: dict[str, str] = {}
    """In base64, by the key that exchanges and parts name."""
    signed_in: JsonObject | None = None
    """Playwright's storage state, which every visit starts with."""
    secrets: list[str] = []
    """What the sign-in took from the environment."""

    def keep(self, content: bytes) -> str:
        key = hashlib.sha256(content).hexdigest()[:24]
        self.contents[key] = base64.b64encode(content).decode()
        return key

    def read(self, key: str) -> bytes:
        return base64.b64decode(self.contents.get(key, ""))

    def of(self, flow: str) -> list[Exchange]:
        return self.flows.get(flow) or self.flows.get(EVERY_FLOW, [])

    def add(self, other: "Recording") -> None:
        self.flows |= other.flows
        self.contents |= other.contents
        known = {(each.method, each.address) for each in self.assets}
        every = (*other.assets, *(each for flow in other.flows.values() for each in flow))
        self.assets += {e.address: e for e in every if e.is_asset and (e.method, e.address) not in known}.values()

    def drop_unused(self) -> None:
        exchanges = [*self.assets, *(each for flow in self.flows.values() for each in flow)]
        used = {each.content for each in exchanges} | {part.content for each in exchanges for part in each.parts or ()}
        self.contents = {key: content for key, content in self.contents.items() if key in used}
