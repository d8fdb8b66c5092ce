import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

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


@pytest.mark.parametrize(
    ("machine", "python", "name", "version", "is_taken"),
    [
        ("linux x86_64", "3.14", "onnxruntime", "1.30", True),
        ("linux x86_64", "3.15", "onnxruntime", "1.30", False),
        ("darwin x86_64", "3.14", "onnxruntime", "1.30", False),
        ("darwin arm64", "3.12", "cryptography", "51.0.1", True),
        ("darwin x86_64", "3.12", "cryptography", "51.0.1", False),
        ("darwin x86_64", "3.12", "cryptography", "48.0.1", True),
        ("linux x86_64", "3.12", "docker", "7.1.0", False),
    ],
)
def test_the_wheel_asks_only_for_what_works_on_the_machine(wheel, machine, python, name, version, is_taken):
    (info,) = metadata.distributions(path=[str(wheel)])
    environment = dict(zip(("sys_platform", "platform_machine"), machine.split(), strict=True), python_version=python)
    own = (each for each in map(Requirement, info.requires) if each.name == name)
    asked = [each.specifier for each in own if not each.marker or each.marker.evaluate(environment)]
    assert (bool(asked) and all(version in each for each in asked)) == is_taken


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
