"""Takes up a plan that was made earlier, perhaps on another machine, and refuses if what it names has changed."""

from dataclasses import replace

from compatctl.builders.apps import resolve_app
from compatctl.builders.builder import Builder
from compatctl.builders.snapshot import PackedSubject, snapshot_hash
from compatctl.definitions.catalog import Catalog, load_catalog
from compatctl.engine.planning import Prepared, defined, find_model
from compatctl.engine.site_files import stored_site_files
from compatctl.errors import UsageError
from compatctl.masking.scenario import has_masks, masked_scenario
from compatctl.plan.plan import Plan
from compatctl.records.plan import Sources
from compatctl.store.extension import Extension
from compatctl.store.folder import BESIDE_FOLDER, RunFolder
from compatctl.version import __version__


def open_plan(folder: RunFolder, given: Sources, builder: Builder, extension: Extension, reset: str | None) -> Prepared:
    """The subject and the scenarios come from the folder; the apps and the model must be found again."""
    plan = folder.read_plan()
    sources, packed = given.over(plan.sources), PackedSubject(plan.subject, plan.subject_info, folder.subject)
    require_planned_subject(folder, plan)
    catalog, found = load_catalog(sources.matrix), {}
    for name, planned in () if plan.target else plan.apps.items():
        app = defined(catalog.apps, name, "app").sound()
        # A tag may have moved since; the plan's versions stand.
        info = resolve_app(
            replace(app, definition=app.definition.model_copy(update={"packages": planned.info.resolved})), builder
        )
        if info.hash != planned.info.hash and (app.is_own or plan.compatctl == __version__):
            raise UsageError(f"The app {name} has changed since {folder.path} was planned. Restore it, or plan again.")
        found[name] = info
    model, described = find_model(packed, sources.model, builder, extension) if plan.model else (None, None)
    if plan.model and described != plan.model:
        raise UsageError(
            f"{folder.path} was planned with the model {plan.model.hash[:12]}. Give its folder with --model."
        )
    site = stored_site_files(plan.target, folder, reset) if plan.target else None
    return Prepared(with_secrets(folder, plan, catalog), catalog, packed, model, found, site)


def with_secrets(folder: RunFolder, plan: Plan, catalog: Catalog) -> Plan:
    """Where a folder came without its secrets, the scenarios' own files may still have them."""
    for name, planned in plan.scenarios.items():
        if planned.is_own and has_masks(planned.definition):
            if name in catalog.scenarios:
                plan = plan.with_secrets(masked_scenario(catalog.scenarios[name].definition)[1])
            if has_masks(plan.scenarios[name].definition):
                raise UsageError(
                    f"{folder.secrets_file} is missing, and has what the scenario {name} types and is told. "
                    "Copy it from where the run was planned, or give the --matrix that it was planned with."
                )
    return plan


def require_planned_subject(folder: RunFolder, plan: Plan) -> None:
    beside = {folder.path / BESIDE_FOLDER / name: each.info for name, each in plan.beside.items()}
    for packed, info in ({folder.subject: plan.subject_info} | beside).items():
        if info.hash and snapshot_hash(packed) != info.hash:
            raise UsageError(f"{packed} is not the subject that was planned. Copy the whole folder, or plan again.")
