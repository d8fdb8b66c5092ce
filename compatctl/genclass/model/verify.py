"""Every check of a model folder, as `compatctl model verify` shows them."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from tabulate import tabulate

from compatctl.genclass.model.inputs import read_vocabulary, seeded_feeds
from compatctl.genclass.model.manifest import ModelFolder, read_folder
from compatctl.genclass.model.settings import calibration_faults, gate_faults
from compatctl.genclass.model.signature import signature_faults
from compatctl.model.graph import InferenceError, Tensors, load_graph, run_graph
from compatctl.model.parity import compare
from compatctl.model.web import Pass, run_in_browser
from compatctl.records.base import Stored, StoredFile
from compatctl.records.provenance import ModelInfo

TIMED_LENGTHS = (500, 780, 1170)
LENGTHS = (*range(100, 420, 20), *TIMED_LENGTHS * 3)
"""The short inputs add decisions cheaply, and warm both engines up before the timed ones."""


class ModelCheck(Stored):
    name: str
    passed: bool
    detail: str
    figures: dict[str, float | None] = {}


class Timing(Stored):
    """The median time of a pass on one thread."""

    tokens: int
    python_ms: float
    browser_ms: float


class ModelVerification(StoredFile):
    model: ModelInfo
    checks: tuple[ModelCheck, ...]
    """Those that an earlier failure made impossible are absent."""
    timings: tuple[Timing, ...] = ()

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


def verify(folder: Path, chromium: Path, ort_web: Path) -> ModelVerification:
    """Raises UsageError if the files are not those of the manifest or the graph does not load."""
    model = read_folder(folder)
    session = load_graph(model.graph)
    files = f"{model.file_count} files are present, and the {model.hashed_count} with a hash match it"
    signature = _check("signature", signature_faults(session), f"{model.graph.name} loads and has GenClass's signature")
    checks = [
        ModelCheck(name="manifest", passed=True, detail=files),
        _check("gates", gate_faults(model.meta), "well formed" if model.meta.get("gate") else "none: defaults apply"),
        _check("calibration", calibration_faults(model.calibration), "well formed"),
        signature,
    ]
    timings: list[Timing] = []
    if signature.passed:
        for result in _run_both_sides(model, session, chromium, ort_web):
            if isinstance(result, Timing):
                timings.append(result)
            else:
                checks.append(result)
    return ModelVerification(model=model.info, checks=tuple(checks), timings=tuple(timings))


def render(verification: ModelVerification) -> str:
    model = verification.model
    rows = [(check.name, "pass" if check.passed else "FAIL", check.detail) for check in verification.checks]
    parts = [
        f"Model {model.name} {model.version or '(no version)'}, sha256 {model.hash}",
        tabulate(rows, headers=("check", "result", "detail")),
    ]
    if times := [(timing.tokens, timing.python_ms, timing.browser_ms) for timing in verification.timings]:
        parts.append(tabulate(times, headers=("tokens", "Python, ms a pass", "browser, ms a pass"), floatfmt=".1f"))
    parts.append("The model passed." if verification.passed else "The model FAILED.")
    # Names come from the model's files, and must not steer the terminal.
    return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in "\n\n".join(parts)) + "\n"


def _check(name: str, faults: Sequence[str], when_none: str) -> ModelCheck:
    return ModelCheck(name=name, passed=not faults, detail="; ".join(faults) or when_none)


def _run_both_sides(model: ModelFolder, session: Any, chromium: Path, ort_web: Path) -> Iterator[ModelCheck | Timing]:
    try:
        vocabulary = read_vocabulary(model.meta)
        cases = [seeded_feeds(vocabulary, tokens, seed) for seed, tokens in enumerate(LENGTHS)]
        in_python = [_timed(session, feeds) for feeds in cases]
    except (ValueError, InferenceError) as error:
        yield ModelCheck(name="outputs", passed=False, detail=str(error))
        return
    faults = {
        fault for feeds, one in zip(cases, in_python, strict=True) for fault in _output_faults(feeds, one.outputs)
    }
    yield _check("outputs", sorted(faults), f"finite and of the right shape on {len(cases)} seeded inputs")
    try:
        in_browser = run_in_browser(model.graph, cases, chromium, ort_web)
    except InferenceError as error:
        yield ModelCheck(name="parity", passed=False, detail=str(error))
        return
    yield _parity_check(in_python, in_browser)
    for tokens in TIMED_LENGTHS:
        yield Timing(tokens=tokens, python_ms=_median_ms(in_python, tokens), browser_ms=_median_ms(in_browser, tokens))


def _timed(session: Any, feeds: Tensors) -> Pass:
    start = time.perf_counter()
    outputs = run_graph(session, feeds)
    return Pass(outputs, (time.perf_counter() - start) * 1000)


def _median_ms(passes: Sequence[Pass], tokens: int) -> float:
    return median(one.milliseconds for one, length in zip(passes, LENGTHS, strict=True) if length == tokens)


def _output_faults(feeds: Tensors, outputs: Tensors) -> Iterator[str]:
    for name, like in (("choice_logits", "choice_items"), ("score_logits", "score_items"), ("noul_logits", "noul_q")):
        if outputs[name].shape != feeds[like].shape:
            yield f"{name} does not have the shape of {like}"
        if not np.isfinite(outputs[name]).all():
            yield f"{name} is not finite"


def _parity_check(in_python: Sequence[Pass], in_browser: Sequence[Pass]) -> ModelCheck:
    parity = compare([one.outputs for one in in_python], [one.outputs for one in in_browser])
    largest = "not finite" if parity.largest_difference is None else f"{parity.largest_difference:.2g}"
    return ModelCheck(
        name="parity",
        passed=parity.agrees,
        detail=(
            f"largest difference {largest}; {parity.outside_tolerance} of {parity.values} values out of tolerance; "
            f"{parity.equal_decisions} of {parity.decisions} decisions equal"
        ),
        figures={
            "largest_difference": parity.largest_difference,
            "equal_share": parity.equal_decisions / parity.decisions if parity.decisions else None,
        },
    )
