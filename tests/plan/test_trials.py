from functools import cache
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.definitions.catalog import builtin_root, load_catalog
from compatctl.definitions.matrix_file import Preset
from compatctl.definitions.scenario import Scenario
from compatctl.errors import UsageError
from compatctl.plan.latencies import LEAST_GAP_MS, Latencies, draw
from compatctl.plan.plan import Plan, PlannedApp, PlannedScenario
from compatctl.plan.selection import select
from compatctl.plan.shards import as_shard, assign_shards, planned_groups
from compatctl.plan.spec import TrialSpec
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import all_groups, count_trials
from compatctl.records.provenance import AppInfo, SubjectInfo

quick = settings(derandomize=True, deadline=None, max_examples=30)
SEEDS = st.integers(0, 2**52)


@cache
def definitions():
    catalog = load_catalog(builtin_root())
    return catalog, catalog.subject("standin").definition


def plan_of(**flags):
    """Trials depend on no build or package, so those parts of the plan are left out."""
    catalog, subject = definitions()
    return Plan.model_construct(
        selection=select(catalog, subject, "smoke", Preset(**flags)),
        subject=subject,
        subject_info=SubjectInfo(name="lib", version=None, hash="0"),
        apps={
            name: PlannedApp.model_construct(definition=app.definition, info=AppInfo(hash="0"))
            for name, app in catalog.apps.items()
        },
        scenarios={name: PlannedScenario(definition=each.definition) for name, each in catalog.scenarios.items()},
    )


def matrix_trials(plan):
    return [trial for group in all_groups(plan) if group.kind == "matrix" for trial in group.trials]


def test_ids_sort_their_axes_and_controls_vary_only_with_the_page():
    axes = {"profile": ("eager",), "page": ("cpu-4x",)}
    plan = plan_of(apps=("vue-vite",), scenarios=("a",), modes=("heal",), seed_start=4, axes=axes)
    trials = {trial.id.removeprefix("vue-vite/pinia/a/"): trial for trial in matrix_trials(plan)}
    assert set(trials) == {
        *("off/4", "off-repeat/4", "heal/4", "heal+profile=eager/4"),
        *("off+page=cpu-4x/4", "off-repeat+page=cpu-4x/4", "heal+page=cpu-4x/4", "heal+page=cpu-4x+profile=eager/4"),
    }
    varied, control = spec_of(plan, trials["heal+page=cpu-4x+profile=eager/4"]), spec_of(plan, trials["off/4"])
    assert (
        varied.subject.config["mode"],
        varied.subject.config["aggressiveness"],
        varied.subject.config["telemetry"],
    ) == (
        "heal",
        "eager",
        False,
    )
    assert (varied.clock, varied.conditions.cpu_slowdown) == ("real", 4)
    assert (control.clock, control.subjects, control.url) == ("virtual", (), "/pinia/search")


@quick
@given(axes=st.sets(st.sampled_from(["page", "profile", "detect"])), seeds=st.integers(1, 3))
def test_the_announced_count_is_the_number_of_distinct_trials(axes, seeds):
    plan = plan_of(apps=("vue-vite",), seeds=seeds, axes=dict.fromkeys(axes, "all"))
    ids = [trial.id for trial in matrix_trials(plan)]
    assert len(ids) == len(set(ids)) == count_trials(plan.selection)


@quick
@given(count=st.integers(1, 40))
def test_shards_together_hold_each_group_once(count):
    plan = plan_of()
    shards = [as_shard(plan, index + 1, count) for index in range(count)]
    assert [group.id for shard in shards for group in planned_groups(shard)] == [g.id for g in all_groups(plan)]


@quick
@given(seconds=st.lists(st.floats(0.01, 50), min_size=1, max_size=80), count=st.integers(1, 12))
def test_no_shard_is_more_than_one_group_from_its_share(seconds, count):
    indexes = assign_shards(seconds, count)
    for shard in range(1, count + 1):
        load = sum(each for each, index in zip(seconds, indexes, strict=True) if index == shard)
        assert abs(load - sum(seconds) / count) <= max(seconds) + 1e-6


def test_draws_cover_their_whole_range():
    assert {draw((10, 14), seed) for seed in range(100)} == {10, 11, 12, 13, 14}


@quick
@given(seed=SEEDS, order=st.permutations(range(5)))
def test_a_latency_depends_on_the_call_alone(seed, order):
    scenario = definitions()[0].scenarios["d"].definition
    first, second = Latencies("d", scenario, seed), Latencies("d", scenario, seed)
    in_order = {n: first.of("updateTodo", {"id": str(n), "done": True}, 0) for n in range(5)}
    assert {n: second.of("updateTodo", {"done": True, "id": n}, 0) for n in order} == in_order
    assert all(150 <= latency.ms <= 450 for latency in in_order.values())


@quick
@given(seed=SEEDS)
def test_the_typeaheads_answers_are_apart_and_the_last_one_is_stale(seed):
    scenario = definitions()[0].scenarios["a"].definition
    latencies = Latencies("a", scenario, seed)
    drawn = [latencies.of("search", args, 0) for args in scenario.routes["search"].race.calls]
    dues = [latency.ms + latency.race_offset_ms for latency in drawn]
    assert all(abs(one - other) >= LEAST_GAP_MS for one, other in combinations(dues, 2))
    assert max(dues) != dues[-1]


def test_a_race_that_cannot_be_kept_apart_is_refused():
    route = {"request": "GET /api/x", "latency": [10, 20], "race": {"every_ms": 0, "calls": [{"q": 1}, {"q": 2}]}}
    with pytest.raises(UsageError, match="Widen the latencies"):
        Latencies("tight", Scenario(view="search", routes={"x": route}), 1)


def test_a_spec_is_plain_data_and_its_key_follows_its_content():
    plan = plan_of(apps=("vue-vite",), scenarios=("a",), seeds=2)
    specs = {trial.id.removeprefix("vue-vite/pinia/a/"): spec_of(plan, trial) for trial in matrix_trials(plan)}
    assert all(TrialSpec.model_validate_json(spec.model_dump_json()) == spec for spec in specs.values())
    assert specs["off/1"].key == specs["off/1"].but(name=specs["heal/2"].name).key
    assert len({specs[name].key for name in ("off/1", "off/2", "heal/1", "guard/1")}) == 4
