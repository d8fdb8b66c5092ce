"""Brings what an earlier release stored up to today's format. The files themselves are never rewritten."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from compatctl.records.base import FORMAT, Stored
from compatctl.records.plan import PlanFile
from compatctl.records.summary import Summary
from compatctl.records.trial import TrialRecord

Data = dict[str, Any]


def migrated(data: Data, kind: type[Stored]) -> Data:
    if data.get("format") not in (1, 2):
        return data
    from_first: dict[type[Stored], Callable[[Data], Data]] = {PlanFile: _plan, Summary: _summary, TrialRecord: _trial}
    # What does not have its format's shape is left for validation to name.
    with suppress(LookupError, TypeError, AttributeError, ValueError):
        if data["format"] == 1:
            data = from_first.get(kind, dict)(data)
        if kind is PlanFile and data.get("target"):
            data = _checked_plan(data)
    return data | {"format": FORMAT}


def _plan(plan: Data) -> Data:
    words = plan.get("subject_flags", [])
    flags = [(flag.removeprefix("--"), value) for flag, value in zip(words[::2], words[1::2], strict=True)]
    kind, _, name = plan["selection"]["preset"].partition(" ")
    return plan | {
        "rules": 1,
        "measurement": name if kind == "measure" and name else None,
        "sources": dict(flags) | {"package": [value for flag, value in flags if flag == "package"]},
        "subject_info": _subject(plan["subject_info"]),
    }


def _checked_plan(plan: Data) -> Data:
    """Format 2 had one real app at most, with one date, from which it drew each flow's random numbers."""
    target, seed = plan["target"], plan["selection"]["seed_start"]

    def flow(name: str) -> Data:
        digest = hashlib.sha256(json.dumps([seed, name, target["date_ms"]]).encode()).digest()
        return {"date_ms": target["date_ms"], "random_seed": int.from_bytes(digest[:8]) % (2**31 + 1)}

    app = plan["apps"]["app"] | {"target": target, "is_own": True}
    return plan | {
        "apps": {"app": app},
        "recorded": {"app": {"flows": {name: flow(name) for name in plan["scenarios"]}}},
    }


def _summary(summary: Data) -> Data:
    evidence = [cell.get("evidence") or {} for cell in summary["cells"]] + summary["determinism"].get("differing", [])
    for difference in (each for shown in evidence for each in shown.get("differences", ())):
        difference["facet"], _, difference["locator"] = difference["name"].partition(":")
    return summary | {"subject": _subject(summary["subject"]), "imported": not summary["plan"]}


def _subject(info: Data) -> Data:
    return info | {"caveat": "These are a stand-in's figures, not GenClass's." if info.get("stand_in") else ""}


def _trial(record: Data) -> Data:
    if not (reading := record.get("measured")):
        return record
    instrument = "looks" if "shots" in reading else "flow" if "sessions" in reading else "cost"
    return record | {"measured": {instrument: reading}}
