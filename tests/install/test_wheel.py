import os
import re
import shlex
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


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs a command as a user's install has it: outside the checkout, with the newest dependencies."""
    home = tmp_path_factory.mktemp("user")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "venv/bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", wheel], check=True)
    shutil.copytree(ROOT / "examples", home / "examples")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"COLUMNS": "200"}

    def call(line, *exits):
        program, *words = shlex.split(line)
        ran = subprocess.run(
            [home / "venv/bin" / program, *words], cwd=home, env=environment, capture_output=True, text=True
        )
        assert ran.returncode in (exits or (0,)), ran.stdout + ran.stderr
        return ran.stdout

    call.home = home
    return call


PLAIN = "--apps plain-html --layers fetch --seeds 1 --workers 1"


def test_the_install_brings_its_own_definitions_and_finds_its_browser(installed):
    root = installed("python -c 'from compatctl.definitions.catalog import builtin_root; print(builtin_root())'")
    assert Path(root.strip()).is_relative_to(installed.home / "venv")
    assert "chromium" in installed("compatctl doctor").lower()


def test_the_install_finds_a_fault_and_replays_it(installed):
    assert "10 times" in installed(f"compatctl run --subject examples/double-send {PLAIN} --scenarios f --out run", 1)
    installed("compatctl replay run plain-html/fetch/f/default/1 --emit-test repro/twice.spec.js", 1)
    assert (installed.home / "repro/twice.spec.js").exists()
    assert list(installed.home.glob("run/replays/**/*.zip"))


def test_the_install_checks_an_app(installed):
    write_files(installed.home, {"app/index.html": "<button onclick='this.append(1)'>Add</button>", "idle.js": ""})
    assert "PASS" in installed("compatctl check app --subject idle.js --workers 1")


def test_the_install_explores_measures_and_times(installed):
    assert "overwrote-newer" in installed(f"compatctl explore {PLAIN} --scenarios a", 1)
    cost = installed("compatctl measure cost --apps plain-html --mode observe --repeats 3 --out cost", 0, 3)
    assert re.search(r"first-load JavaScript \(KB\) .* \+[\d.]+ KB", cost)
    # The harness times a loop before and after it slows the CPU, which a busy machine distorts.
    gaps = re.findall("Not measured.*", cost)
    assert all("the CPU was not 4 times slower" in gap for gap in gaps), cost
    assert ("inconclusive" in cost) == bool(gaps), cost
    assert (installed.home / "cost/RESULTS.md").exists()
    assert "virtual" in installed("compatctl bench --apps plain-html --layers fetch --scenarios c --methods virtual")


@pytest.mark.slow
def test_the_install_runs_a_real_library(installed):
    assert "PASS" in installed("compatctl run --subject sentry --preset smoke")
