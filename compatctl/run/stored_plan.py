"""Takes up a plan that was made earlier, perhaps on another machine, and refuses if what it names has changed."""

from collections.abc import Iterator
from dataclasses import replace

from compatctl.builders.apps import resolve_app
from compatctl.builders.builder import Builder
from compatctl.builders.subject import PackedSubject, snapshot_hash
from compatctl.errors import UsageError
from compatctl.matrix.catalog import load_catalog
from compatctl.records.plan import Plan
from compatctl.run.folder import RunFolder
from compatctl.run.planning import Prepared, Sources, defined, find_model


def open_plan(folder: RunFolder, sources: Sources, builder: Builder) -> Prepared:
    """The subject and the scenarios come from the folder; the apps and the model must be found again."""
    plan = folder.read_plan()
    sources = sources.over(plan.subject_flags)
    if snapshot_hash(folder.subject) != plan.subject_info.hash:
        raise UsageError(f"{folder.subject} is not the subject that was planned. Copy the whole folder, or plan again.")
    catalog = load_catalog(sources.matrix)
    for name, planned in plan.apps.items():
        app = defined(catalog.apps, name, "app")
        if planned.info.resolved:
            # A tag may have moved since; the plan's versions stand.
            pinned = app.definition.model_copy(update={"packages": planned.info.resolved})
            app = replace(app, definition=pinned)
        if resolve_app(app, builder).hash != planned.info.hash:
            raise UsageError(f"The app {name} has changed since {folder.path} was planned. Restore it, or plan again.")
    is_stand_in = plan.subject_info.stand_in
    model = find_model(plan.subject, sources.model, builder, is_stand_in=is_stand_in) if plan.model else None
    if plan.model and (model is None or model[1] != plan.model):
        raise UsageError(
            f"{folder.path} was planned with the model {plan.model.hash[:12]}. Give its folder with --model."
        )
    return Prepared(
        plan, catalog, PackedSubject(plan.subject, plan.subject_info, folder.subject), model[0] if model else None
    )


def changes(old: Plan, new: Plan) -> Iterator[str]:
    if old.subject_info.hash != new.subject_info.hash or old.subject != new.subject:
        yield "the subject"
    if old.model != new.model:
        yield "the model"
    if old.selection != new.selection:
        yield "the selection"
    if old.known != new.known:
        yield "the known differences"
    if old.compatctl != new.compatctl:
        yield f"compatctl's version ({old.compatctl}, {new.compatctl})"
    yield from (f"the app {name}" for name, app in old.apps.items() if new.apps.get(name, app) != app)
    yield from (f"the scenario {name}" for name, was in old.scenarios.items() if new.scenarios.get(name, was) != was)
