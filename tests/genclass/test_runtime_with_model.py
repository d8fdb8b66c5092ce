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
