"""Every instrument, by the name that a spec asks for it by."""

from collections.abc import Callable

from compatctl.trial.instruments import answers, cost, coverage, example, flow, footprint, looks, restore, trace, turns
from compatctl.trial.visit import Instrument

INSTRUMENTS: dict[str, Callable[..., Instrument]] = {
    "answers": answers.Answers,
    "before": example.Before,
    "cost": cost.Cost,
    "coverage": coverage.Coverage,
    "flow": flow.Flow,
    "flow-cost": cost.FlowCost,
    "footprint": footprint.Footprint,
    "looks": looks.Looks,
    "restore": restore.Restore,
    "sources": example.Sources,
    "trace": trace.Trace,
    "turns": turns.Turns,
}
