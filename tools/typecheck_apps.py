"""Type-checks each built-in app with its layers, in a staging copy. Results are cached by content."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from compatctl.builders.app_install import install_app
from compatctl.builders.apps import resolve_app
from compatctl.builders.builder import Builder, ignore_log
from compatctl.builders.cache import cache_key, cached, scratch_folder
from compatctl.builders.local import LocalBuilder
from compatctl.builders.node import host_environment
from compatctl.builders.staging import stage_app
from compatctl.errors import UsageError
from compatctl.matrix.catalog import AppSource, builtin_root, load_catalog

TSC = builtin_root() / "node_modules/.bin/tsc"


def check(app: AppSource, builder: Builder, _entry: Path) -> None:
    with scratch_folder() as scratch, builder.workspace() as workspace:
        stage_app(app, staged := scratch / "app")
        if not (staged / "package.json").exists():
            plain = subprocess.run([TSC], cwd=staged, env=host_environment(), capture_output=True, text=True)
            if plain.returncode:
                raise UsageError(plain.stdout + plain.stderr)
            return
        workspace.put(staged, ".")
        install_app(app.definition, {}, staged, workspace, builder, ignore_log)
        finished = workspace.run(["npm", "run", "typecheck"], env=app.definition.env)
        if not finished.ok:
            raise UsageError(finished.log)


def main() -> int:
    builder, failures = LocalBuilder(), 0
    for name, app in load_catalog(builtin_root() / "matrix.yaml").apps.items():
        try:
            cached("typecheck", cache_key(resolve_app(app, builder).hash), partial(check, app, builder))
            print(f"{name}: types are sound")
        except UsageError as error:
            failures += 1
            print(f"{name}: {error}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
