from itertools import permutations

import pytest

from compatctl.engine.attempting import one_attempt
from compatctl.engine.turns import Turn
from compatctl.masking.run import Masking
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import all_groups
from tests.judge.made import plan_for, record


def turn_of(scenario, attempt, **keys):
    plan = plan_for(scenario, **keys)
    group = next(each for each in all_groups(plan) if each.kind == "matrix")
    task = one_attempt(None, group.id, attempt, [spec_of(plan, trial) for trial in group.trials])
    return Turn(task, next(task))


@pytest.mark.parametrize(
    ("scenario", "attempt", "keys", "tabs"),
    [
        ("calls", 1, {}, 3),
        ("f", 1, {"clock": "virtual"}, 1),
        ("f", 2, {"clock": "virtual"}, 3),
        ("f", 2, {"clock": "real"}, 1),
        ("f", 2, {"clock": "virtual", "app": "next-app"}, 1),
    ],
)
def test_a_groups_sides_run_at_once_where_that_gains_time(scenario, attempt, keys, tabs):
    assert len(turn_of(scenario, attempt, **keys).shares()) == tabs


@pytest.mark.parametrize("arrivals", list(permutations(range(3))))
def test_records_are_taken_in_the_order_of_their_trials_however_they_arrive(arrivals):
    turn, masking, taken = turn_of("calls", 1), Masking("key"), []
    names = [order.spec.name.id for order in turn.orders]
    for place in arrivals:
        assert not turn.is_over
        taken += turn.take(place, record(id=names[place]), masking)
    assert turn.is_over
    assert [each.id for each in taken] == [each.id for each in turn.records] == names
