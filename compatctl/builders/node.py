"""A Node and an npm that are new enough for every built-in app. As a script, prints the folder that holds both."""

import os
import platform
import re
import shutil
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from compatctl.builders.builder import NPM_TIMEOUT_S, QUIET_TOOLS, BuilderError
from compatctl.builders.cache import cache_key, cached
from compatctl.builders.files import read_json_object
from compatctl.builders.logs import describe_failure
from compatctl.builders.processes import Processes, output_of
from compatctl.errors import Exit, UsageError

# Angular's range, the narrowest among the built-in apps.
OLDEST_NODE_BY_MAJOR = {22: (22, 22, 3), 24: (24, 15, 0)}
ANY_NODE_FROM = (26, 0, 0)
NPM_MAJOR = 11
"""As in the container. npm 12 skips install scripts and refuses git dependencies, so its builds would differ."""
OWN_NPM = "npm@11.19.1"


def host_platform() -> str:
    machine = platform.machine().lower()
    return f"{sys.platform}-{ {'x86_64': 'x64', 'amd64': 'x64', 'aarch64': 'arm64'}.get(machine, machine) }"


def bundled_node() -> Path:
    """The official build that Playwright's wheel carries."""
    spec = find_spec("playwright")
    node = Path(spec.origin).parent / "driver" / "node" if spec and spec.origin else None
    if node is None or not node.is_file():
        raise UsageError("No new enough Node was found. Install Node 24 from https://nodejs.org and put it on PATH.")
    return node


def host_node() -> Path:
    found = shutil.which("node")
    if found and (described := _describe(found)) and _is_new_enough(_numbers(described[0])):
        return described[1]
    return bundled_node()


def node_version(node: Path) -> str:
    if described := _describe(str(node)):
        return described[0]
    raise UsageError(f"{node} does not run here. Install Node 24 from https://nodejs.org and put it on PATH.")


def host_npm() -> Path:
    """The folder of the npm package."""
    found = shutil.which("npm")
    beside_node = host_node().parent.parent / "lib" / "node_modules" / "npm"
    candidates = [Path(found).resolve().parent.parent, beside_node] if found else [beside_node]
    for folder in candidates:
        manifest = read_json_object(folder / "package.json")
        if manifest.get("name") == "npm" and _numbers(manifest.get("version", ""))[0] == NPM_MAJOR:
            return folder
    if not found and not beside_node.is_dir():
        install = "brew install node" if sys.platform == "darwin" else "sudo apt-get install -y npm"
        raise UsageError(f"npm was not found. Install it: {install}")
    other_npm = found or str(beside_node / "bin" / "npm-cli.js")
    return cached("npm", cache_key(OWN_NPM), lambda into: _install_npm(other_npm, into)) / "node_modules" / "npm"


def tools_folder() -> Path:
    """Holds only links to node, npm and npx, so that putting it first on PATH hides no other program."""
    npm = host_npm()
    links = {"node": host_node(), "npm": npm / "bin" / "npm-cli.js", "npx": npm / "bin" / "npx-cli.js"}

    def fill(into: Path) -> None:
        for name, target in links.items():
            (into / name).symlink_to(target)

    return cached("tools", cache_key([str(target) for target in links.values()]), fill)


def host_environment() -> dict[str, str]:
    return {**os.environ, "PATH": f"{tools_folder()}{os.pathsep}{os.environ.get('PATH', os.defpath)}"}


@cache
def _describe(node: str) -> tuple[str, Path] | None:
    """The version, and the real program behind a version manager's shim."""
    lines = (output_of([node, "-p", "process.versions.node + '\\n' + process.execPath"]) or "").splitlines()
    return (lines[-2], Path(lines[-1])) if len(lines) >= 2 else None


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version)[:3]) or (0,)


def _is_new_enough(version: tuple[int, ...]) -> bool:
    return version >= OLDEST_NODE_BY_MAJOR.get(version[0], ANY_NODE_FROM)


def _install_npm(other_npm: str, into: Path) -> None:
    path = f"{os.environ.get('PATH', os.defpath)}{os.pathsep}{host_node().parent}"
    command = [other_npm, "install", "--prefix", str(into), "--ignore-scripts", "--no-package-lock", OWN_NPM]
    finished = Processes().run(command, into, {**os.environ, **QUIET_TOOLS, "PATH": path}, NPM_TIMEOUT_S)
    if not finished.ok:
        advice = "Install it yourself: npm install --global npm@11"
        raise BuilderError(
            describe_failure(f"npm is not version {NPM_MAJOR}, and installing {OWN_NPM}", finished, str(into), advice)
        )


if __name__ == "__main__":
    try:
        print(tools_folder())
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(Exit.USAGE)
