"""Questions to the npm registry, asked through the builder's npm. No package's script runs here."""

import json
from pathlib import Path
from typing import Any

from compatctl.builders.archives import BadArchiveError, unpack
from compatctl.builders.builder import Builder, BuilderError, Finished
from compatctl.builders.cache import cache_key, cached, scratch_folder
from compatctl.builders.logs import describe_failure
from compatctl.builders.versions import check_package_name, check_registry_spec, is_exact, semver_order, split_spec

LOOKUP_TIMEOUT_S = 300
# npm's default is to wait over a minute before it admits that the registry is down.
_GIVE_UP_SOON = {"npm_config_fetch_retry_mintimeout": "500", "npm_config_fetch_retry_maxtimeout": "2000"}


def published_versions(name: str, builder: Builder) -> list[str]:
    check_package_name(name)
    return sorted(_view(name, name, "versions", builder), key=semver_order)


def resolve_version(name: str, wanted: str, builder: Builder) -> str:
    """An exact version is taken on trust. A tag or a range is looked up every time, because it moves."""
    check_registry_spec(name, wanted)
    if is_exact(wanted):
        return wanted
    return max(_view(name, f"{name}@{wanted}", "version", builder), key=semver_order)


def fetch_package(spec: str, builder: Builder) -> Path:
    """The unpacked content of `name@version`, `name@tag` or `name`."""
    return fetch_with_tarball(spec, builder)[0]


def fetch_with_tarball(spec: str, builder: Builder) -> tuple[Path, Path]:
    name, wanted = split_spec(spec)
    exact = f"{name}@{resolve_version(name, wanted, builder)}"

    def fill(into: Path) -> None:
        with builder.workspace() as workspace:
            script = 'npm pack --ignore-scripts --loglevel=error "$1" && mv ./*.tgz package.tar.gz'
            finished = workspace.run(["sh", "-c", script, "sh", exact], env=_GIVE_UP_SOON)
            if not finished.ok:
                raise _not_offered(name, exact, finished, workspace.root)
            workspace.take("package.tar.gz", into / "package.tgz")
        try:
            unpack(into / "package.tgz", into / "package", keep_links=False)
        except BadArchiveError as error:
            raise BuilderError(f"The tarball of {exact} cannot be used: {error}. Choose another version.") from None

    entry = cached("package", cache_key(exact), fill, builder.stopped)
    return entry / "package", entry / "package.tgz"


def _view(name: str, spec: str, field: str, builder: Builder) -> list[str]:
    with builder.workspace() as workspace, scratch_folder() as scratch:
        command = ["sh", "-c", 'npm view --json "$1" "$2" >answer.json', "sh", spec, field]
        finished = workspace.run(command, env=_GIVE_UP_SOON, timeout_s=LOOKUP_TIMEOUT_S)
        if not finished.ok:
            raise _not_offered(name, spec, finished, workspace.root)
        workspace.take("answer.json", scratch / "answer.json")
        answer: Any = json.loads((scratch / "answer.json").read_text().strip() or "[]")
    if not answer:
        raise BuilderError(f"The registry has no {spec}. `npm view {name} versions dist-tags` lists what it has.")
    return [answer] if isinstance(answer, str) else list(answer)


def _not_offered(name: str, spec: str, finished: Finished, root: str) -> BuilderError:
    advice = f"Check the name and the version: `npm view {name} versions dist-tags` lists what the registry has."
    return BuilderError(describe_failure(f"{spec} cannot be installed: asking npm for it", finished, root, advice))
