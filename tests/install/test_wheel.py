import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import write_files

ROOT = Path(__file__).parents[2]
DEFINITIONS = ("apps", "layers", "scenarios", "subjects")
LITTER = (
    "apps/react-vite/node_modules/react/index.js",
    "apps/react-vite/dist/index.html",
    "apps/next-app/.next/BUILD_ID",
    "apps/angular/.angular/cache/entry",
    "subjects/standin/package/node_modules/a.js",
    "compatctl/__pycache__/errors.pyc",
)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A clean copy of the project, in which one app has a dot file."""
    folder = tmp_path_factory.mktemp("source")
    generated = shutil.ignore_patterns("node_modules", "__pycache__", ".next", ".angular", ".svelte-kit", ".DS_Store")
    for name in ("compatctl", *DEFINITIONS):
        shutil.copytree(ROOT / name, folder / name, ignore=generated)
    for name in ("pyproject.toml", "README.md", "matrix.yaml", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    write_files(folder, {"apps/vue-vite/.npmrc": "fund=false"})
    return folder, {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def wheel(source):
    folder = write_files(source[0], dict.fromkeys(LITTER, ""))
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=folder, check=True)
    return next(folder.glob("dist/*.whl"))


def test_the_wheel_holds_every_source_file_and_nothing_generated(source, wheel):
    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    built_in = {
        f"compatctl/builtin/{name}" for name in source[1] if name.split("/")[0] in (*DEFINITIONS, "matrix.yaml")
    }
    assert held == built_in | {name for name in source[1] if name.startswith("compatctl/")}
    assert held >= {
        "compatctl/py.typed",
        "compatctl/browser/js/observer.js",
        "compatctl/report/templates/page.html.j2",
        "compatctl/definitions/templates/matrix.yaml",
        "compatctl/builtin/apps/vue-vite/.npmrc",
        "compatctl/builtin/apps/next-app/package-lock.json",
        "compatctl/builtin/subjects/standin/package/dist/auto.js",
    }


def test_the_installed_wheel_runs_in_an_empty_folder(wheel, tmp_path):
    installed, empty = tmp_path / "installed", tmp_path / "empty"
    empty.mkdir()
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-compile", "--target", installed, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def call(*words):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        ran = subprocess.run(words, cwd=empty, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout.strip()

    root = call(sys.executable, "-c", "from compatctl.definitions.catalog import builtin_root; print(builtin_root())")
    assert Path(root) == installed / "compatctl/builtin"
    flags = "--apps plain-html --layers fetch --scenarios c --modes observe --seeds 1 --workers 1"
    call(installed / "bin/compatctl", "run", *flags.split())
    summary = json.loads(next(empty.glob("results/*/summary.json")).read_text())
    assert [(cell["id"], cell["verdict"]) for cell in summary["cells"]] == [("plain-html/fetch/c/observe", "pass")]
