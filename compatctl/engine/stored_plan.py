"""Takes up a plan that was made earlier, perhaps on another machine, and refuses if what it names has changed."""

from dataclasses import replace
from pathlib import Path

from compatctl.builders.apps import resolve_app
from compatctl.builders.builder import Builder
from compatctl.builders.materials import SiteFiles
from compatctl.builders.snapshot import PackedSubject, snapshot_hash
from compatctl.definitions.catalog import Catalog, load_catalog
from compatctl.engine.planning import Prepared, defined, find_model
from compatctl.errors import UsageError
from compatctl.masking.scenario import has_masks, masked_scenario
from compatctl.plan.plan import RULES, Plan
from compatctl.records.plan import Sources
from compatctl.sites.target import folder_hash
from compatctl.store.extension import Extension
from compatctl.store.folder import BESIDE_FOLDER, RunFolder
from compatctl.version import __version__


def open_plan(folder: RunFolder, given: Sources, builder: Builder, extension: Extension) -> Prepared:
    """The subject and the scenarios come from the folder; the apps and the model must be found again."""
    plan = folder.read_plan().model_copy(update={"rules": RULES})
    sources, packed = given.over(plan.sources), PackedSubject(plan.subject, plan.subject_info, folder.subject)
    require_planned_subject(folder, plan)
    catalog, found = load_catalog(sources.matrix), {}
    for name, planned in plan.apps.items():
        if planned.target:
            continue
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
    return Prepared(with_secrets(folder, plan, catalog), catalog, packed, model, found)


def stored_site(prepared: Prepared, folder: RunFolder, app: str, reset: str | None) -> SiteFiles:
    """For trials on a stored run's recording. The plan's paths start where it was made: here, or above its folder."""
    from compatctl.sites.running import installed, site_files  # slow to import

    target, recording = prepared.plan.targets[app], folder.recording_file(prepared.plan, app)
    if target.is_live and not reset:
        raise UsageError(f"{folder.path} was checked on a live backend. Start it, and give --reset again.")
    if not recording.is_file():
        raise UsageError(f"{recording} is missing, and has the recording. Copy it from where it was made.")
    sides = [side for side in (target.own, target.base) if side]
    home = Path()
    if any(side.folder_hash == "" for side in sides):
        home = installed(defined(prepared.catalog.apps, app, "app").sound())
    for start in (Path.cwd(), *folder.path.resolve().parents):
        folders = [(start / side.given, side.folder_hash) for side in sides if side.folder_hash]
        is_the_same = all(path.is_dir() and folder_hash(path) == expected for path, expected in folders)
        if is_the_same and (start / (target.suite or "")).exists():
            return site_files(target, start, home, recording, reset)
    raise UsageError(
        f"{target.suite or target.own.given} has changed since {folder.path} was made, or is not found from here. "
        "Run this where the check was started, or check again."
    )


def with_secrets(folder: RunFolder, plan: Plan, catalog: Catalog) -> Plan:
    """Where a folder came without its secrets, the scenarios' own files may still have them."""
    own_apps = {
        name: planned.model_copy(update={"definition": catalog.apps[name].definition})
        for name, planned in plan.apps.items()
        if planned.is_own and name in catalog.apps and not planned.target
    }
    plan = plan.model_copy(update={"apps": plan.apps | own_apps})
    for name, planned in plan.scenarios.items():
        if planned.is_own and has_masks(planned.definition):
            if name in catalog.scenarios:
                # Masks are numbered, so they fit only the scenario as it was.
                masked, originals = masked_scenario(name, catalog.scenarios[name].definition)
                plan = plan.with_secrets(originals if masked == planned.definition else {})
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
