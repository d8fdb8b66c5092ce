"""Plans over the built-in scenarios, and trial records written by the tests."""

from functools import cache

from compatctl.definitions.catalog import load_catalog
from compatctl.definitions.matrix_file import Preset
from compatctl.definitions.subject import Subject
from compatctl.genclass.extension import GenClass
from compatctl.genclass.records import Totals
from compatctl.judge import promises
from compatctl.judge.group import GroupJudge
from compatctl.judge.results import group_result
from compatctl.judge.summary import summarise
from compatctl.plan.plan import RULES, Plan, PlannedApp, PlannedScenario
from compatctl.plan.selection import select
from compatctl.plan.specs import comparisons_of
from compatctl.plan.trials import all_groups
from compatctl.records.provenance import AppInfo, SubjectInfo
from compatctl.records.trial import Activity, ApiCall, Element, Event, PageError, TrialRecord

catalog = cache(lambda: load_catalog(None))
BOOM = PageError(kind="uncaught", name="TypeError", message="boom")


def scenario(name):
    return catalog().scenarios[name].definition


def node(tag, *children, test_id=None, **fields):
    attributes = fields.pop("attributes", {}) | ({"data-testid": test_id} if test_id else {})
    return Element(tag=tag, attributes=attributes, children=children, **fields)


def record(**fields):
    usual = {"id": "", "group": "", "attempt": 1, "clock": "virtual", "ending": "completed", "dom": node("main")}
    return TrialRecord(**usual | {"activity": Activity(loaded=True)} | fields)


def changed(trial, **fields):
    return trial.model_copy(update=fields)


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


def broken(promise, definition, control, subject, repeat=None):
    return promises.broken(promises.Terms(promise, definition), [control, repeat or control], subject)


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


def played(plan, group, outcome, server_import=None):
    """Gives the judge a record for each trial that it asks for, as a run does."""
    return play_on(GroupJudge(comparisons_of(plan, group), server_import=server_import), outcome)


def play_on(judge, outcome):
    while (wanted := judge.next_trials())[1]:
        for trial in (spec.name for spec in wanted[1]):
            judge.add(changed(outcome(trial, wanted[0]), id=trial.id, attempt=wanted[0]))
    return judge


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
