"""The settings of a real app: under `check:` in an app.yaml, or as the flags of `compatctl check`."""

from typing import Annotated, Self

from pydantic import BeforeValidator, model_validator

from compatctl.definitions.base import Definition
from compatctl.definitions.selectors import Selector

_ONE_OR_MORE = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
Texts = Annotated[tuple[str, ...], _ONE_OR_MORE]


class CheckSettings(Definition):
    """An app that is checked as it is, on its own backend. Paths start at this file, and commands run there."""

    target: str
    """A running app's address, or a built folder or its page."""
    base: str | None = None
    """Another build of the app, which the controls run on."""
    install: str | None = None
    """A shell command, run once in a copy of this folder in the cache. $PYTHON is compatctl's own."""
    fill: str | None = None
    """A shell command that makes fresh data before each start, in the empty folder $DATA, which is also $HOME."""
    start: str | None = None
    """A shell command that starts the app."""
    reset: str | None = None
    """A shell command that restores the backend's data. Every trial then meets the live backend."""
    origin: Texts = ()
    """More origins of the app's backend."""
    page_origin: str | None = None
    """For a folder: the origin to serve it at, such as one that the backend allows."""
    block: Texts = ()
    """Hosts that the app calls and can do without."""
    har: str | None = None
    """A recording that answers in the backend's place."""
    allow_writes: bool = False
    """Lets the crawl's writes reach the backend, and any write reach one on another machine."""
    login: str | None = None
    """A flow file that signs in, or Playwright's storage state."""
    flow: Texts = ()
    """Flow files, or folders of them."""
    playwright: str | None = None
    """The folder of a Playwright suite."""
    grep: str | None = None
    """Only the suite's tests whose titles match."""
    crawl: bool | None = None
    """Whether to explore the app. By default only if there is no flow and no suite."""
    mask: Annotated[tuple[Selector, ...], _ONE_OR_MORE] = ()
    """Regions to leave out of the comparison."""
    keep: str | None = None
    """A folder for the flows, the recording and the controls, which later checks reuse."""

    @model_validator(mode="after")
    def _has_one_backend(self) -> Self:
        if self.har and self.reset:
            raise ValueError("--har answers in the backend's place, and --reset is for a live one; give one of them")
        if self.grep and not self.playwright:
            raise ValueError("--grep chooses among a suite's tests; add --playwright")
        if self.login and self.playwright and not (self.flow or self.crawl):
            raise ValueError("a suite signs in by itself; leave out --login")
        return self

    @property
    def crawls(self) -> bool:
        return not (self.flow or self.playwright) if self.crawl is None else self.crawl
