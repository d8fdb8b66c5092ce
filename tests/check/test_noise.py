"""What varies between a real app's controls costs its own key, and hides nothing beside it."""

from itertools import count, cycle
from uuid import UUID

import pytest

from compatctl.judge.comparer import compare, keys_of
from compatctl.judge.keys import Sides
from compatctl.plan.specs import comparisons_of
from compatctl.plan.trials import all_groups
from compatctl.values import hash_value
from tests.judge.made import changed, names, node, real_plan, results_of, visit


def judged(control, subject):
    """Each side is a function from a trial's number to what its page has."""
    numbers = count()

    def trials(side):
        return lambda *_: changed(visit(node("p", "Before"), node("p", "After")), page=side(next(numbers)))

    ((pair,),) = (each.pairs for each in results_of(real_plan(1), trials(control), trials(subject)))
    return pair.resolution.verdict, names(pair.resolution.differences)


@pytest.mark.parametrize(("items", "right"), [("3", ("pass", [])), ("4", ("fail", ["page:title"]))])
def test_an_id_that_varies_does_not_hide_a_fault_beside_it(items, right):
    def order(items):
        return lambda nth: {"title": f"order {UUID(hash_value(nth)[:32])} has {items} items"}

    assert judged(order("3"), order(items)) == right


@pytest.mark.parametrize(("focus", "right"), [("nothing", ("pass", [])), ("its own button", ("fail", ["page:focus"]))])
def test_a_focus_that_the_controls_race_for_is_noise_and_another_is_not(focus, right):
    assert judged(lambda nth: {"focus": ("input", "nothing")[nth % 2]}, lambda _: {"focus": focus}) == right


@pytest.mark.parametrize(("tools", "right"), [("cba", "pass"), ("acb", "pass"), ("ab", "fail")])
def test_an_order_that_the_controls_race_for_is_noise_and_a_lost_element_is_not(tools, right):
    orders = cycle(["abc", "bac", "bca"])

    def toolbar(ids):
        bar = node("nav", *(node("button", each, attributes={"id": each}) for each in ids))
        return visit(bar, node("p", "After"))

    ((pair,),) = (e.pairs for e in results_of(real_plan(1), lambda *_: toolbar(next(orders)), toolbar(tools)))
    assert pair.resolution.verdict == right


def test_a_subject_that_is_as_quick_as_the_first_control_is_not_blamed_for_the_others():
    plan = real_plan(1)
    trials = [visit(node("p", "Before"), node("p", "After"), cpu_ms=(20, ms)) for ms in (20, 900, 900, 900, 20)]
    sides = Sides(comparisons_of(plan, all_groups(plan)[-1])[0], trials, controls=4)
    assert compare(sides, keys_of(sides), lambda _: False).findings == []
