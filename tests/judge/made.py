"""Plans over the built-in scenarios or a made-up real app, and trial records written by the tests."""

from dataclasses import replace
from functools import cache

from compatctl.definitions.app import Layer
from compatctl.definitions.catalog import load_catalog
from compatctl.definitions.matrix_file import Preset
from compatctl.definitions.scenario import Scenario
from compatctl.definitions.step import Step
from compatctl.definitions.subject import Subject
from compatctl.genclass.extension import GenClass
from compatctl.genclass.records import Totals
from compatctl.judge.comparer import compare, keys_of
from compatctl.judge.differences import distinct
from compatctl.judge.group import GroupJudge
from compatctl.judge.keys import Sides
from compatctl.judge.results import group_result
from compatctl.judge.summary import summarise
from compatctl.plan.plan import RULES, Plan, PlannedApp, PlannedScenario, Row
from compatctl.plan.selection import select
from compatctl.plan.specs import comparisons_of
from compatctl.plan.target import SERVED_APP, Side, Target
from compatctl.plan.trials import all_groups
from compatctl.records.page import Element, Observation
from compatctl.records.provenance import AppInfo, SubjectInfo
from compatctl.records.trial import Activity, ApiCall, Event, PageError, TrialRecord

catalog = cache(lambda: load_catalog(None))
BOOM = PageError(kind="uncaught", name="TypeError", message="boom")


def scenario(name):
    return catalog().scenarios[name].definition


def node(tag, *children, test_id=None, **fields):
    """An element that holds its children themselves. A record holds their numbers."""
    attributes = fields.pop("attributes", {}) | ({"data-testid": test_id} if test_id else {})
    return Element(tag=tag, attributes=attributes, **fields).model_copy(update={"children": children})


def _numbered(element, elements):
    children = tuple(each if isinstance(each, str) else _numbered(each, elements) for each in element.children)
    elements.append(element.model_copy(update={"children": children}))
    return len(elements) - 1


def _page(dom):
    """The fields of a scripted trial that ends with `dom` as the app's root, or with no root."""
    elements, root = [], [dom.model_copy(update={"is_root": True})] if dom else []
    document = _numbered(node("html", node("body", *root)), elements)
    steps = Observation(after="loading the page"), Observation(after="the last step", document=document)
    return {"elements": tuple(elements), "steps": steps}


def dom_of(trial):
    def whole(element):
        children = (each if isinstance(each, str) else whole(trial.elements[each]) for each in element.children)
        return element.model_copy(update={"children": tuple(children)})

    return whole(next(each for each in reversed(trial.elements) if each.is_root))


def record(**fields):
    usual = {"id": "", "group": "", "attempt": 1, "clock": "virtual", "ending": "completed"}
    page = _page(fields.pop("dom", node("main")))
    return TrialRecord(**usual | {"activity": Activity(loaded=True)} | page | fields)


def changed(trial, **fields):
    page = _page(fields.pop("dom")) if "dom" in fields else {}
    return trial.model_copy(update=page | fields)


def with_child(trial, *children):
    root = dom_of(trial)
    return changed(trial, dom=root.model_copy(update={"children": (*root.children, *children)}))


def visit(*screens, calls=(), stored=(), cpu_ms=(), **fields):
    """A real app's trial. It has what <body> holds after the load and each step; likewise web storage and CPU time."""
    elements, steps = [], []
    for at, screen in enumerate(screens):
        step = Observation(
            after=f"click #step-{at}" if at else "loading the page",
            document=_numbered(node("html", node("body", screen, is_root=True)), elements),
            storage={"local": stored[at]} if stored else None,
            cpu_ms=cpu_ms[at] if cpu_ms else 20,
            calls=sum(each.step <= at for each in calls),
        )
        steps.append(step)
    steps.append(steps[-1].model_copy(update={"after": "the last step", "cpu_ms": 0}))
    own = {"elements": tuple(elements), "steps": tuple(steps), "storage": steps[-1].storage}
    return record(**own | {"other_calls": tuple(calls)} | fields)


def called(request, step=1, body=None, **fields):
    """A real app's call, such as `PUT /notes/1`."""
    method, path = request.split()
    usual = {"writes": method != "GET", "status": 200}
    return ApiCall(method=method, path=path, step=step, body=body, **usual | fields)


def ended(name, screen=None, server=None, **fields):
    """The scenario's right ending, but for the readings and keys given. Each reading is a list on the page."""
    definition = scenario(name)
    right = definition.oracle.right if definition.oracle else None
    screen = {key: tuple(texts) for key, texts in ((right.screen if right else {}) | (screen or {})).items()}
    lists = [
        node("ul", *(node("li", text, test_id=f"{key}-row", readings=(key,)) for text in texts), test_id=key)
        for key, texts in screen.items()
    ]
    state = definition.state | (right.server if right else {}) | (server or {})
    return record(**{"dom": node("main", *lists), "screen": screen, "server": state} | fields)


def ended_wrong(name, **fields):
    wrong = scenario(name).oracle.wrong[0]
    return ended(name, wrong.screen, wrong.server, **fields)


def read(route="search", **fields):
    return ApiCall(**{"method": "GET", "path": f"/api/{route}", "route": route, "status": 200} | fields)


def write(route="create", **fields):
    return read(route, **{"method": "POST", "writes": True, "resource": "items"} | fields)


def traffic(*calls, overlapping=False):
    """The fields of a record in which each call is answered before the next is sent, or all are sent first."""
    events = [(kind, index) for index in range(len(calls)) for kind in ("request", "answer")]
    if overlapping:
        events.sort(key=lambda event: event[0] == "answer")
    schedule = tuple(Event(at_ms=0, kind=kind, what="", call=index) for kind, index in events)
    return {"requests": calls, "schedule": schedule}


@cache
def _comparison(promise):
    plan = plan_for("f", promise)
    return comparisons_of(plan, all_groups(plan)[-1])[0]


def broken(promise, definition, control, subject, repeat=None):
    """What one attempt holds against the subject, before anything is confirmed."""
    comparison = _comparison(promise)
    candidate = comparison.candidate.but(backend=comparison.candidate.backend.but(scenario=definition))
    sides = Sides(replace(comparison, candidate=candidate), [control, repeat or control, subject], 2)
    return distinct(each.difference for each in compare(sides, keys_of(sides), lambda _: False).findings)


def names(differences):
    return sorted({found.name for found in differences})


def plan_for(name, promise="transparent", *, app="plain-html", seeds=1, clock="real", known=(), **subject_keys):
    subject = Subject(name="lib", entry="init.js", modes={"on": {"promise": promise}}, **subject_keys)
    source = catalog().apps[app]
    flags = Preset(apps=(app,), layers=(next(iter(source.layers)),), scenarios=(name,), seeds=seeds, clock=clock)
    layers = {key: layer.definition for key, layer in source.layers.items()}
    return Plan(
        compatctl="0",
        rules=RULES,
        selection=select(catalog(), subject, flags=flags),
        subject=subject,
        subject_info=SubjectInfo(name="lib", version=None, hash="0"),
        apps={app: PlannedApp(definition=source.definition, layers=layers, info=AppInfo(hash="0"))},
        scenarios={key: PlannedScenario(definition=scenario(key)) for key in catalog().scenarios},
        known=known,
    )


def real_plan(steps, promise="transparent", **keys):
    """Of one flow of so many clicks, on a real app."""
    plan, row = plan_for("f", promise, **keys), Row(app="shop", layer="app", scenario="flow")
    target = Target(own=Side(given="http://localhost:3000", origin="http://localhost:3000"))
    app = PlannedApp(definition=SERVED_APP, layers={"app": Layer(primary=True)}, info=AppInfo(hash="0"), target=target)
    flow = Scenario(apps=("shop",), steps=tuple(Step(click=f"#step-{at + 1}") for at in range(steps)))
    selection = changed(plan.selection, rows=(row,), boot_rows=())
    return changed(plan, selection=selection, apps={"shop": app}, scenarios={"flow": PlannedScenario(definition=flow)})


def played(plan, group, outcome, server_import=None):
    """Gives the judge a record for each trial that it asks for, as a run does."""
    return play_on(GroupJudge(comparisons_of(plan, group), server_import=server_import), outcome)


def play_on(judge, outcome):
    while (wanted := judge.next_trials())[1]:
        for spec in wanted[1]:
            made = outcome(spec.name, wanted[0])
            judge.add(changed(_cut(made, spec) if spec.is_partial else made, id=spec.name.id, attempt=wanted[0]))
    return judge


def _cut(trial, spec):
    """What is left of a trial that ran only some of its steps or checks."""
    fields = {"is_partial": True, "checks": tuple(e for e in trial.checks if e.name not in spec.skipped_checks)}
    if spec.site and trial.ending == "completed":
        steps = trial.steps[: len(spec.steps) + 1]
        calls = tuple(each for each in trial.other_calls if each.step <= len(spec.steps))
        fields |= {"steps": (*steps, changed(steps[-1], after="the last step", cpu_ms=0)), "other_calls": calls}
    return changed(trial, **fields)


def results_of(plan, control, subject, repeat=None):
    """Each side is a record, or a function of the trial and the attempt. The boot checks all go well."""

    def outcome(trial, attempt):
        if trial.boot:
            return ended("h")
        side = {"off": control, "off-repeat": repeat or control}.get(trial.mode, subject)
        return side(trial, attempt) if callable(side) else side

    return [group_result(group, played(plan, group, outcome)) for group in all_groups(plan)]


def summary_of(plan, control, subject, repeat=None):
    results = results_of(plan, control, subject, repeat)
    pairs = [pair for result in results if result.group.kind == "matrix" for pair in result.pairs]
    return GenClass().with_totals(summarise(plan, results, []), plan, pairs)


def by_attempt(*records):
    return lambda _, attempt: records[min(attempt, len(records)) - 1]


def totals_of(summary):
    return Totals.model_validate(summary.model_extra)
