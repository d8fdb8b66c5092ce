"""Turns the browser's events into a page's log: its errors, pop-ups, downloads and sound."""

from compatctl.browser.devtools.connection import Params
from compatctl.browser.tab import PageLog
from compatctl.records.trial import PageError


class Noticing:
    def __init__(self) -> None:
        self._audible: set[str] = set()

    def on_event(self, log: PageLog, top_frame: str, method: str, params: Params) -> None:
        match method:
            case "Runtime.exceptionThrown":
                log.add(uncaught(params["exceptionDetails"]), _stack(params["exceptionDetails"]))
            case "Runtime.consoleAPICalled":
                log.lines += 1
                if params["type"] in ("error", "assert"):
                    log.add(PageError(kind="console", message=" ".join(map(_shown, params["args"]))), _stack(params))
            case "Page.backForwardCacheNotUsed":
                log.note("not-cached", ", ".join(sorted({e["reason"] for e in params["notRestoredExplanations"]})))
            case "Page.windowOpen":
                log.note("popups", params["url"])
            case "Browser.downloadWillBegin" if params["frameId"] == top_frame:
                log.note("downloads", params["suggestedFilename"])
            case "WebAudio.contextCreated" if params["context"]["contextType"] == "realtime":
                self._audible.add(params["context"]["contextId"])
            case "WebAudio.nodesConnected" if params["contextId"] in self._audible:
                log.events["sound"] = ["it plays"]
            case "Media.playerEventsAdded" if any('"kPlay"' in event["value"] for event in params["events"]):
                log.events["sound"] = ["it plays"]


def _stack(event: Params) -> str:
    """The error's own, and then the one from which it was thrown or logged."""
    own = [each.get("description", "") for each in (event.get("exception", {}), *event.get("args", ()))]
    frames = event.get("stackTrace", {}).get("callFrames", ())
    return "\n".join([*own, *(f"{e['url']}:{e['lineNumber'] + 1}:{e['columnNumber'] + 1}" for e in frames)])


def _shown(value: Params) -> str:
    return str(value["value"] if "value" in value else value.get("description", value["type"]))


def uncaught(details: Params) -> PageError:
    thrown = details.get("exception")
    if thrown is None:
        return PageError(kind="uncaught", message=details["text"])
    text = _shown(thrown)
    if thrown.get("subtype") != "error":
        return PageError(kind="uncaught", message=text)
    name, _, message = text.partition("\n    at ")[0].partition(": ")
    return PageError(kind="uncaught", name=name, message=message)
