"""Finds every definition: the built-in ones, then those beside the user's matrix.yaml."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from compatctl.definitions.app import AS_IT_IS, HOT_EDITED_TAG, App, Layer
from compatctl.definitions.base import check_name
from compatctl.definitions.document import Document
from compatctl.definitions.flows import flow_name, flows_of
from compatctl.definitions.matrix_file import MatrixFile
from compatctl.definitions.scenario import Scenario
from compatctl.definitions.sources import (
    ENTRY_SUFFIXES,
    SNIPPET_SUFFIXES,
    YAML_SUFFIXES,
    ScenarioSource,
    read_uploads,
    require_path,
)
from compatctl.definitions.subject import IN_A_PACKAGE, Subject
from compatctl.definitions.yaml_file import read_document, read_text, validate
from compatctl.errors import UsageError, require_known

ONLY_LAYER = "default"


def builtin_root() -> Path:
    package = Path(__file__).resolve().parent.parent
    return package / "builtin" if (package / "builtin").is_dir() else package.parent


@dataclass(frozen=True)
class LayerSource:
    definition: Layer
    folder: Path | None
    """None for the one layer of an app that has none."""


@dataclass(frozen=True)
class AppSource:
    id: str
    definition: App
    folder: Path
    layers: dict[str, LayerSource] = field(default_factory=dict)
    ancestors: tuple[str, ...] = ()
    """The apps that it extends, directly or not."""
    is_own: bool = False
    """The user wrote it, or one of its layers."""
    is_redefined: bool = False
    """The user wrote its app.yaml."""
    mistake: str | None = None
    """In one of its files. It stops only what needs this app."""

    def sound(self) -> "AppSource":
        if self.mistake:
            raise UsageError(self.mistake)
        return self

    @property
    def is_among_all(self) -> bool:
        return self.is_redefined or not (self.definition.install_route or self.definition.check)


@dataclass(frozen=True)
class SubjectSource:
    definition: Subject
    folders: dict[str, Path]
    """By key of the definition: the folder of the file that set it, which its relative paths start from."""
    is_bare: bool = False
    """It is only an entry, whose imports come from the user's own node_modules."""

    def path(self, key: str, relative: str) -> Path:
        return self.folders[key] / relative


@dataclass(frozen=True)
class Catalog:
    matrices: tuple[tuple[MatrixFile, Document], ...]
    """The built-in matrix.yaml, then the user's."""
    apps: dict[str, AppSource]
    scenarios: dict[str, ScenarioSource]
    subject_files: dict[str, Path]

    def sound(self) -> "Catalog":
        for app in self.apps.values():
            app.sound()
        return self

    def subject(self, name_or_file: str, where: str = "--subject", start: Path = Path()) -> SubjectSource:
        path = start / os.path.expanduser(name_or_file)
        if name_or_file in self.subject_files:
            path = self.subject_files[name_or_file]
        elif path.is_dir() and (inside := _find(path, "subject")):
            path = inside
        elif not (path.is_file() or path.suffix.lower() in (*YAML_SUFFIXES, *ENTRY_SUFFIXES) or "/" in name_or_file):
            require_known(name_or_file, self.subject_files, "subject", where)
        require_path(path, where, is_folder=False)
        return _bare_entry(path) if path.suffix.lower() in ENTRY_SUFFIXES else self._load_subject(path, ())

    def _load_subject(self, path: Path, children: tuple[Path, ...]) -> SubjectSource:
        document = read_document(path)
        parent = None
        if isinstance(name := document.data.get("extends"), str):
            require_known(name, self.subject_files, "subject", document.where("extends"))
            if self.subject_files[name] in (*children, path):
                raise UsageError(f"{document.where('extends')}: the subject extends itself. Give it another name.")
            parent = self._load_subject(self.subject_files[name], (*children, path))
        subject = validate(document, Subject, parent.definition.model_dump(exclude_unset=True) if parent else None)
        folder = path.resolve().parent
        folders = dict.fromkeys(Subject.model_fields, folder) | {
            key: inherited for key, inherited in (parent.folders if parent else {}).items() if key not in document.data
        }
        source = SubjectSource(subject, folders)
        for app in subject.apps:
            require_known(app, self.apps, "app", document.where("apps", app))
        named = [("entry", subject.entry), ("probe", subject.probe)]
        named += [("public", file) for file in subject.public.values() if not file.startswith(IN_A_PACKAGE)]
        named += [("apps", install.entry) for install in subject.apps.values()]
        named += [("collector", reply) for reply in (subject.collector.replies.values() if subject.collector else ())]
        for key, relative in named:
            if relative is not None:
                require_path(source.path(key, relative), document.where(key), is_folder=False)
        return source


def _bare_entry(path: Path) -> SubjectSource:
    stem = path.resolve().parent.name if path.stem.lower() in ("index", "init", "main") else path.stem
    subject = Subject(name=flow_name(stem, ()), entry=path.name)
    if path.suffix.lower() in SNIPPET_SUFFIXES:  # Its tags are made by a script of ours, which neither would allow.
        subject = subject.model_copy(update={"unsupported": ("trusted-types", "worker")})
    return SubjectSource(subject, dict.fromkeys(Subject.model_fields, path.resolve().parent), is_bare=True)


def load_catalog(matrix: Path | None = None) -> Catalog:
    """Without a path, a matrix.yaml in the current folder is the user's."""
    files = [builtin_root() / "matrix.yaml"]
    own = matrix or _find(Path(), "matrix")
    if own and own.is_dir():
        own = _find(own, "matrix") or own / "matrix.yaml"
    if own and own.resolve() != files[0]:
        files.append(own)
    documents = [read_document(path) for path in files]
    matrices = tuple((validate(document, MatrixFile), document) for document in documents)
    roots = list({path.parent.resolve(): path.parent for path in files}.values())
    layer_files: list[Document] = []
    apps = _load_apps(roots, layer_files)
    scenarios = {
        _id_of(path.stem, path): _load_scenario(path, apps, is_own=root != roots[0])
        for root in roots
        for path in _children(root / "scenarios")
        if path.suffix.lower() in YAML_SUFFIXES
    }
    for name, app in list(apps.items()):
        if check := app.definition.check:
            with _keeping_mistake(apps, name, app.folder):
                flows = flows_of(name, check, app.folder)
                scenarios |= {f"{name}-{flow}": replace(each, is_own=app.is_own) for flow, each in flows.items()}
    for document in layer_files:
        # A built-in layer may offer a view whose scenario the user has replaced.
        if document.path.parents[3] != roots[0]:
            with _keeping_mistake(apps, document.path.parents[1].name, document.path.parents[3]):
                _check_layer(document, scenarios)
    subjects = {name: path for root in roots for name, path in _definitions(root / "subjects", "subject").items()}
    return Catalog(matrices, apps, scenarios, subjects)


def _load_apps(roots: list[Path], layer_files: list[Document]) -> dict[str, AppSource]:
    apps: dict[str, AppSource] = {}
    for root in roots:
        is_own, waiting = root != roots[0], dict[str, Document]()
        defined = _definitions(root / "apps", "app")
        for name, path in defined.items():
            with _keeping_mistake(apps, name, root):
                waiting[name] = read_document(path)
        for folder in _children(root / "layers"):
            if _definitions(folder, "layer") and folder.name not in defined:
                require_known(folder.name, apps, "app", str(folder))
                with _keeping_mistake(apps, folder.name, root):
                    apps[folder.name] = replace(_with_layers(apps[folder.name], root, layer_files), is_own=is_own)
        while waiting:
            name = _next_app(waiting, apps)
            with _keeping_mistake(apps, name, root):
                document = waiting.pop(name)
                if document.data.get("extends") in (*waiting, *[name] * (name not in apps)):
                    raise UsageError(f"{document.where('extends')}: `extends` leads in a circle. Name another app.")
                app = _with_layers(_load_app(name, document, apps), root, layer_files)
                apps[name] = replace(app, is_own=is_own, is_redefined=is_own)
    return {
        name: app if app.layers else replace(app, layers={ONLY_LAYER: LayerSource(Layer(primary=True), None)})
        for name, app in apps.items()
    }


@contextmanager
def _keeping_mistake(apps: dict[str, AppSource], name: str, root: Path) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        named = [*(apps[name].layers if name in apps else ()), *_definitions(root / "layers" / name, "layer")]
        layers, unread = (
            dict.fromkeys(named, LayerSource(Layer(), None)),
            App.model_validate(AS_IT_IS),
        )
        apps[name] = AppSource(name, unread, root, layers, is_own=True, is_redefined=True, mistake=str(error))


def _next_app(waiting: dict[str, Document], loaded: dict[str, AppSource]) -> str:
    """One whose parent is loaded, if there is one. An app may extend the built-in app that it replaces."""
    for name, document in waiting.items():
        parent = str(document.data.get("extends"))
        if parent not in waiting or (parent == name and name in loaded):
            break
    return name


def _load_app(name: str, document: Document, apps: dict[str, AppSource]) -> AppSource:
    parent, inherited = None, {}
    if isinstance(extends := document.data.get("extends"), str):
        require_known(extends, apps, "app", document.where("extends"))
        parent = apps[extends].sound()
        serving = {"static", "start"}
        replaced = serving if any(document.data.get(key) for key in serving) else set()
        inherited = parent.definition.model_dump(exclude_unset=True, exclude=replaced)
    app = validate(document, App, inherited)
    inherits_source = parent is not None and document.data.get("source") is None
    folder = (document.path.parent / os.path.expanduser(app.source)).resolve()
    folder = parent.folder if parent and inherits_source else folder
    require_path(folder, document.where("source"), is_folder=True)
    if not app.check:
        require_path(folder / app.entry, document.where("entry"), is_folder=False)
    for index, page in enumerate(app.pages):
        require_path(folder / page, document.where("pages", index), is_folder=False)
    for target, relative in app.files.items():
        require_path(folder / relative, document.where("files", target), is_folder=False)
    if app.hot_edit:
        edited = folder / app.files.get(app.hot_edit, app.hot_edit)
        require_path(edited, document.where("hot_edit"), is_folder=False)
        if HOT_EDITED_TAG not in read_text(edited):
            raise UsageError(f"{document.where('hot_edit')}: {edited} has no <h1>. Name a file whose <h1> shows.")
    # The stored definition must hold no path of the user's machine.
    source = AppSource(name, app.model_copy(update={"source": "."}), folder)
    return replace(source, layers=dict(parent.layers), ancestors=(parent.id, *parent.ancestors)) if parent else source


def _with_layers(app: AppSource, root: Path, layer_files: list[Document]) -> AppSource:
    documents = {name: read_document(path) for name, path in _definitions(root / "layers" / app.id, "layer").items()}
    found = {name: LayerSource(validate(each, Layer), each.path.resolve().parent) for name, each in documents.items()}
    layer_files += documents.values()
    return replace(app, layers=app.layers | found)


def _check_layer(document: Document, scenarios: dict[str, ScenarioSource]) -> None:
    """A misspelt view would quietly leave its scenarios out."""
    views = {source.definition.view for source in scenarios.values() if source.definition.view}
    for key, valid, kind in (("latent_bugs", set(scenarios), "scenario"), ("views", views, "view")):
        for index, name in enumerate(document.data.get(key) or ()):
            require_known(name, valid, kind, document.where(key, index))


def _load_scenario(path: Path, apps: dict[str, AppSource], *, is_own: bool) -> ScenarioSource:
    document = read_document(path)
    scenario = validate(document, Scenario)
    for index, app in enumerate(scenario.apps):
        require_known(app, apps, "app", document.where("apps", index))
    if scenario.view and not any(app.mistake for app in apps.values()):
        views = {view for app in apps.values() for layer in app.layers.values() for view in layer.definition.views}
        require_known(scenario.view, views, "view", document.where("view"))
    files = {}
    for name in (*scenario.files, *filter(None, [scenario.graphql])):
        # A copy of a built-in scenario may go on using the built-in files.
        builtin = builtin_root() / "scenarios" / name
        file = builtin if builtin.is_file() and not (path.parent / name).exists() else path.parent / name
        require_path(file, document.where("graphql" if name == scenario.graphql else "files"), is_folder=False)
        files[name] = read_text(file)
    return ScenarioSource(scenario, files | read_uploads(scenario, document), is_own)


def _children(folder: Path) -> list[Path]:
    """A name that starts with an underscore is a draft."""
    return sorted(path for path in folder.iterdir() if path.name[0] not in "._") if folder.is_dir() else []


def _find(folder: Path, stem: str) -> Path | None:
    names = [stem + suffix for suffix in YAML_SUFFIXES]
    return next((path for path in _children(folder) if path.name.lower() in names), None)


def _definitions(folder: Path, stem: str) -> dict[str, Path]:
    return {_id_of(child.name, child): path for child in _children(folder) if (path := _find(child, stem))}


def _id_of(name: str, path: Path) -> str:
    try:
        return check_name(name)
    except ValueError as error:
        raise UsageError(f"{path}: {error}. Rename it.") from None
