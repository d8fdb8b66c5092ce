"""Runs the version that `--against` names, before the subject itself."""

from dataclasses import replace
from pathlib import Path

from compatctl.definitions.catalog import YAML_SUFFIXES, Catalog, ScenarioSource
from compatctl.engine.planning import Definitions, load_definitions
from compatctl.engine.session import Session
from compatctl.errors import UsageError
from compatctl.judge.against import other_version
from compatctl.judge.results import group_result
from compatctl.plan.plan import Plan
from compatctl.plan.trials import all_groups
from compatctl.store.folder import RunFolder
from compatctl.store.journal import Journal


def with_other_version(session: Session, plan: Plan) -> Plan:
    options = session.options.but(against=None, fail_fast=False, fail_on=None)
    other = _other_definitions(load_definitions(options.sources), str(session.options.against))
    shared = tuple(mode for mode in plan.selection.modes if mode in other.definition.modes)
    if plan.target:
        flows = {name: ScenarioSource(each.definition, each.files, True) for name, each in plan.scenarios.items()}
        catalog = replace(other.catalog, scenarios=flows)
        other = replace(other, catalog=catalog, target=plan.target, site=session.prepared.site)
        selection = plan.selection.model_copy(update={"modes": shared or tuple(other.definition.modes)})
    else:
        chosen = options.but(modes=shared or None, clock=plan.selection.clock)
        selection = chosen.select(other.catalog, other.definition)
    with session.beside_it(options) as (own, scratch):
        folder, its_plan = RunFolder(scratch), own.plan(other, selection)
        with folder.claimed():
            folder.create(its_plan, own.prepared.subject.folder)
            summary, cut_short = own.run_plan(its_plan, folder, traces_causes=False)
        if cut_short:
            raise cut_short
        journal = Journal(folder, its_plan)
        pairs = [pair for group in all_groups(its_plan) for pair in group_result(group, journal.judge(group)).pairs]
    against = other_version(its_plan, pairs, summary.package_checks, plan.selection.modes)
    return plan.model_copy(update={"against": against})


def _other_definitions(own: Definitions, given: str) -> Definitions:
    if _names_a_subject(own.catalog, given):
        own.catalog.subject(given, "--against")
        sources = own.sources.model_copy(update={"subject": given, "package": ()})
    else:
        packages = own.definition.packages
        if not packages:
            raise UsageError(f"--against {given}: {own.definition.name} has no npm package. Name a subject's file.")
        # Packages that are pinned alike are released together.
        names = [name for name, spec in packages.items() if spec == next(iter(packages.values()))]
        pins = [given] if given.partition("=")[0] in packages else [f"{name}={given}" for name in names]
        sources = own.sources.model_copy(update={"package": (*own.sources.package, *pins)})
    return replace(load_definitions(sources), fail_on="edge")


def _names_a_subject(catalog: Catalog, given: str) -> bool:
    path = Path(given).expanduser()
    files = [path, *(each for each in path.glob("*") if each.stem.lower() == "subject")]
    return given in catalog.subject_files or any(each.suffix.lower() in YAML_SUFFIXES for each in files)
