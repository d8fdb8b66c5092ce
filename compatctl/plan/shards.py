"""Expected durations, and shards balanced by them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from compatctl.definitions.scenario import Scenario
from compatctl.plan.plan import Plan
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import Group, groups_as_asked, is_for_the_crawl, with_crawled_flows
from compatctl.records.plan import Shard

# Seconds of one worker for one trial, on two cores. Every machine must cut the same shards, so these are fixed.
VIRTUAL_LOAD_S = 0.25
VIRTUAL_SERVER_RENDER_S = 0.11
VIRTUAL_INPUT_S = 0.022
REAL_OVERLAPPED_S = 0.8
REAL_ALONE_S = 2.4
OTHER_BROWSER_S = 4.1
CHECK_MODULE_S = 0.7
MODEL_LOAD_S = 1.1
DEV_SERVER_S = 12
REAL_APP_LOAD_S, REAL_APP_STEP_S, STEPS_OF_A_CRAWL = 2.5, 0.35, 200


def expected_seconds(plan: Plan, groups: Sequence[Group]) -> list[float]:
    """For each group, how long it keeps one worker busy."""
    by_row: dict[tuple[object, ...], float] = {}
    for group in groups:
        if (group.kind, group.row) not in by_row:
            by_row[group.kind, group.row] = _group_seconds(plan, group)
    return [by_row[group.kind, group.row] for group in groups]


def _group_seconds(plan: Plan, group: Group) -> float:
    scenario = plan.scenarios[group.row.scenario].definition
    if plan.apps[group.row.app].target:
        steps = STEPS_OF_A_CRAWL if is_for_the_crawl(plan, group) else len(scenario.steps)
        return len(group.trials) * (REAL_APP_LOAD_S + REAL_APP_STEP_S * steps)
    virtual = VIRTUAL_LOAD_S + VIRTUAL_INPUT_S * _inputs(scenario)
    virtual += VIRTUAL_SERVER_RENDER_S * plan.apps[group.row.app].definition.server_rendered
    real = REAL_ALONE_S if plan.model and plan.selection.model_host == "page" else REAL_OVERLAPPED_S
    real = DEV_SERVER_S if plan.apps[group.row.app].definition.is_dev_server else real
    checks = CHECK_MODULE_S * sum(step.run_checks is not None for step in scenario.steps)
    total = 0.0
    for trial in group.trials:
        spec = spec_of(plan, trial)
        total += OTHER_BROWSER_S if spec.browser != "chromium" else real if spec.clock == "real" else virtual
        total += checks + MODEL_LOAD_S * any(subject.loads_model for subject in spec.subjects)
    return total


def _inputs(scenario: Scenario) -> int:
    return sum(len(step.type) + 1 if step.type else step.times for step in scenario.steps)


def planned_groups(plan: Plan) -> list[Group]:
    """The groups of this run: all of them, or its shard's."""
    groups = groups_as_asked(plan)
    return with_crawled_flows(plan, groups[slice(*plan.shard.groups)] if plan.shard else groups)


def as_shard(plan: Plan, index: int, count: int) -> Plan:
    indexes = assign_shards(expected_seconds(plan, groups_as_asked(plan)), count)
    groups = bisect_left(indexes, index), bisect_right(indexes, index)
    return plan.model_copy(update={"shard": Shard(index=index, count=count, groups=groups)})


def assign_shards(seconds: Sequence[float], count: int) -> list[int]:
    """Cuts the list into runs of equal duration, numbered from 1. Neighbours stay together, so few apps are built."""
    total, before, indexes = sum(seconds), 0.0, []
    for duration in seconds:
        indexes.append(min(count, 1 + int((before + duration / 2) / total * count)))
        before += duration
    return indexes
