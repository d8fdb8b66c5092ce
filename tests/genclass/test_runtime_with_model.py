import pytest

from compatctl.definitions.catalog import builtin_root
from tests.support import run
from tools.make_test_model import make_test_model

AS_A_RUNTIME = "--runtime", builtin_root() / "subjects/standin/package"


@pytest.mark.parametrize("flags", [("--boot-only",), (*AS_A_RUNTIME, "--layers", "fetch", "--scenarios", "c")])
def test_the_stand_in_runs_the_given_model_in_a_worker_however_it_is_named(tmp_path, flags):
    make_test_model(tmp_path / "model")
    selection = "--apps", "plain-html", "--modes", "observe", "--seeds", 1, "--clock", "virtual"
    ran = run(tmp_path / "run", *flags, "--model", tmp_path / "model", *selection)
    assert ran.code == 0, ran.output
    (booted, *_) = [record for record in ran.trials if "/observe" in record["id"]]
    assert (booted["probe"]["worker"], booted["activity"]["workers"]) == (True, 1)
    assert ran.summary["subject"]["stand_in"]


@pytest.mark.parametrize("clock", ["virtual", "real"])
def test_a_shared_model_decides_as_one_in_the_page_does(tmp_path, clock):
    make_test_model(tmp_path / "model")
    selection = "--apps", "plain-html", "--layers", "fetch", "--scenarios", "b", "--modes", "heal", "--seeds", 1
    ran = run(tmp_path / "run", "--model", tmp_path / "model", "--model-host", "shared", "--clock", clock, *selection)
    assert ran.code == 0, ran.output
    last = {each["id"].split("/")[3]: each for each in ran.trials}
    shared, in_page = last["heal"], last["heal+model-host=page"]
    assert (shared["activity"].get("workers", 0), in_page["activity"]["workers"]) == (0, 1)
    assert shared["probe"]["decisions"] >= 1
    assert ran.summary["main_thread_apps"] == []
    assert ran.summary["shared_model"]["of"] == 1
    assert clock == "real" or ran.summary["shared_model"]["count"] == 1  # A busy machine may split the double click.


def test_a_shared_model_needs_a_model(tmp_path):
    ran = run(tmp_path / "run", "--model-host", "shared", "--preset", "smoke")
    assert (ran.code, "Give --model" in ran.output) == (2, True)


@pytest.mark.slow
def test_each_bundler_treats_its_worker_as_predicted_for_genclass(tmp_path):
    make_test_model(tmp_path / "model")
    apps = ",".join(f"bundler-{name}" for name in ("esbuild", "rollup", "vite-5", "vite", "webpack"))
    selection = "--preset", "installs", "--apps", apps, "--scenarios", "h", "--modes", "observe"
    ran = run(tmp_path / "run", "--model", tmp_path / "model", *selection)
    assert {cell["app"]: (cell["verdict"], cell["differences"]) for cell in ran.cells.values()} == {
        "bundler-esbuild": ("fail", ["error:missing-worker"]),
        "bundler-rollup": ("fail", ["error:missing-worker"]),
        "bundler-vite-5": ("fail", ["error:build.bundler-vite-5"]),
        "bundler-vite": ("pass", []),
        "bundler-webpack": ("pass", []),
    }, ran.output
    assert "code-splitting" in ran.summary["build_failures"][0]["log"]
    assert ran.summary["main_thread_apps"] == ["bundler-esbuild", "bundler-rollup"]
    assert ran.summary["coverage"]["moved_to_real_clock"] == 0
