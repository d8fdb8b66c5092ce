"""Writes a made-up trace of a visit to a shop, in version 10 of Playwright's format: python write_trace.py FILE.zip"""

import json
import sys
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

Event = dict[str, Any]
URL = "http://localhost/shop"
WALL_TIME = 1_709_283_600_000
VIEWPORT = {"width": 640, "height": 400}
# The method, its parameters, and what the page says afterwards.
CALLS = [
    ("goto", {"url": URL}, "The basket is empty"),
    ("click", {"selector": "#add"}, "One teapot in the basket"),
    ("fill", {"selector": "#coupon", "value": "SPRING"}, "The coupon takes off 10%"),
    ("click", {"selector": "#pay"}, "Thank you for your order"),
]


def snapshot(call: str, phase: str, time: int, status: str) -> Event:
    body = [
        ["H1", {}, "Tea shop"],
        ["P", {}, status],
        ["BUTTON", {"id": "add"}, "Add a teapot"],
        ["INPUT", {"id": "coupon", "placeholder": "Coupon"}],
        ["BUTTON", {"id": "pay"}, "Pay"],
    ]
    content = {
        "callId": call,
        "phase": phase,
        "pageId": "page@1",
        "frameId": "frame@1",
        "frameUrl": URL,
        "isMainFrame": True,
        "html": ["HTML", {}, ["HEAD"], ["BODY", {}, *body]],
        "viewport": VIEWPORT,
        "timestamp": time,
        "wallTime": WALL_TIME + time,
        "resourceOverrides": [],
    }
    return {"type": "frame-snapshot", "snapshot": content}


def events() -> Iterator[Event]:
    yield {
        "type": "context-options",
        "version": 10,
        "origin": "library",
        "browserName": "chromium",
        "sdkLanguage": "javascript",
        "options": {"viewport": VIEWPORT},
        "wallTime": WALL_TIME,
        "monotonicTime": 0,
    }
    before = "Loading the shop"
    for number, (method, params, after) in enumerate(CALLS, 1):
        call, start, end = f"call@{number}", number * 500, number * 500 + 300
        yield {
            "type": "before",
            "callId": call,
            "startTime": start,
            "class": "Frame",
            "method": method,
            "params": params,
        }
        yield snapshot(call, "before", start, before)
        yield {"type": "log", "callId": call, "time": start + 10, "message": f"performing {method} action"}
        yield {
            "type": "console",
            "messageType": "log",
            "text": f"shop: {after}",
            "location": {"url": URL, "lineNumber": number, "columnNumber": 0},
            "time": start + 200,
            "pageId": "page@1",
        }
        yield {"type": "after", "callId": call, "endTime": end}
        yield snapshot(call, "after", end, after)
        before = after


if __name__ == "__main__":
    with ZipFile(sys.argv[1], "w") as archive:
        archive.writestr("trace.trace", "".join(f"{json.dumps(event)}\n" for event in events()))
        archive.writestr("trace.network", "")
