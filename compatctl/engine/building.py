"""Builds what trials run on."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from compatctl.builders.addition import Addition
from compatctl.builders.apps import Neighbour, build_app, build_scripts
from compatctl.builders.builder import Builder, ignore_log
from compatctl.builders.installed import install_subject
from compatctl.builders.materials import BuiltApp, Materials, Mount, SubjectFiles
from compatctl.builders.package_checks import check_packages
from compatctl.builders.roles import roles_script
from compatctl.builders.snapshot import PackedSubject
from compatctl.builders.subject import empty_subject
from compatctl.definitions.catalog import AppSource
from compatctl.definitions.subject import IN_A_PACKAGE
from compatctl.engine.capacity import usable_cores
from compatctl.engine.planning import Prepared
from compatctl.errors import UsageError
from compatctl.plan.spec import EMPTY_SUBJECT, BuildSpec
from compatctl.plan.target import SERVED_APP

MOST_PARALLEL_BUILDS = 4


def build_materials(
    prepared: Prepared, wanted: Iterable[BuildSpec], builder: Builder, say: Callable[[str], None], *, verbose: bool
) -> Materials:
    """One app's failure is recorded in its build and stops no other."""
    packed, neighbours = prepared.subject, {each.info.hash: each for each in prepared.neighbours}
    # Controls first: an app's second build then finds its dependencies installed.
    specs = sorted(dict.fromkeys(wanted), key=lambda spec: len(spec.subjects))
    installed = install_subject(packed, builder) if any(packed.info.hash in spec.subjects for spec in specs) else None

    def build(spec: BuildSpec) -> BuiltApp:
        is_control, started = packed.info.hash not in spec.subjects, time.monotonic()
        is_second, neighbour = (
            EMPTY_SUBJECT in spec.subjects,
            next(filter(None, map(neighbours.get, spec.subjects)), None),
        )
        label = f"{spec.app} {'with the subject' if not is_control else 'second control' if is_second else 'control'}"
        label += f", beside {neighbour.info.name}" if neighbour else ""
        on_log = (lambda line: say(f"{label}: {line}")) if verbose else ignore_log
        subject = packed if not is_control else empty_subject(builder) if is_second else None
        beside = Neighbour(neighbour, spec.subjects[0] == neighbour.info.hash) if neighbour else None
        if spec.app in prepared.plan.targets:
            built = build_scripts(AppSource(spec.app, SERVED_APP, Path()), subject, builder, on_log, beside)
        else:
            app = prepared.catalog.apps[spec.app]
            built = build_app(app, prepared.apps[spec.app], subject, builder, on_log, beside)
        if built.record.failure and not builder.stopped.is_set():
            say(f"{label} did not build. {built.record.log}")
        elif built.folder and not built.cached:
            say(f"Built {label} in {time.monotonic() - started:.0f} s")
        told = {"with_subject": not is_control, "with_empty_subject": is_control and subject is not None}
        imported = {"server_import": installed.server_import} if installed and not is_control else {}
        is_checked = not is_control and spec.app == prepared.plan.package_app
        checked = {"package_checks": check_packages(packed, builder)} if is_checked else {}
        record = built.record.model_copy(update={**told, **imported, **checked})
        return BuiltApp(spec=spec, record=record, folder=built.folder)

    with ThreadPoolExecutor(min(MOST_PARALLEL_BUILDS, usable_cores())) as pool:
        try:
            builds = tuple(pool.map(build, specs))
        except BaseException:
            builder.stop()
            pool.shutdown(cancel_futures=True)
            raise
    subjects = {key: _files(each, install_subject(each, builder).node_modules) for key, each in neighbours.items()}
    if installed:
        host = _model_host(packed, builder) if prepared.plan.selection.model_host == "shared" else ""
        subjects[packed.info.hash] = _files(packed, installed.node_modules, prepared.model, host)
    plan = prepared.plan
    names_elements = plan.targets or any(each.definition.has_locators for each in plan.scenarios.values())
    roles = roles_script(builder) if names_elements else ""
    return Materials(builds=builds, subjects=subjects, sites=dict(prepared.sites), roles_script=roles)


def _model_host(packed: PackedSubject, builder: Builder) -> str:
    assert packed.definition.model
    as_entry = packed.definition.model_copy(update={"entry": packed.definition.model.host, "script_tag": None})
    addition = Addition(AppSource("", SERVED_APP, Path()), replace(packed, definition=as_entry), builder)
    return addition.classic_script(ignore_log).read_text("utf-8")


def _files(packed: PackedSubject, modules: Path | None, model: Path | None = None, host: str = "") -> SubjectFiles:
    subject = packed.definition
    mounts = [Mount(cdn.url, modules / cdn.package, cdn.main) for cdn in subject.cdn] if modules else []
    if subject.model and model:
        mounts.append(Mount(subject.model.url, model, inner=subject.model.folder))
    packaged = [each for each in subject.public.values() if each.startswith(IN_A_PACKAGE)]
    for name in packaged:
        if not (modules and ".." not in Path(name).parts and (modules / name.removeprefix(IN_A_PACKAGE)).is_file()):
            raise UsageError(f"Subject {subject.name}: `public` names {name}, which is not there. Correct it.")
    return SubjectFiles(
        snapshot=packed.folder.resolve(), mounts=tuple(mounts), model_host=host, modules=modules if packaged else None
    )
