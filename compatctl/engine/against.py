"""The version that `--against` names, which is run before the subject itself."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from compatctl.definitions.catalog import Catalog
from compatctl.definitions.sources import ENTRY_SUFFIXES, YAML_SUFFIXES
from compatctl.engine.planning import Definitions, load_definitions
from compatctl.engine.session import Session
from compatctl.errors import UsageError
from compatctl.judge.against import other_version
from compatctl.judge.results import GroupResult
from compatctl.plan.plan import OtherVersion, Plan, Selection
from compatctl.store.journal import Journal


def other_definitions(session: Session, plan: Plan, given: str) -> tuple[Definitions, Selection]:
    sources = session.options.sources.over(plan.sources)
    other = _other_definitions(load_definitions(sources), given)
    shared = tuple(mode for mode in plan.selection.modes if mode in other.definition.modes)
    if plan.targets:
        other = replace(other, catalog=session.prepared.catalog)
    return other, plan.selection.model_copy(update={"modes": shared or tuple(other.definition.modes)})


def what_it_showed(journal: Journal, results: Mapping[str, GroupResult], modes: Sequence[str]) -> OtherVersion:
    checks = next((build.package_checks for build in reversed(journal.builds) if build.package_checks), ())
    return other_version(journal.plan, [pair for result in results.values() for pair in result.pairs], checks, modes)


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
    suffixes = (*YAML_SUFFIXES, *ENTRY_SUFFIXES) if path.is_file() else YAML_SUFFIXES
    return given in catalog.subject_files or any(each.suffix.lower() in suffixes for each in files)
