"""app.yaml and layer.yaml."""

import re
import shlex
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from compatctl.definitions.base import Definition, InnerPath, Name, UrlPath
from compatctl.definitions.check import CheckSettings
from compatctl.definitions.selectors import Selector

HOT_EDITED_TAG = "<h1"
AS_IT_IS = {"static": ".", "entry": "index.html", "ready": "body"}
"""The keys of an app that is served as it is."""
_SHELL_OPERATOR = re.compile(r"&&?|\|\|?|;|[12]?>.*|<")


class App(Definition):
    """A framework shell, or a whole app of your own."""

    title: str = ""
    """Shown in reports."""
    extends: Name | None = None
    """Another app whose source, keys and layers this one takes."""
    source: str = "."
    """The folder with the app's source, relative to this file."""
    packages: dict[str, str] = {}
    """npm versions or tags that replace the locked ones, such as React's next release."""
    versions: tuple[str, ...] = ()
    """Packages whose versions the report shows."""
    install: str | None = None
    """A shell command. By default the frozen install of the app's package manager."""
    build: str | None = None
    """A shell command."""
    build_timeout_s: int = Field(default=900, ge=1)
    """For the install, and again for the build."""
    static: InnerPath | None = None
    """The built folder to serve. Unknown pages fall back to its index.html."""
    start: str | None = None
    """The server's command, run without a shell, with PORT and HOST set."""
    output: tuple[InnerPath, ...] = ()
    """What `start` needs of the built folder. By default all of it."""
    env: dict[str, str] = {}
    """Variables for the install, the build and the server."""
    server_rendered: bool = False
    """Adds the `ssr` boot check."""
    entry: InnerPath
    """The client's entry module, or an HTML file. The subject's install line goes first in it."""
    pages: tuple[InnerPath, ...] = ()
    """With an HTML entry: the other HTML pages that get the subject."""
    url: UrlPath = "/"
    """The page to open. {layer} and {view} are filled in."""
    root: Selector = "body"
    """The selector of the element whose content is compared."""
    ready: Selector
    """A selector that matches once the page takes input."""
    varying_attributes: tuple[str, ...] = ()
    """Attributes whose value differs on every load, such as a render time. Only their presence is compared."""
    layers_dir: InnerPath = "layers"
    """Where the layers' folders are copied before the build."""
    files: dict[InnerPath, str] = {}
    """More files for the build: where each goes, and its source relative to the app's source."""
    install_route: Literal["bundler", "dev-server"] | None = None
    """The app stands for a way to install the subject. A built-in one runs only where it is named."""
    hot_edit: InnerPath | None = None
    """On a dev server: the source file whose <h1> is edited while the page is open."""
    check: CheckSettings | None = None
    """Makes it a real app, with its own backend and flows. It then needs no other key but `title`."""

    @model_validator(mode="before")
    @classmethod
    def _is_served_as_it_is(cls, keys: object) -> object:
        if not (isinstance(keys, dict) and keys.get("check")):
            return keys
        if others := sorted(keys.keys() - {"title", "check", "extends", *AS_IT_IS}):
            raise ValueError(f"an app with `check` is not built, so move `{others[0]}` under `check` or remove it")
        return AS_IT_IS | keys

    @property
    def is_dev_server(self) -> bool:
        return self.install_route == "dev-server"

    @field_validator("start")
    @classmethod
    def _needs_no_shell(cls, command: str | None) -> str | None:
        if command is None:
            return None
        try:
            words = shlex.split(command)
        except ValueError:
            raise ValueError("the command has an unclosed quote or ends in a backslash; correct it") from None
        if not words:
            raise ValueError("the command is empty; write one such as `node server.js`")
        if re.match(r"\w+=", words[0]):
            raise ValueError(f"the command runs without a shell, so move {words[0]} to `env`")
        if operator := next(filter(_SHELL_OPERATOR.fullmatch, words), None):
            raise ValueError(f"the command runs without a shell, so it cannot hold {operator}; use sh -c '...'")
        return command

    @model_validator(mode="after")
    def _is_served_one_way(self) -> Self:
        if (self.static is None) == (self.start is None):
            raise ValueError("give either `static` (a folder) or `start` (a command)")
        if not all(page.lower().endswith((".html", ".htm")) for page in (self.entry, *self.pages) if self.pages):
            raise ValueError("with `pages`, make `entry` and each page an HTML file")
        if self.is_dev_server and self.start is None:
            raise ValueError("give the dev server's command as `start`")
        if self.hot_edit and not self.is_dev_server:
            raise ValueError("`hot_edit` goes with `install_route: dev-server`")
        return self


class Discovery(Definition):
    """What a subject's state discovery should make of a layer."""

    source: str
    """The kind of store, such as `redux`."""
    found: bool
    """Whether it should be found."""


class Layer(Definition):
    """One data library behind an app's views."""

    title: str = ""
    """Shown in reports."""
    versions: tuple[str, ...] = ()
    """Packages whose versions the report shows."""
    packages: dict[str, str] = {}
    """npm packages that the layer needs beyond its app's."""
    views: tuple[Name, ...] = ()
    """The views that it offers. Each must be some scenario's."""
    primary: bool = False
    """Boot checks run on this layer."""
    latent_bugs: tuple[Name, ...] = ()
    """Scenarios in which the control may end wrong."""
    discovery: Discovery | None = None
    """What a subject's state discovery should make of it."""
