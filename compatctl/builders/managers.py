"""Which package manager an app uses, and that manager's commands."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import yaml

from compatctl.builders.files import read_json_object
from compatctl.errors import UsageError

FOLDER = ".compat-manager"
"""Where a manager other than npm is installed, in the build's folder."""


@dataclass(frozen=True)
class Manager:
    name: str
    lock_files: tuple[str, ...]
    frozen: str
    unlocked: str
    add: str
    package: str = ""
    version: str = ""
    locked_version: str = ""
    """Finds NAME's version in the lock file, for its SPEC in package.json."""
    env: Mapping[str, str] = field(default_factory=dict)
    """Each value is a word for the shell."""

    def lock_in(self, files: Mapping[str, Path]) -> Path | None:
        return next((files[name] for name in self.lock_files if name in files), None)

    def script(self, command: str) -> str:
        """The command, with this manager on the path."""
        env = {"PATH": f'"$PWD/{FOLDER}/node_modules/.bin:$PATH"', **self.env} if self.package else {}
        return "".join(f"export {name}={value}; " for name, value in env.items()) + command


# A framework's next release is outside its plugins' peer ranges, which is the point of trying it. Hence --force.
NPM = Manager(
    "npm",
    ("npm-shrinkwrap.json", "package-lock.json"),
    "npm ci --include=dev",
    "npm install --include=dev",
    "npm install --prefix . --include=dev --save-exact --force",
)
PNPM = Manager(
    "pnpm",
    ("pnpm-lock.yaml",),
    "NODE_ENV= pnpm install --frozen-lockfile",
    "NODE_ENV= pnpm install --no-frozen-lockfile",
    "NODE_ENV= pnpm add --save-exact --ignore-workspace-root-check",
    "pnpm",
    "10.34.10",
    r"^ +'?NAME'?:\n +specifier: .*\n +version: (\d[^(\s]*)",
)
YARN = Manager(
    "yarn",
    ("yarn.lock",),
    "yarn install --frozen-lockfile --production=false",
    "yarn install --production=false",
    "yarn add --exact --production=false --ignore-workspace-root-check",
    "yarn",
    "1.22.22",
    r'^(?:\S.*, )?"?NAME@(?:npm:)?SPEC[",:].*\n +version:? "?([^"\s]+)',
    # Two installs at once would damage a cache that they shared.
    {"YARN_CACHE_FOLDER": f'"$PWD/{FOLDER}/cache"'},
)
MODERN_YARN = replace(
    YARN,
    frozen="yarn install --immutable",
    unlocked="yarn install --no-immutable",
    add="yarn add --exact",
    package="@yarnpkg/cli-dist",
    version="4.19.0",
    env={
        # Plug'n'Play would refuse the subject's packages, which the app has not declared.
        "YARN_NODE_LINKER": "node-modules",
        "YARN_ENABLE_TELEMETRY": "0",
    },
)
BUN = Manager(
    "bun",
    ("bun.lock", "bun.lockb"),
    "bun install --frozen-lockfile",
    "bun install",
    "bun add --exact",
    "bun",
    "1.5.0",
    r'^ +"NAME": \["NAME@([^"]+)"',
)
_BY_NAME = {each.name: each for each in (NPM, PNPM, YARN, BUN)}
_OLDER_BY_LOCK = {
    "lockfileVersion: '?5": replace(PNPM, version="7.33.7"),
    "lockfileVersion: '?6": replace(PNPM, version="8.15.9"),
    r"__metadata:\n +version: [456]$": replace(MODERN_YARN, version="3.8.7"),
    # A later Yarn rewrites the lock's version, which --immutable forbids.
    r"__metadata:\n +version: [78]$": replace(MODERN_YARN, version="4.13.0"),
    r"__metadata:\n +version: 9$": replace(MODERN_YARN, version="4.14.1"),
    "__metadata:": MODERN_YARN,
}
# Yarn 2 and later do not read npm's settings.
_NPMS_REGISTRY = {
    "YARN_NPM_REGISTRY_SERVER": '"${YARN_NPM_REGISTRY_SERVER:-$(npm config get registry)}"',
    "YARN_UNSAFE_HTTP_WHITELIST": '"$(node -p "new URL(process.env.YARN_NPM_REGISTRY_SERVER).hostname")"',
}


def manager_of(files: Mapping[str, Path]) -> Manager:
    """The one whose lock file is there. package.json decides among several or none, and names the version."""
    name, version = _declared(read_json_object(files["package.json"]) if "package.json" in files else {})
    declared = _BY_NAME.get(name, NPM)
    manager = next((each for each in (declared, *_BY_NAME.values()) if each.lock_in(files)), declared)
    if manager is declared and version:
        manager = replace(
            MODERN_YARN if manager is YARN and not re.match(r"\D*1\b", version) else manager, version=version
        )
    elif manager in (PNPM, YARN):
        lock = _text(manager.lock_in(files))
        manager = next((each for mark, each in _OLDER_BY_LOCK.items() if re.search(f"(?m)^{mark}", lock)), manager)
    own_settings = (files.get(".yarnrc.yml"), Path.home() / ".yarnrc.yml")
    if manager.package == MODERN_YARN.package and not any("npmRegistryServer" in _text(f) for f in own_settings):
        manager = replace(manager, env={**manager.env, **_NPMS_REGISTRY})
    return manager


def require_own_lock(folder: Path, files: Mapping[str, Path]) -> None:
    """Only the app's folder is built. Without its workspace's lock file it would get other versions, or none."""
    locks = [name for manager in _BY_NAME.values() for name in manager.lock_files]
    if "package.json" not in files or any(name in files for name in locks):
        return
    folder = folder.resolve()
    for root in folder.parents:
        lock, member = next((name for name in locks if (root / name).is_file()), None), folder.relative_to(root)
        if lock and _is_in_workspace(member.as_posix(), root):
            raise UsageError(
                f"{os.path.relpath(folder)} is a package of the workspace in {os.path.relpath(root)}, which has its "
                f"{lock}. Move app.yaml there, and begin its paths with {member.as_posix()}/."
            )


def _is_in_workspace(member: str, root: Path) -> bool:
    listed: object = None
    with suppress(yaml.YAMLError):
        listed = yaml.safe_load(_text(root / "pnpm-workspace.yaml"))
    if not listed and (root / "package.json").is_file():
        listed = read_json_object(root / "package.json").get("workspaces")
    listed = listed.get("packages") if isinstance(listed, dict) else listed
    patterns = [str(each) for each in listed] if isinstance(listed, list) else []
    matching = [each for each in patterns if _matches(each.removeprefix("!"), member)]
    return bool(matching) and not any(each.startswith("!") for each in matching)


def _matches(pattern: str, path: str) -> bool:
    parts = ("(?:[^/]+/)*" if each == "**" else re.escape(each) + "/" for each in Path(pattern).parts)
    return bool(re.fullmatch("".join(parts).replace(r"\*", "[^/]*"), f"{path}/"))


def locked_versions(files: Mapping[str, Path], declared: Mapping[str, str]) -> dict[str, str]:
    manager = manager_of(files)
    if not manager.package:
        packages = read_json_object(lock).get("packages", {}) if (lock := manager.lock_in(files)) else {}
        return {place.removeprefix("node_modules/"): of["version"] for place, of in packages.items() if "version" in of}
    text, found = _text(manager.lock_in(files)), {}
    for name, spec in declared.items():
        pattern = manager.locked_version.replace("SPEC", re.escape(str(spec))).replace("NAME", re.escape(name))
        if match := re.search(pattern, text, re.MULTILINE):
            found[name] = match[1]
    return found


def _declared(manifest: Mapping[str, object]) -> tuple[str, str]:
    engines = manifest.get("devEngines")
    named = engines.get("packageManager") if isinstance(engines, dict) else None
    named = named[0] if isinstance(named, list) and named else named
    spec = f"{named.get('name')}@{named.get('version', '')}" if isinstance(named, dict) else ""
    name, _, version = str(manifest.get("packageManager") or spec).partition("@")
    return name, version.partition("+")[0]


def _text(file: Path | None) -> str:
    return file.read_text("utf-8-sig", "replace") if file and file.is_file() else ""
