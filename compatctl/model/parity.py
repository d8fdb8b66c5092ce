"""Whether Python's onnxruntime and onnxruntime-web give the same answers. Works for any ONNX graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from compatctl.model.graph import Tensors, load_graph, run_graph
from compatctl.model.web import run_in_browser

TOLERANCE = 0.05
"""Of a value, or absolute below 1. Quantised kernels round differently in the two back ends."""
LEAST_EQUAL_SHARE = 0.95
"""Near ties may flip."""


@dataclass(frozen=True)
class Parity:
    values: int
    outside_tolerance: int
    largest_difference: float | None
    """None if some values could not be compared: an output is missing, has another shape or is not finite."""
    decisions: int
    """A decision is the largest value of a row, in outputs of two or more dimensions."""
    equal_decisions: int

    @property
    def agrees(self) -> bool:
        close = self.values > 0 and self.outside_tolerance == 0
        return close and self.equal_decisions >= LEAST_EQUAL_SHARE * self.decisions


def check_parity(
    graph: Path, cases: Sequence[Tensors], chromium: Path, ort_web: Path, *, browser_graph: Path | None = None
) -> Parity:
    """Runs both sides. `browser_graph` gives the browser another file. Raises InferenceError if a side fails."""
    session = load_graph(graph)
    expected = [run_graph(session, feeds) for feeds in cases]
    passes = run_in_browser(browser_graph or graph, cases, chromium, ort_web)
    return compare(expected, [one.outputs for one in passes])


def compare(expected: Sequence[Tensors], actual: Sequence[Tensors]) -> Parity:
    values = outside = decisions = equal = 0
    largest = 0.0
    for ours, theirs in zip(expected, actual, strict=True):
        for name, tensor in ours.items():
            left = tensor.astype(np.float64)
            comparable = name in theirs and theirs[name].shape == left.shape
            right = theirs[name].astype(np.float64) if comparable else np.full_like(left, np.nan)
            with np.errstate(invalid="ignore"):
                difference = np.abs(left - right)
            close = np.isfinite(difference) & (difference <= TOLERANCE * np.maximum(1, np.abs(left)))
            values += left.size
            outside += int(np.sum(~close))
            largest = float(np.max(difference, initial=largest))
            if left.ndim >= 2 and left.shape[-1] > 1:
                same = left.argmax(axis=-1) == right.argmax(axis=-1)
                decisions += same.size
                equal += int(np.sum(same)) if comparable else 0
    return Parity(values, outside, largest if np.isfinite(largest) else None, decisions, equal)
