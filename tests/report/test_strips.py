"""Which pictures report.html shows of a flow."""

from compatctl.report.files import render_all
from compatctl.report.flow_views import PICTURE_BYTES, flow_views
from compatctl.report.strips import LEFT_OUT, SAME
from tests.report.made_up import PASS, cell
from tests.report.real import FLOW, STEPS, TOTAL, check_of, context_with, failed_flow, pictured

HOME, CART, SAVED, BROKEN = (f"/9j/{word}" for word in ("home", "cart", "saved", "broken"))
CONTROL = pictured("off", [HOME, CART, "", SAVED, ""])
SUBJECT = pictured("default", [HOME, CART, "", BROKEN, ""])


def parting(*records, differences=()):
    [view] = flow_views(check_of(failed_flow(*differences)), context_with(*records))
    return view.problems[0].parting


def at_step(step):
    return TOTAL.model_copy(update={"step": step, "locator": f"at-{step}"})


def test_a_passing_flow_is_the_strip_of_the_control_that_completed():
    crashed = pictured("off-repeat", [HOME], STEPS[:1], ending="crashed")
    moved = pictured("off-repeat+clock=real", [HOME, CART, "", SAVED, ""])
    [view] = flow_views(check_of(), context_with(crashed, SUBJECT, moved))
    assert (view.title, view.steps, view.problems) == ("Open the cart and save", 3, [])
    assert [(each.caption, each.address, each.picture or each.absence) for each in view.frames] == [
        ("The page loads", "/", HOME),
        ('1. click the link "Cart"', "/cart", CART),
        ("2. press Escape", "", SAME),
        ('3. click the button "Save"', "", SAVED),
    ]


def test_a_failure_opens_at_the_earliest_step_that_differs():
    found = parting(CONTROL, SUBJECT, differences=(at_step(None), at_step(3), at_step(4)))
    assert (found.when, found.pictures, found.remark) == ('at step 3, click the button "Save"', (SAVED, BROKEN), "")


def test_a_known_difference_does_not_choose_the_step():
    flow = failed_flow(at_step(1), at_step(3)).model_copy(update={"known": ("dom:at-1",)})
    assert flow_views(check_of(flow), context_with(CONTROL, SUBJECT))[0].differing_steps == [3]


def test_a_step_that_changed_nothing_has_the_picture_before_it():
    found = parting(CONTROL, SUBJECT, differences=(at_step(2),))
    assert found.pictures == (CART, CART) and "looks the same" in found.remark


def test_a_difference_of_no_step_shows_at_the_end():
    [view] = flow_views(check_of(failed_flow(at_step(None))), context_with(CONTROL, SUBJECT))
    assert (view.problems[0].parting.when, view.frames[-1].caption) == ("at the end", "At the end")


def test_a_step_that_could_not_be_taken_is_beside_the_controls_result_of_it():
    stuck = pictured("default", [HOME, BROKEN], (STEPS[0], STEPS[-1]), ending="missed-step", detail="no link Cart")
    found = parting(CONTROL, stuck, differences=(at_step(1),))
    assert (found.when, found.pictures) == ('at step 1, click the link "Cart"', (CART, BROKEN))
    assert found.remark.endswith("no link Cart")


def test_an_attempt_that_stopped_at_the_difference_still_names_its_step():
    short = [
        pictured(mode, [HOME, last, ""], (*STEPS[:2], STEPS[-1])) for mode, last in (("off", CART), ("default", BROKEN))
    ]
    whole = pictured("off-repeat", [HOME, CART, "", SAVED, ""], attempt=1)
    [view] = flow_views(check_of(failed_flow(at_step(1))), context_with(whole, *short))
    assert (view.problems[0].parting.when, view.steps) == ('at step 1, click the link "Cart"', 3)


def test_pictures_of_another_attempt_say_so():
    assert "another attempt" in parting(CONTROL, SUBJECT.model_copy(update={"attempt": 5})).remark


def test_failing_flows_come_first():
    run = check_of(cell(FLOW, {1: PASS}), failed_flow(name="app/default/crawl-2/default"))
    assert [(view.name, view.state) for view in flow_views(run, context_with())] == [
        ("crawl-2", "fail"),
        ("crawl-1", "pass"),
    ]


def test_many_long_flows_share_the_room_and_a_failure_keeps_its_pair():
    steps, pictures = [f"click {n}" for n in range(60)], [f"/9j/{n}" + "A" * 20_000 for n in range(60)]
    records = [pictured("off", pictures, steps, f"crawl-{n}") for n in range(30)]
    cells = [cell(f"app/default/crawl-{n}/default", {1: PASS}) for n in range(29)]
    run = check_of(*cells, failed_flow(name="app/default/crawl-29/default"))
    context = context_with(*records, pictured("default", pictures[::-1], steps, "crawl-29"))
    views = flow_views(run, context)
    assert views[0].problems[0].parting.pictures == (pictures[3], pictures[-4])
    for view in views:
        kept = [each.step for each in view.frames if each.picture]
        assert len(view.frames) == 60 and kept[0] == 0 and kept[-1] >= 45 and view.frames[1].absence == LEFT_OUT
    assert len(render_all(run, context)["report.html"]) < PICTURE_BYTES * 1.1
