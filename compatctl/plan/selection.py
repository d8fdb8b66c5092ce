"""From matrix files, a preset and flags to the rows, modes and seeds of a run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from compatctl.definitions.axes import READY_MADE_AXES, RESERVED_AXES, Axes
from compatctl.definitions.catalog import ONLY_LAYER, Catalog, builtin_root
from compatctl.definitions.document import Document
from compatctl.definitions.flows import CRAWL, LOAD, LOGIN
from compatctl.definitions.matrix_file import Preset
from compatctl.definitions.subject import CONTROLS, Subject
from compatctl.errors import UsageError, require_known
from compatctl.plan.plan import Row, Selection
from compatctl.plan.trials import count_trials

DEFAULT_PRESET = "full"
REFERENCE_PRESET = "reference"
INSTALLS_PRESET = "installs"
REAL_APPS_PRESET = "real-apps"
DEFAULT_TRIAL_TIMEOUT_S = 60
MOST_TRIALS = 1_000_000


@dataclass(frozen=True)
class _Setting:
    """A value with where it was set, for error messages."""

    value: Any
    flag: str = ""
    document: Document | None = None
    location: tuple[str, ...] = field(default=())

    def where(self, *inner: str | int) -> str:
        return self.document.where(*self.location, *inner) if self.document else self.flag


_Settings = dict[str, _Setting]
_ALL = _Setting("all")
_NARROWING = ("apps", "layers", "scenarios", "modes")
_EVERY = ("all", ("all",), None)


def select(
    catalog: Catalog,
    subject: Subject,
    preset: str = DEFAULT_PRESET,
    flags: Preset | None = None,
    boot_only: bool = False,
) -> Selection:
    """Later sources win: each matrix file's top level, the preset, then the flags."""
    settings = _settings(catalog, preset)
    listed_layers = _layers_by_app(catalog, settings.get("apps", _ALL))
    for key in (flags or Preset()).model_dump(exclude_none=True):
        settings[key] = _Setting(getattr(flags, key), "--axis" if key == "axes" else f"--{key.replace('_', '-')}")
    layers = _narrow_layers(catalog, settings, listed_layers)
    _require_scenarios(catalog, layers)
    wanted = settings.get("scenarios", _ALL)
    scenarios = _names(wanted, [*catalog.scenarios, CRAWL], "scenario")
    crawls = [] if wanted.value in _EVERY else _crawls_among(catalog, layers, scenarios)
    defined = [name for name in scenarios if name in catalog.scenarios]
    rows = () if boot_only else tuple(dict.fromkeys((*_rows(catalog, layers, defined), *crawls)))
    if not rows and not boot_only:
        raise UsageError(
            f"Nothing is selected: none of the scenarios {', '.join(scenarios) or '(none)'} runs on the chosen "
            "layers. `compatctl list` shows which do; widen --apps, --layers or --scenarios."
        )
    boot_apps = [*layers] if boot_only else [row.app for row in rows]
    if "boot_apps" in settings and not (flags and flags.apps):
        boot_apps += _apps(catalog, settings["boot_apps"])
    # A dev server's pages are not what a second visit or a CSP meets.
    boot_apps = [app for app in boot_apps if not catalog.apps[app].sound().definition.is_dev_server]
    selection = Selection(
        preset=preset,
        is_narrowed=boot_only or any(getattr(flags, key, None) for key in _NARROWING),
        rows=rows,
        boot_rows=tuple(_boot_row(catalog, app) for app in dict.fromkeys(boot_apps)),
        modes=_modes(settings.get("modes", _ALL), subject),
        seed_start=_value(settings, "seed_start", 1),
        seeds=_value(settings, "seeds", 1),
        axes=_axes(catalog, settings.get("axes"), subject),
        clock=_value(settings, "clock", subject.clock or "virtual"),
        browser=_value(settings, "browser", "chromium"),
        trial_timeout_s=_value(settings, "trial_timeout_s", DEFAULT_TRIAL_TIMEOUT_S),
    )
    return _checked(catalog, subject, selection, settings)


def _crawls_among(catalog: Catalog, apps: Iterable[str], named: Sequence[str]) -> list[Row]:
    """A real app that has flows is crawled too where its crawl is named. `crawl` names every app's."""
    crawls = {app: _prefix(catalog, app) + CRAWL for app in apps if catalog.apps[app].definition.check}
    return [Row(app=app, layer=ONLY_LAYER, scenario=own) for app, own in crawls.items() if {own, CRAWL} & set(named)]


def _require_scenarios(catalog: Catalog, layers: dict[str, list[str]]) -> None:
    """An app that nothing can run on must not drop out of a passing run unnoticed."""
    for app in layers:
        if catalog.apps[app].sound().is_own:
            _boot_row(catalog, app)


def _checked(catalog: Catalog, subject: Subject, selection: Selection, settings: _Settings) -> Selection:
    clock = selection.clock
    if selection.browser != "chromium":
        if clock == "virtual" and "clock" in settings:
            raise UsageError(f"{settings['clock'].where()}: only Chromium has the virtual clock. Use --clock real.")
        clock = "real"
    if not selection.rows and not selection.boot_rows:
        raise UsageError("Nothing is selected. `compatctl list` shows the apps; name one with --apps.")
    if (trials := count_trials(selection)) > MOST_TRIALS:
        raise UsageError(f"{trials:,} trials are past the limit of {MOST_TRIALS:,}. Use fewer --seeds or axes.")
    if not (reference := catalog.matrices[0][0].presets.get(REFERENCE_PRESET)):
        return selection.model_copy(update={"clock": clock})
    layers = reference.apps if isinstance(reference.apps, dict) else {}
    covers_reference = (
        all(_is_built_in(catalog, app, layers[app] or (), reference.scenarios or ()) for app in layers)
        and set(_rows(catalog, _layers_by_app(catalog, _Setting(layers)), reference.scenarios or ()))
        <= set(selection.rows)
        and set(selection.modes) == set(subject.modes)
        and selection.seeds >= (reference.seeds or 0)
    )
    return selection.model_copy(update={"clock": clock, "covers_reference": covers_reference})


def _is_built_in(catalog: Catalog, app: str, layers: Iterable[str], scenarios: Iterable[str]) -> bool:
    """A user's file of the same name replaces a definition, and is no part of the reference."""
    source, root = catalog.apps[app], builtin_root()
    has_its_layers = all(
        name in source.layers and source.layers[name].folder == root / "layers" / app / name for name in layers
    )
    return has_its_layers and not source.is_redefined and not any(catalog.scenarios[name].is_own for name in scenarios)


def _settings(catalog: Catalog, preset: str) -> _Settings:
    presets = {name: (file, document) for file, document in catalog.matrices for name in file.presets}
    require_known(preset, presets, "preset", "--preset")
    matrix = {key: setting for each in catalog.matrices for key, setting in _given(*each).items()}
    file, document = presets[preset]
    chosen = _given(file.presets[preset], document, "presets", preset)
    if file is not catalog.matrices[0][0] or len(catalog.matrices) == 1:
        return matrix | chosen
    if preset in (REFERENCE_PRESET, INSTALLS_PRESET, REAL_APPS_PRESET):
        return {key: setting for key, setting in matrix.items() if key not in ("layers", "modes", "boot_apps")} | chosen
    return matrix | chosen | _sample(catalog, matrix, chosen)


def _given(values: Preset, document: Document, *location: str) -> _Settings:
    return {
        key: _Setting(getattr(values, key), document=document, location=(*location, key))
        for key in Preset.model_fields
        if getattr(values, key) is not None
    }


def _sample(catalog: Catalog, matrix: _Settings, preset: _Settings) -> _Settings:
    """A built-in preset narrows the user's matrix. It never widens it, and never drops what the user wrote."""
    if "apps" not in preset or "scenarios" not in preset:
        return {}
    layers = _narrow_layers(catalog, matrix, _layers_by_app(catalog, matrix["apps"]))
    offered = _names(matrix["scenarios"], catalog.scenarios, "scenario")
    own = [name for name in offered if catalog.scenarios[name].is_own]
    named = {*preset["apps"].value, *(app for name in own for app in catalog.scenarios[name].definition.apps)}
    apps = {app: layers[app] for app in layers if app in named or catalog.apps[app].is_own} or layers
    scenarios = [name for name in offered if name in own or name in preset["scenarios"].value]
    for app in apps:
        for kept in [[layer] for layer in apps[app]] if catalog.apps[app].is_own else [apps[app]]:
            if not _rows(catalog, {app: kept}, scenarios):
                scenarios += [row.scenario for row in _rows(catalog, {app: kept}, offered)[:1]]
    sample = {"apps": apps, "scenarios": scenarios, "boot_apps": list(layers)}
    return {key: replace(preset[key], value=value) for key, value in sample.items() if key in preset}


def _value(settings: _Settings, key: str, default: Any) -> Any:
    return settings[key].value if key in settings else default


def _names(setting: _Setting, valid: Mapping[str, object] | Sequence[str], kind: str, *inner: str) -> list[str]:
    names = setting.value
    for key in inner:
        names = names[key]
    if names in _EVERY:
        return list(valid)
    for index, name in enumerate(names):
        require_known(name, valid, kind, setting.where(*inner, index))
    return list(dict.fromkeys(names))


def _apps(catalog: Catalog, setting: _Setting) -> list[str]:
    names = _names(setting, catalog.apps, "app")
    return [name for name in names if catalog.apps[name].is_among_all or setting.value not in _EVERY]


def _layers_by_app(catalog: Catalog, setting: _Setting) -> dict[str, list[str]]:
    if not isinstance(setting.value, dict):
        return {app: list(catalog.apps[app].layers) for app in _apps(catalog, setting)}
    for app in setting.value:
        require_known(app, catalog.apps, "app", setting.where(app))
    return {
        app: [] if catalog.apps[app].mistake else _names(setting, catalog.apps[app].layers, f"layer of {app}", app)
        for app in setting.value
    }


def _narrow_layers(catalog: Catalog, settings: _Settings, listed: dict[str, list[str]]) -> dict[str, list[str]]:
    """--apps keeps the layers that the preset lists for an app; --layers may name any layer of the chosen apps."""
    apps = _layers_by_app(catalog, settings.get("apps", _ALL))
    if "layers" not in settings:
        return {app: listed.get(app, layers) for app, layers in apps.items()}
    # A file's list may also name layers of apps that a preset or a flag has left out.
    among = catalog.apps if settings["layers"].document else apps
    offered = [layer for app in among for layer in catalog.apps[app].layers]
    wanted = _names(settings["layers"], offered, "layer")
    chosen = {app: [layer for layer in catalog.apps[app].layers if layer in wanted] for app in apps}
    return {app: layers for app, layers in chosen.items() if layers or catalog.apps[app].mistake}


def applies(catalog: Catalog, row: Row) -> bool:
    app, scenario = catalog.apps[row.app], catalog.scenarios[row.scenario].definition
    if check := app.definition.check:
        flow = row.scenario.removeprefix(_prefix(catalog, row.app))
        is_idle = not (check.crawls or check.flow or check.playwright)
        return scenario.apps == (row.app,) and {LOAD: is_idle, CRAWL: check.crawls, LOGIN: False}.get(flow, True)
    if scenario.apps and not {row.app, *app.ancestors} & set(scenario.apps):
        return False
    return scenario.view is None or scenario.view in app.layers[row.layer].definition.views


def _prefix(catalog: Catalog, app: str) -> str:
    """The one app of a check has the flows' names to itself."""
    return f"{app}-" if f"{app}-{LOAD}" in catalog.scenarios else ""


def _rows(catalog: Catalog, layers: Mapping[str, Sequence[str]], scenarios: Sequence[str]) -> tuple[Row, ...]:
    rows = (
        Row(app=app, layer=layer, scenario=scenario)
        for app in layers
        for layer in layers[app]
        for scenario in scenarios
    )
    return tuple(row for row in rows if applies(catalog, row))


def _boot_row(catalog: Catalog, app: str) -> Row:
    layers = catalog.apps[app].layers
    if catalog.apps[app].definition.check:
        return Row(app=app, layer=ONLY_LAYER, scenario=_prefix(catalog, app) + LOAD)
    rows = _rows(catalog, {app: list(layers)}, list(catalog.scenarios))
    if not rows:
        raise UsageError(f"No scenario runs on the app {app!r}. Write one with `apps: [{app}]`.")

    def preference(row: Row) -> tuple[bool, ...]:
        layer = layers[row.layer].definition
        return layer.primary, catalog.scenarios[row.scenario].definition.boot, row.scenario not in layer.latent_bugs

    return max(rows, key=preference)


def _modes(setting: _Setting, subject: Subject) -> tuple[str, ...]:
    # Naming a control is harmless, since the controls always run.
    named = _names(setting, [*subject.modes, *CONTROLS], f"mode of {subject.name}")
    if modes := tuple(mode for mode in subject.modes if mode in named):
        return modes
    raise UsageError(f"{setting.where()}: the controls always run. Name a mode: {', '.join(subject.modes)}.")


def _axes(catalog: Catalog, setting: _Setting | None, subject: Subject) -> Axes:
    if setting is None:
        return {}
    available = READY_MADE_AXES | subject.axes
    for file, _ in catalog.matrices:
        for preset in (file, *file.presets.values()):
            for name, values in (preset.axes or {}).items():
                if isinstance(values, dict):
                    available[name] = available.get(name, {}) | values
    axes: Axes = {}
    for name, values in sorted(setting.value.items()):
        if name in RESERVED_AXES:
            raise UsageError(f"{setting.where(name)}: the axis name {name!r} is reserved. Choose another.")
        require_known(name, available, "axis", setting.where(name))
        if not isinstance(values, dict):
            values = {value: available[name][value] for value in _names(setting, available[name], name, name)}
        axes[name] = values
    return axes
