"""Whether a model's gates (in meta.json) and calibration are well formed. Each function lists the faults."""

import re
import sys
from collections.abc import Iterator, Mapping
from typing import TypeGuard

PROFILES = ("cautious", "balanced", "eager")
KINDS = ("mass", "gain")


def gate_faults(meta: Mapping[str, object]) -> list[str]:
    """A model without a gate is well formed: the runtime has defaults."""
    if (gate := meta.get("gate")) is None:
        return []
    faults = list(_one_gate_faults(gate, "gate"))
    profiles = gate.get("profiles", {}) if isinstance(gate, dict) else {}
    if not isinstance(profiles, dict):
        return [*faults, "gate.profiles must be an object"]
    for name, profile in profiles.items():
        if name not in PROFILES:
            faults.append(f"gate.profiles has {name!r}, which is none of {', '.join(PROFILES)}")
        faults += _one_gate_faults(profile, f"gate.profiles.{name}")
    return faults


def calibration_faults(calibration: Mapping[str, object]) -> list[str]:
    temperatures = {head: calibration.get(head, 1) for head in ("noul", "choice", "score")}
    by_header = calibration.get("by_header", {})
    if not isinstance(by_header, dict):
        return ["by_header must be an object"]
    temperatures |= {f"by_header.{key}": value for key, value in by_header.items()}
    keys = [
        f"by_header's key {key!r} is not 12 hex digits" for key in by_header if not re.fullmatch("[0-9a-f]{12}", key)
    ]
    return keys + [
        f"{name} must be a temperature above 0" for name, value in temperatures.items() if not _is_positive(value)
    ]


def _one_gate_faults(gate: object, where: str) -> Iterator[str]:
    if not isinstance(gate, dict):
        yield f"{where} must be an object"
        return
    if gate.get("kind", "mass") not in KINDS:
        yield f"{where}.kind must be mass or gain"
    if not _is_positive(gate.get("tauGain", 1)):
        yield f"{where}.tauGain must be a number above 0"
    if not (_is_number(report := gate.get("report", 0)) and 0 <= report <= 1):
        yield f"{where}.report must be a probability"
    for tier in ("guard", "heal"):
        if tier in gate:
            yield from _threshold_faults(gate[tier], f"{where}.{tier}")


def _threshold_faults(threshold: object, where: str) -> Iterator[str]:
    if _is_number(threshold):
        return
    if not isinstance(threshold, dict) or not _is_number(threshold.get("default")):
        yield f"{where} must be a number, or an object with a number as `default`"
    elif not isinstance(by_trigger := threshold.get("byTrigger", {}), dict):
        yield f"{where}.byTrigger must be an object"
    else:
        # How "never" is written is not documented, so null passes too.
        for trigger, value in by_trigger.items():
            if value is not None and not _is_number(value):
                yield f"{where}.byTrigger.{trigger} must be a number"


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= sys.float_info.max


def _is_positive(value: object) -> bool:
    return _is_number(value) and value > 0
