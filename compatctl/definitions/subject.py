"""A subject file: the library under test, and how to install, configure and watch it."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from compatctl.definitions.axes import Overlay
from compatctl.definitions.base import Definition, MillisecondRange, Milliseconds, Name, UrlPath
from compatctl.definitions.selectors import Selector
from compatctl.values import ClockName, JsonObject, Promise

IN_A_PACKAGE = "node_modules/"
CONTROL = "off"
CONTROL_REPEAT = "off-repeat"
CONTROLS = (CONTROL, CONTROL_REPEAT)
STAND_IN_CAVEAT = "These are a stand-in's figures, not the real library's."

PageCondition = Literal[
    "storage-blocked",
    "storage-full",
    "storage-junk",
    "wrapped-before",
    "wrapped-after",
    "strict-csp",
    "trusted-types",
    "sandboxed-frame",
    "hidden-frame",
    "worker",
    "started-twice",
    "started-late",
    "form-field-names",
]


class Mode(Definition):
    promise: Promise = "transparent"
    """What the mode is held to."""
    config: JsonObject = {}
    """Merged over the subject's config."""
    delay_ms: Milliseconds | None = None
    """How much later than in the control a screen may appear. By default 100, and 2000 under never-worse."""


class AppInstall(Definition):
    """Other packages or another entry for one app."""

    packages: dict[str, str] | None = None
    """In place of the subject's whole list."""
    entry: str | None = None
    """In place of the subject's."""


class Collector(Definition):
    """A same-origin sink for the subject's own reporting."""

    path: UrlPath
    """It takes every request under this path."""
    replies: dict[UrlPath, str] = {}
    """JSON files by request path. Any other path gets {}."""

    @field_validator("path")
    @classmethod
    def _leaves_room_for_the_app(cls, path: str) -> str:
        if not path.strip("/"):
            raise ValueError("the collector cannot take the whole origin; use a path such as /collect")
        return path


class ActiveWhen(Definition):
    replaces: tuple[str, ...] = ()
    """Members that the subject must have replaced, by their path from the window, such as Node.prototype.contains."""
    collector_hit: bool = False
    """The collector must have heard from it."""
    global_name: str | None = None
    """A global that the subject must have defined."""


class CdnPackage(Definition):
    """An installed package that the harness serves at a CDN's address, with or without @version after it."""

    url: str = Field(pattern=r"^https://[^/]+/")
    """The package's address."""
    package: str
    """The installed package behind it."""
    main: str | None = None
    """The file that answers for the bare address."""


class ModelSource(Definition):
    package: str | None = None
    """The npm spec that supplies the model when --model does not."""
    folder: str = "."
    """The model's folder inside that package."""
    url: str = Field(pattern=r"^https://[^/]+/")
    """The package's CDN address, with or without @version after it."""
    config: JsonObject = {}
    """Added to the subject's config when there is a model."""
    manifest: str | None = None
    """A file without which a folder is not this subject's model."""
    host: str | None = None
    """For `--model-host shared`: a module that loads the model once and answers the trials' questions."""


class KillSwitch(Definition):
    query: str
    """Added to the page's address."""


class Devtools(Definition):
    config: JsonObject
    """Turns the overlay on."""
    selector: Selector
    """Matches the overlay."""


class Csp(Definition):
    policy: str
    """A Content-Security-Policy."""
    script_tag_policy: str | None = None
    """For apps that load the subject by a script tag."""


class ServerImport(Definition):
    imports: tuple[str, ...] | None = None
    """What the `ssr` check imports in Node. By default each of the subject's packages."""
    adds: tuple[str, ...] = ()
    """Globals that the import may add."""


class KnownDifference(Definition):
    cells: str
    """A pattern over cell ids, with * and ?."""
    difference: str
    """Its exact name."""
    reason: str = Field(pattern=r"\S")
    """Why it is accepted."""
    fingerprints: tuple[Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")], ...] = ()
    """Of the values that are accepted. Without any, every difference of this name is."""


class Subject(Definition):
    """The library under test."""

    name: Name
    """Shown in reports."""
    extends: Name | None = None
    """A subject whose keys this one takes, unless it sets them."""
    packages: dict[str, str] = {}
    """npm specs: a version, a tag, or a tarball or folder relative to this file."""
    overrides: JsonObject = {}
    """npm's `overrides`, for those packages."""
    entry: str
    """The module that each app's client entry imports first. It may export `stop()` and `start()`."""
    public: dict[UrlPath, str] = {}
    """Files that the app's origin serves, by address, such as a service worker's script.

    Each is relative to this file, or lies in one of the packages, as `node_modules/NAME/FILE`.
    """
    apps: dict[Name, AppInstall] = {}
    """By app: other packages or another entry, such as a framework's own SDK."""
    config: JsonObject = {}
    """Given to the page in every mode, under the mode's own config."""
    config_for_checks: JsonObject = {}
    """Merged over the config in scenarios that run checks, which call the APIs far more than an app does."""
    config_global: str = "COMPAT_CONFIG"
    """The global that holds the config before any script runs."""
    mode_key: str = "mode"
    """The key of the config whose value the probe's `mode` must equal."""
    stand_in_caveat: str = STAND_IN_CAVEAT
    """Said beside every figure when one of its packages marks itself as a stand-in."""
    modes: dict[Name, Mode] = Field(default={"default": Mode()}, min_length=1)
    """By name. `off` and `off-repeat` are the controls'."""
    collector: Collector | None = None
    """A same-origin sink for its own reports, which is left out of the comparison."""
    warm_up_ms: Milliseconds = 0
    """Page time before the first step. The controls wait the same."""
    active_when: ActiveWhen | None = None
    """Unless all of it holds, a pair is inconclusive."""
    probe: str | None = None
    """A classic script that runs before the page's and reports readiness, findings, actions and stores."""
    script_tag: str | None = None
    """An HTML entry loads this CDN address in place of the bundled entry."""
    cdn: tuple[CdnPackage, ...] = ()
    """Installed packages that are served at a CDN's address."""
    required_files: dict[str, tuple[str, ...]] = {}
    """By package: files without which it is not the library that this subject was written for."""
    model: ModelSource | None = None
    """A model that it loads from a CDN."""
    clock: ClockName | None = None
    """The clock to use unless --clock says otherwise."""
    worker_ms: MillisecondRange | None = None
    """On the virtual clock, the seeded time that a worker takes over each message."""
    kill_switch: KillSwitch | None = None
    """A boot check: switched off, it must replace no API and start no worker."""
    devtools: Devtools | None = None
    """A boot check: its overlay must appear."""
    csp: Csp | None = None
    """Boot checks under a policy, on pages and then on every response."""
    ssr: ServerImport = ServerImport()
    """The boot check that imports it in Node."""
    axes: dict[Name, dict[Name, Overlay]] = {}
    """Ready-made axes, which matrix.yaml or --axis turns on."""
    unsupported: tuple[PageCondition, ...] = ()
    """Conditions of a page that it is not meant for. They are not tried, and the report says so."""
    workers: bool = False
    """It is meant to run in a worker, so that failing in one has the impact `api` and not `edge`."""
    known: tuple[KnownDifference, ...] = ()
    """Known differences, added to the user's."""
    budgets: dict[str, float] = {}
    """The most that `measure cost` may find added, by metric."""
    script_tag_budgets: dict[str, float] | None = None
    """In place of `budgets`, for apps that load the subject by its script tag."""
    measures: dict[Literal["visual", "flows", "flows_in_one_load"], JsonObject] = {}
    """The config that turns on each kind of report. Without an entry the subject has no such reports."""

    @field_validator("modes")
    @classmethod
    def _keeps_off_the_controls(cls, modes: dict[str, Mode]) -> dict[str, Mode]:
        if taken := set(modes) & set(CONTROLS):
            raise ValueError(f"{min(taken)!r} is reserved for the controls; give the mode another name")
        return modes
