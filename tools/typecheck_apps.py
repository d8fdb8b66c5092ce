"""Type-checks the named built-in apps, or all, with their layers in a staging copy. Results are cached by content."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from compatctl.builders.app_install import install_app
from compatctl.builders.apps import resolve_app
from compatctl.builders.builder import Builder, ignore_log
from compatctl.builders.cache import cache_key, cached, scratch_folder
from compatctl.builders.local import LocalBuilder
from compatctl.builders.node import host_environment
from compatctl.builders.staging import stage_app
from compatctl.definitions.catalog import AppSource, builtin_root, load_catalog
from compatctl.errors import UsageError

TSC = builtin_root() / "node_modules/.bin/tsc"
APPS_AT_ONCE = 3


def check(app: AppSource, builder: Builder, _entry: Path) -> None:
    with scratch_folder() as scratch, builder.workspace() as workspace:
        stage_app(app, staged := scratch / "app")
        if app.definition.install_route == "bundler" or not (staged / "package.json").exists():
            plain = subprocess.run([TSC], cwd=staged, env=host_environment(), capture_output=True, text=True)
            if plain.returncode:
                raise UsageError(plain.stdout + plain.stderr)
            return
        workspace.put(staged, ".")
        install_app(app.definition, {}, staged, workspace, builder, ignore_log)
        finished = workspace.run(["npm", "run", "typecheck"], env=app.definition.env)
        if not finished.ok:
            raise UsageError(finished.log)


def problem(app: AppSource, builder: Builder) -> str | None:
    try:
        cached("typecheck", cache_key(resolve_app(app, builder).hash), partial(check, app, builder))
    except UsageError as error:
        return str(error) or "the check failed"
    return None


def main(names: list[str]) -> int:
    every = load_catalog(builtin_root() / "matrix.yaml").apps
    # Most real apps are other people's code, which only their install brings.
    built_in = {
        name: app
        for name, app in every.items()
        if not app.ancestors and (not app.definition.check or (app.folder / "tsconfig.json").exists())
    }
    if unknown := set(names) - set(built_in):
        sys.exit(f"No such app: {', '.join(sorted(unknown))}. The apps are {', '.join(built_in)}.")
    builder, apps = LocalBuilder(), {name: built_in[name] for name in names or built_in}
    with ThreadPoolExecutor(APPS_AT_ONCE) as pool:
        try:
            problems = list(pool.map(partial(problem, builder=builder), apps.values()))
        finally:
            builder.stop()
    for name, found in zip(apps, problems, strict=True):
        print(f"{name}: {found or 'types are sound'}")
    return int(any(problems))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
