"""The trials, pairs and groups that a plan stands for."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from compatctl.matrix.axes import Conditions, Overlay
from compatctl.matrix.base import BrowserName, Clock, JsonObject, merged
from compatctl.matrix.subject import CONTROL, CONTROLS, Subject
from compatctl.records.plan import Plan, Row, Selection

LEAST_SAMPLE = 2
MOST_SAMPLE = 24
TRIALS_PER_SAMPLE = 100
CSP_CHECKS = ("csp-page", "csp-all")

AxisValues = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Trial:
    row: Row
    mode: str
    seed: int
    axes: AxisValues = ()

    @property
    def cell(self) -> str:
        suffix = "".join(f"+{axis}={value}" for axis, value in self.axes)
        return f"{self.row.app}/{self.row.layer}/{self.row.scenario}/{self.mode}{suffix}"

    @property
    def id(self) -> str:
        return f"{self.cell}/{self.seed}"

    @property
    def with_subject(self) -> bool:
        return self.mode not in CONTROLS

    @property
    def boot_check(self) -> str | None:
        return dict(self.axes).get("boot")


@dataclass(frozen=True, slots=True)
class Pair:
    subject: Trial
    controls: tuple[Trial, ...]

    @property
    def trials(self) -> tuple[Trial, ...]:
        return (*self.controls, self.subject)


@dataclass(frozen=True, slots=True)
class Group:
    """The unit of scheduling. A `sample` group repeats one trial of a virtual run on the real clock."""

    kind: Literal["matrix", "boot", "sample"]
    row: Row
    seed: int
    pairs: tuple[Pair, ...]

    @property
    def id(self) -> str:
        suffix = "" if self.kind == "matrix" else f"+{self.kind}"
        return f"{self.row.app}/{self.row.layer}/{self.row.scenario}{suffix}/{self.seed}"

    @property
    def trials(self) -> tuple[Trial, ...]:
        every = dict.fromkeys(trial for pair in self.pairs for trial in pair.trials)
        return tuple(sorted(every, key=lambda trial: trial.with_subject))


@dataclass(frozen=True)
class Setup:
    """How one trial's page is to be run."""

    clock: Clock
    browser: BrowserName
    config: JsonObject
    config_varied: bool
    conditions: Conditions
    url: str
    csp: str | None
    csp_everywhere: bool


def count_trials(selection: Selection) -> int:
    def combinations(only_page: bool) -> int:
        return math.prod(
            1 + sum(overlay.changes_the_page or not only_page for overlay in values.values())
            for values in selection.axes.values()
        )

    per_group = len(CONTROLS) * combinations(True) + len(selection.modes) * combinations(False)
    return len(selection.rows) * selection.seeds * per_group


def all_groups(plan: Plan) -> list[Group]:
    """Every group of the whole plan, app by app."""
    selection = plan.selection
    matrix = [_matrix_group(selection, row, seed) for row in selection.rows for seed in selection.seed_range]
    samples = _samples(plan, matrix)
    groups = [_boot_group(plan, row) for row in selection.boot_rows]
    for group in matrix:
        groups += [group, samples[group.id]] if group.id in samples else [group]
    order = {app: index for index, app in enumerate(dict.fromkeys(r.app for r in selection.rows + selection.boot_rows))}
    return sorted(groups, key=lambda group: order[group.row.app])


def _matrix_group(selection: Selection, row: Row, seed: int) -> Group:
    pairs = []
    for axes in _axis_values(selection):
        of_the_page = tuple((axis, value) for axis, value in axes if selection.axes[axis][value].changes_the_page)
        controls = tuple(Trial(row, control, seed, of_the_page) for control in CONTROLS)
        pairs += [Pair(Trial(row, mode, seed, axes), controls) for mode in selection.modes]
    return Group("matrix", row, seed, tuple(pairs))


def _axis_values(selection: Selection) -> Iterator[AxisValues]:
    choices = [[None, *((axis, value) for value in values)] for axis, values in sorted(selection.axes.items())]
    for combination in product(*choices):
        yield tuple(choice for choice in combination if choice)


def _boot_group(plan: Plan, row: Row) -> Group:
    subject, seed = plan.subject, plan.selection.seed_start
    declared = {"boot": True, "kill-switch": subject.kill_switch, "devtools": subject.devtools}
    checks = [check for check, applies in (declared | dict.fromkeys(CSP_CHECKS, subject.csp)).items() if applies]
    pairs = []
    for check in checks:
        control = Trial(row, CONTROL, seed, (("boot", check if check in CSP_CHECKS else "boot"),))
        pairs.append(Pair(Trial(row, plan.selection.modes[0], seed, (("boot", check),)), (control,)))
    return Group("boot", row, seed, tuple(pairs))


def _samples(plan: Plan, matrix: list[Group]) -> dict[str, Group]:
    def lottery(name: str) -> bytes:
        return hashlib.sha256(name.encode()).digest()

    def candidates(group: Group) -> list[Trial]:
        return [trial for trial in group.trials if not trial.axes]

    scenarios = {name: scenario.definition for name, scenario in plan.scenarios.items()}
    comparable = {name for name, scenario in scenarios.items() if scenario.oracle and scenario.clock != "real"}
    if plan.selection.clock == "real" or not plan.selection.clock_sample:
        return {}
    size = min(MOST_SAMPLE, max(LEAST_SAMPLE, count_trials(plan.selection) // TRIALS_PER_SAMPLE))
    samples = {}
    for group in sorted((g for g in matrix if g.row.scenario in comparable), key=lambda g: lottery(g.id))[:size]:
        trial = replace(min(candidates(group), key=lambda t: lottery(t.id)), axes=(("clock", "real"),))
        samples[group.id] = Group("sample", group.row, group.seed, (Pair(trial, ()),))
    return samples


def setup_of(plan: Plan, trial: Trial) -> Setup:
    selection, subject = plan.selection, plan.subject
    app, scenario = plan.apps[trial.row.app].definition, plan.scenarios[trial.row.scenario].definition
    overlay = Overlay()
    for axis, value in trial.axes:
        if axis in selection.axes:
            overlay = overlay.with_overlay(selection.axes[axis][value])
    browser = overlay.browser or selection.browser
    needs_real_clock = (
        scenario.clock == "real"
        or browser != "chromium"
        or overlay.conditions.need_real_clock
        or ("clock", "real") in trial.axes
    )
    url = (scenario.url or app.url).replace("{layer}", trial.row.layer).replace("{view}", scenario.view or "")
    if trial.boot_check == "kill-switch" and subject.kill_switch:
        address, mark, fragment = url.partition("#")
        url = f"{address}{'&' if '?' in address else '?'}{subject.kill_switch.query}{mark}{fragment}"
    csp = None
    if trial.boot_check in CSP_CHECKS and subject.csp:
        csp = (app.entry.lower().endswith(".html") and subject.csp.script_tag_policy) or subject.csp.policy
    return Setup(
        clock="real" if needs_real_clock else selection.clock,
        browser=browser,
        config=_config(subject, trial, overlay, with_model=plan.model is not None) if trial.with_subject else {},
        config_varied=trial.with_subject and bool(overlay.config),
        conditions=overlay.conditions,
        url=url,
        csp=csp,
        csp_everywhere=trial.boot_check == "csp-all",
    )


def _config(subject: Subject, trial: Trial, overlay: Overlay, *, with_model: bool) -> JsonObject:
    config = merged(subject.config, subject.model.config if with_model and subject.model else {})
    config = merged(merged(config, subject.modes[trial.mode].config), overlay.config)
    return merged(config, subject.devtools.config) if trial.boot_check == "devtools" and subject.devtools else config
