"""Installs an app's own packages, with its own package manager."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from compatctl.builders.builder import Builder, BuilderError, OnLog, Workspace
from compatctl.builders.dependencies import install_once
from compatctl.builders.files import read_json_object
from compatctl.builders.hashing import hash_files
from compatctl.builders.logs import describe_failure
from compatctl.builders.managers import FOLDER, Manager, manager_of
from compatctl.builders.registry import resolve_version
from compatctl.definitions.app import App

_INSTALL_HOOKS = {"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"}


def install_app(
    app: App, resolved: Mapping[str, str], staged: Path, workspace: Workspace, builder: Builder, on_log: OnLog
) -> Manager:
    files = {path.name: path for path in staged.iterdir() if path.is_file()}
    manager = manager_of(files)

    def run(command: str) -> None:
        script = manager.script(command)
        finished = workspace.run(["sh", "-c", script], env=app.env, timeout_s=app.build_timeout_s, on_log=on_log)
        if not finished.ok:
            advice = "Make it work in the app's folder, or change `install` or `build_timeout_s` in app.yaml."
            raise BuilderError(describe_failure(f"The app's install (`{command}`)", finished, workspace.root, advice))

    if manager.package:
        _provide(manager, workspace, builder, on_log)
    lock = manager.lock_in(files)
    if app.install is not None:
        run(app.install)
    elif lock and not manager.package and _installs_from_lock_alone(staged, lock):
        read = {name: files[name] for name in ("package.json", lock.name, ".npmrc") if name in files}
        install_once(workspace, ".", [hash_files(read), app.env], lambda: run(manager.frozen), builder)
    elif lock or "package.json" in files:
        run(manager.frozen if lock else manager.unlocked)
    if resolved:
        run(f"{manager.add} {shlex.join(f'{name}@{version}' for name, version in sorted(resolved.items()))}")
    return manager


def _provide(manager: Manager, workspace: Workspace, builder: Builder, on_log: OnLog) -> None:
    spec = f"{manager.package}@{resolve_version(manager.package, manager.version, builder)}"

    def install() -> None:
        finished = workspace.run(["npm", "install", "--prefix", ".", "--no-save", spec], cwd=FOLDER, on_log=on_log)
        if not finished.ok:
            advice = "Correct `packageManager` in the app's package.json."
            raise BuilderError(describe_failure(f"Installing {spec}", finished, workspace.root, advice))

    install_once(workspace, FOLDER, spec, install, builder)


def _installs_from_lock_alone(staged: Path, lock: Path) -> bool:
    """False when the install may read or write the app's other files."""
    manifest = read_json_object(staged / "package.json")
    packages = read_json_object(lock).get("packages")
    return (
        isinstance(packages, dict)
        and not manifest.get("workspaces")
        and not _INSTALL_HOOKS.intersection(manifest.get("scripts") or ())
        and not any(facts.get("link") or facts.get("resolved", "").startswith("file:") for facts in packages.values())
    )
