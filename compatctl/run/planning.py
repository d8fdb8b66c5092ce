"""Resolves what the user asked for into a plan, with the subject packed beside it."""

import os
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TypeVar

from compatctl import __version__
from compatctl.builders.apps import resolve_app
from compatctl.builders.builder import Builder
from compatctl.builders.registry import fetch_package
from compatctl.builders.subject import PackedSubject, pack_subject
from compatctl.errors import UsageError
from compatctl.matrix.catalog import Catalog, SubjectSource, load_catalog, require_path
from compatctl.matrix.draws import Latencies
from compatctl.matrix.known import read_known
from compatctl.matrix.subject import KnownDifference, Subject
from compatctl.records.plan import Plan, PlannedApp, PlannedScenario, Selection
from compatctl.records.provenance import ModelInfo

MODEL_VARIABLE = "COMPAT_MODEL_DIR"

Source = TypeVar("Source")


@dataclass(frozen=True)
class Sources:
    """Where the subject and the definitions come from. Each field is the flag of that name."""

    subject: str | None = None
    package: tuple[str, ...] = ()
    model: Path | None = None
    matrix: Path | None = None
    known: Path | None = None

    def flags(self) -> tuple[str, ...]:
        """With paths relative to the current folder, since no stored file holds an absolute one."""
        words: list[str] = []
        for name, value in vars(self).items():
            for item in value if isinstance(value, tuple) else filter(None, [value]):
                package, mark, spec = str(item).partition("=") if name == "package" else ("", "", str(item))
                words += [f"--{name}", f"{package}{mark}{_relative(spec)}"]
        return tuple(words)

    def over(self, stored_flags: tuple[str, ...]) -> "Sources":
        """Fills what was not given from the flags of an earlier run."""
        pairs = list(zip(stored_flags[::2], stored_flags[1::2], strict=True))
        stored = {flag.removeprefix("--"): value for flag, value in pairs}
        paths = {name: Path(stored[name]) for name in ("model", "matrix", "known") if name in stored}
        earlier = Sources(stored.get("subject"), tuple(v for flag, v in pairs if flag == "--package"), **paths)
        return replace(earlier, **{f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name)})

    def replacements(self) -> dict[str, str]:
        for item in self.package:
            if not all(item.partition("=")):
                raise UsageError(f"--package {item}: write NAME=SPEC, such as posthog-js=1.327.0 or my-lib=./dist.tgz.")
        return {name: spec for name, _, spec in (item.partition("=") for item in self.package)}


def _relative(spec: str) -> str:
    return os.path.join(".", os.path.relpath(spec)).replace("./../", "../", 1) if os.path.isabs(spec) else spec


@dataclass(frozen=True)
class Definitions:
    sources: Sources
    catalog: Catalog
    subject: SubjectSource
    known: tuple[KnownDifference, ...]


def load_definitions(sources: Sources) -> Definitions:
    catalog = load_catalog(sources.matrix)
    subject = catalog.subject(sources.subject) if sources.subject else None
    known = read_known(sources.known) if sources.known else None
    for file, document in reversed(catalog.matrices):
        if subject is None and file.subject:
            subject = catalog.subject(file.subject, document.where("subject"), document.path.parent)
        if known is None and file.known:
            require_path(document.path.parent / file.known, document.where("known"), is_folder=False)
            known = read_known(document.path.parent / file.known)
    assert subject is not None, "the built-in matrix names a subject"
    return Definitions(sources, catalog, subject, subject.definition.known + (known or ()))


@dataclass(frozen=True)
class Prepared:
    """A plan with what is needed to build it."""

    plan: Plan
    catalog: Catalog
    subject: PackedSubject
    model: Path | None


def make_plan(definitions: Definitions, selection: Selection, snapshot: Path, builder: Builder) -> Prepared:
    catalog, sources = definitions.catalog, definitions.sources
    rows = selection.rows + selection.boot_rows
    scenarios = {name: _scenario(catalog, name, selection) for name in dict.fromkeys(row.scenario for row in rows)}
    packed = pack_subject(definitions.subject, sources.replacements(), snapshot, builder)
    model = find_model(packed.definition, sources.model, builder, is_stand_in=packed.info.stand_in)
    plan = Plan(
        compatctl=__version__,
        selection=selection,
        subject=packed.definition,
        subject_info=packed.info,
        model=model[1] if model else None,
        apps={name: _app(catalog, name, builder) for name in dict.fromkeys(row.app for row in rows)},
        scenarios=scenarios,
        known=definitions.known,
        subject_flags=sources.flags(),
    )
    return Prepared(plan, catalog, packed, model[0] if model else None)


def _app(catalog: Catalog, name: str, builder: Builder) -> PlannedApp:
    app = defined(catalog.apps, name, "app")
    layers = {key: layer.definition for key, layer in app.layers.items()}
    return PlannedApp(definition=app.definition, layers=layers, info=resolve_app(app, builder))


def find_model(
    subject: Subject, given: Path | None, builder: Builder, *, is_stand_in: bool
) -> tuple[Path, ModelInfo] | None:
    if subject.model is None:
        if given:
            raise UsageError(f"--model: the subject {subject.name} takes no model. Leave the flag out.")
        return None
    folder = given or (Path(named) if (named := os.environ.get(MODEL_VARIABLE)) else None)
    if folder is None and subject.model.package and not is_stand_in:
        try:
            folder = fetch_package(subject.model.package, builder) / subject.model.folder
        except UsageError as error:
            raise UsageError(f"{error}\nOr give the model's folder with --model or {MODEL_VARIABLE}.") from None
    if folder is None:
        return None
    from compatctl.model.manifest import quick_check  # onnxruntime is slow to import

    if (folder / subject.model.folder / "model.json").is_file():
        folder /= subject.model.folder  # the whole npm package was given
    return folder.resolve(), quick_check(folder)


def defined(definitions: dict[str, Source], name: str, kind: str) -> Source:
    if name not in definitions:
        raise UsageError(f"The plan's {kind} {name!r} is not defined here. Give the --matrix that it was planned with.")
    return definitions[name]


def _scenario(catalog: Catalog, name: str, selection: Selection) -> PlannedScenario:
    source = defined(catalog.scenarios, name, "scenario")
    for seed in selection.seed_range:
        Latencies(name, source.definition, seed)
    if source.is_own and (schema := source.definition.graphql):
        from graphql import GraphQLError, build_schema  # slow to import

        try:
            build_schema(source.files[schema])
        except (GraphQLError, TypeError) as error:
            raise UsageError(f"{schema}, of scenario {name}: not a GraphQL schema. {error}") from None
    return PlannedScenario(definition=source.definition, files=source.files)
