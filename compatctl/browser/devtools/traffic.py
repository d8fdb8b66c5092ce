"""The page's own view of its requests and sockets, from DevTools events."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from compatctl.backend.clock import SOCKET_MESSAGE, Wire
from compatctl.browser.devtools.connection import Params
from compatctl.browser.tab import CALL_KINDS, PageLog

_TEXT_FRAME, _BINARY_FRAME = 1, 2


@dataclass(eq=False)
class PageRequest:
    """A request, or a message sent on a socket."""

    wire: Wire
    host: str
    kind: str
    """DevTools' resource type."""
    timestamp_s: float
    document: str = ""
    has_headers: bool = False
    is_finished: bool = False
    events: int = 0


class Traffic:
    def __init__(self, log: PageLog) -> None:
        self.unread: list[PageRequest] = []
        """In the order sent. The clock takes them from here."""
        self._log = log
        self.has_committed = self.is_parsed = False
        self.failures = 0
        self.is_loaded = False
        self.connecting: set[str] = set()
        self.open_sockets: set[str] = set()
        self.frames_received = 0
        self.progress = 0
        """Rises with each piece of a body."""
        self._requests: dict[str, PageRequest] = {}
        self._socket_urls: dict[str, str] = {}
        self._left: str | None = None

    def forget(self, request_id: str) -> None:
        if request := self._requests.pop(request_id, None):
            request.is_finished = True

    def leave_behind(self, document: str) -> None:
        """A page that has been left gives no word of what becomes of its requests."""
        self._left = document
        for key in [key for key, request in self._requests.items() if request.document == document]:
            self.forget(key)

    def on_event(self, method: str, params: Params) -> None:
        key = params.get("requestId", "")
        request = self._requests.get(key)
        match method:
            case "Page.domContentEventFired":
                self.is_parsed = True
            case "Page.loadEventFired":
                self.is_loaded = True
            case "Network.requestWillBeSent":
                self.forget(key)  # A redirect keeps its id.
                sent = params["request"]
                body = sent.get("postData", None if sent.get("hasPostData") else "")
                self._requests[key] = self._add(sent["method"], sent["url"], body, params.get("type", ""), params)
                if self._left and params["loaderId"] == self._left:
                    self.forget(key)
            case "Network.responseReceived" if request:
                request.has_headers = True
                if params["response"].get("fromServiceWorker") and request.kind.lower() in CALL_KINDS:
                    self._log.worker_calls.append(
                        (request.wire.method, params["response"]["url"], request.wire.body or "")
                    )
            case "Network.eventSourceMessageReceived" if request:
                request.events += 1
            case "Network.dataReceived":
                self.progress += 1
            case "Network.loadingFinished" | "Network.loadingFailed":
                self.failures += method == "Network.loadingFailed"
                self._log.note_failure(params.get("errorText", ""))
                if request and method == "Network.loadingFailed" and request.kind.lower() in (*CALL_KINDS, "script"):
                    self._log.called.add(address := f"{request.host}{request.wire.target}")
                    if "corsErrorStatus" in params:
                        self._log.refused_by_cors.add(address.partition("?")[0])
                self.forget(key)
            case _ if method.startswith("Network.webSocket"):
                self._on_socket_event(method.removeprefix("Network.webSocket"), key, params)

    def _on_socket_event(self, event: str, key: str, params: Params) -> None:
        frame = params.get("response", {})
        match event:
            case "Created":
                self._socket_urls[key] = params["url"]
                self.connecting.add(key)
            case "HandshakeResponseReceived":
                self.connecting.discard(key)
                self.open_sockets.add(key)
            case "Closed" | "FrameError":
                if key in self.connecting:
                    self._log.called.add(self._socket_urls[key].partition("://")[2])
                self.connecting.discard(key)
                self.open_sockets.discard(key)
            case "FrameSent" if frame["opcode"] in (_TEXT_FRAME, _BINARY_FRAME) and key in self._socket_urls:
                text = frame["payloadData"] if frame["opcode"] == _TEXT_FRAME else None
                self._add(SOCKET_MESSAGE, self._socket_urls[key], text, "WebSocket", params)
            case "FrameReceived":
                self.frames_received += 1

    def _add(self, method: str, url: str, body: str | None, kind: str, params: Params) -> PageRequest:
        address = urlsplit(url)
        target = url.partition("#")[0].partition(address.netloc)[2] if address.netloc else url[:100]
        request = PageRequest(
            Wire(method, target, body), address.netloc, kind, params["timestamp"], params.get("loaderId", "")
        )
        self.unread.append(request)
        return request
