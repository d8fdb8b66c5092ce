"""compatctl from Python."""

import inspect
import signal

import pytest

import compatctl
from compatctl.assembly import open_session
from compatctl.cli.matrix_commands import run as run_command
from compatctl.engine.running import plan_from_options
from compatctl.plan.specs import comparisons_of
from compatctl.plan.trials import all_groups
from tests.support import write_subject

SMALL = {"apps": ["plain-html"], "layers": ["fetch"], "scenarios": ["f"], "seeds": 1, "workers": 1}


async def test_it_runs_inside_an_event_loop_and_leaves_the_terminal_and_the_signals_alone(tmp_path, capfd):
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    summary = compatctl.run(subject="examples/double-send", out=tmp_path / "run", **SMALL)
    assert (summary.verdict, summary.cells[0].pairs.fail, summary.folder) == ("fail", 1, tmp_path / "run")
    assert compatctl.open_run(str(tmp_path / "run")) == summary
    assert capfd.readouterr() == ("", "")
    assert handlers == [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"seed": 1}, "Did you mean 'seeds'"),
        ({"seeds": 0}, "--seeds"),
        ({"apps": ["reakt"]}, "unknown app"),
        ({"apps": 3}, "--apps"),
    ],
)
def test_bad_input_raises_the_packages_error(flags, message, tmp_path):
    with pytest.raises(compatctl.UsageError, match=message):
        compatctl.run(out=tmp_path / "run", **flags)
    assert not (tmp_path / "run").exists()


def test_it_takes_every_flag_of_the_command():
    assert set(compatctl.RunFlags.__annotations__) == set(inspect.signature(run_command).parameters)


def test_a_session_runs_any_spec_and_instruments_combine(tmp_path):
    with open_session(SMALL | {"subject": write_subject(tmp_path / "noisy", 'console.error("hello")')}) as session:
        plan = plan_from_options(session)
        [comparison] = comparisons_of(plan, all_groups(plan)[-1])
        [resolution] = session.compare(comparison)
        assert (resolution.verdict, resolution.names) == ("fail", {"error:console"})
        both = {"answers": {}, "looks": {"width": 400, "height": 300, "scheme": "dark"}}
        record = session.run(comparison.baselines[0].but(steps=(), instruments=both))
    assert record.measured["answers"]["by_call"][0] == [{"status": 200, "data": {"value": 0}}]
    assert "top" in record.measured["looks"]["shots"]
