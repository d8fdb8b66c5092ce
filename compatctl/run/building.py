"""Builds what a plan's trials run on."""

import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from compatctl.builders.apps import Build, build_app
from compatctl.builders.builder import Builder
from compatctl.builders.subject import install_subject
from compatctl.run.planning import Prepared
from compatctl.trial.materials import BuiltApp, Materials

MOST_PARALLEL_BUILDS = 4


def build_materials(
    prepared: Prepared,
    apps: Iterable[str],
    builder: Builder,
    say: Callable[[str], None],
    on_log: Callable[[str], None] | None = None,
) -> Materials:
    """One app's failure is recorded in its build and stops no other."""
    installed = install_subject(prepared.subject, builder)

    def build(name: str, with_subject: bool) -> Build:
        label = f"{name} {'with the subject' if with_subject else 'control'}"
        started = time.monotonic()
        built = build_app(
            prepared.catalog.apps[name],
            prepared.plan.apps[name].info,
            prepared.subject if with_subject else None,
            builder,
            lambda line: on_log and on_log(f"{label}: {line}"),
        )
        if built.record.failure and not builder.stopped.is_set():
            say(f"{label} did not build. {built.record.log}")
        elif built.folder and not built.cached:
            say(f"Built {label} in {time.monotonic() - started:.0f} s")
        return built

    # Controls first: an app's second build then finds its dependencies installed.
    names = list(apps)
    wanted = [(name, with_subject) for with_subject in (False, True) for name in names]
    with ThreadPoolExecutor(min(MOST_PARALLEL_BUILDS, os.cpu_count() or 1)) as pool:
        try:
            builds = list(pool.map(lambda job: build(*job), wanted))
        except BaseException:
            builder.stop()
            pool.shutdown(cancel_futures=True)
            raise
    imported = {"server_import": installed.server_import}
    return Materials(
        builds=tuple(
            BuiltApp(record=b.record.model_copy(update=imported if b.record.with_subject else {}), folder=b.folder)
            for b in builds
        ),
        subject=prepared.subject.folder.resolve(),
        packages=installed.node_modules if prepared.plan.subject.cdn else None,
        model=prepared.model,
    )
