"""Installs an app's own packages."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from compatctl.builders.builder import Builder, BuilderError, OnLog, Workspace
from compatctl.builders.dependencies import install_once
from compatctl.builders.files import read_json_object
from compatctl.builders.hashing import hash_files
from compatctl.builders.logs import describe_failure
from compatctl.definitions.app import App

LOCK_FILES = ("npm-shrinkwrap.json", "package-lock.json")
_INSTALL_HOOKS = {"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"}


def install_app(
    app: App, resolved: Mapping[str, str], staged: Path, workspace: Workspace, builder: Builder, on_log: OnLog
) -> None:
    def run(command: str) -> None:
        finished = workspace.run(["sh", "-c", command], env=app.env, timeout_s=app.build_timeout_s, on_log=on_log)
        if not finished.ok:
            advice = "Make it work in the app's folder, or change `install` or `build_timeout_s` in app.yaml."
            raise BuilderError(describe_failure(f"The app's install (`{command}`)", finished, workspace.root, advice))

    lock = next((staged / name for name in LOCK_FILES if (staged / name).is_file()), None)
    if app.install is not None:
        run(app.install)
    elif lock and _installs_from_lock_alone(staged, lock):
        files = {path.name: path for path in (staged / "package.json", lock, staged / ".npmrc") if path.is_file()}
        install_once(workspace, ".", [hash_files(files), app.env], lambda: run("npm ci --include=dev"), builder)
    elif lock:
        run("npm ci --include=dev")
    elif (staged / "package.json").is_file():
        run("npm install --include=dev")
    if resolved:
        # A framework's next release is outside its plugins' peer ranges, which is the point of trying it.
        specs = [f"{name}@{version}" for name, version in sorted(resolved.items())]
        run(shlex.join(["npm", "install", "--prefix", ".", "--include=dev", "--save-exact", "--force", *specs]))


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
