"""`compatctl check` makes its flags into an app's definition, and runs that as `run` would."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from compatctl.appcheck.options import checked_app, command_of
from compatctl.definitions.flows import flows_of
from compatctl.definitions.matrix_file import Preset
from compatctl.engine.exploring import LONGEST_S
from compatctl.engine.planning import Definitions, load_definitions, with_suites
from compatctl.engine.running import Choose, run_matrix
from compatctl.engine.session import Session
from compatctl.errors import UsageError
from compatctl.plan.plan import Selection
from compatctl.plan.target import CHECK_PRESET, CHECKED_APP
from compatctl.records.plan import Sources
from compatctl.records.summary import Summary
from compatctl.sites.target import Naming
from compatctl.values import Impact

TIMES_THE_CRAWL = 10
"""Each step that it found is taken again at least four times, and more slowly."""


def check(session: Session, own: Mapping[str, Any]) -> tuple[Summary, BaseException | None]:
    """Also gives what cut it short."""
    return run_matrix(session, chooser(session, own))


def chooser(session: Session, own: Mapping[str, Any], *, needs_subject: bool = True) -> Choose:
    """What to plan for an app with these flags. Other commands that take a TARGET begin the same way."""
    options, app = session.options, checked_app(own)
    settings = app.definition.check
    assert settings
    if settings.base and options.against:
        raise UsageError("--base compares two builds, and --against two subjects. Give one of them.")
    if settings.playwright and options.browser not in (None, "chromium"):
        raise UsageError("--playwright runs a suite in Chromium alone. Leave out --browser.")
    if settings.crawls and not (options.time_limit or settings.flow or settings.playwright):
        session.time_limit_s = TIMES_THE_CRAWL * max(LONGEST_S, options.crawl_time or 0) * (options.seeds or 1)

    def choose(sources: Sources, fail_on: Impact | None) -> tuple[Definitions, Selection]:
        definitions = load_definitions(sources, fail_on)
        if not needs_subject or (settings.base and not sources.subject):
            definitions = replace(definitions, subject=None, known=definitions.known if sources.known else ())
        elif not definitions.names_subject:
            raise UsageError("Name the library to test with --subject, or another build of the app with --base.")
        flows = {name: replace(each, is_own=True) for name, each in flows_of(CHECKED_APP, settings, app.folder).items()}
        # Of a matrix file, a check takes the subject, the known differences and the axes, but not what to select.
        built_in, document = definitions.catalog.matrices[0]
        own_axes = (file.axes or {} for file, _ in definitions.catalog.matrices)
        presets = {f"axes-{n}": Preset(axes=axes) for n, axes in enumerate(own_axes)} | {CHECK_PRESET: Preset(seeds=1)}
        matrices = ((built_in.model_copy(update={"presets": presets}), document),)
        catalog = replace(
            definitions.catalog, apps={CHECKED_APP: replace(app, is_redefined=True)}, scenarios=flows, matrices=matrices
        )
        naming = Naming("", {}, command_of(own, options))
        definitions = with_suites(replace(definitions, catalog=catalog, real_apps={CHECKED_APP: naming}))
        return definitions, options.but(preset=CHECK_PRESET).select(definitions.catalog, definitions.definition)

    return choose
