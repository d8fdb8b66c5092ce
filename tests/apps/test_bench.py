"""`compatctl bench`. Its times are not checked, only what it times."""

import shutil
from pathlib import Path

import pytest

from tests.check.servers import free_port
from tests.support import compatctl

NOTES = Path(__file__).parents[2] / "examples" / "notes"


@pytest.mark.slow
def test_bench_times_each_method_on_both_sides_and_whole_runs():
    flags = "--apps", "plain-html", "--scenarios", "c", "--workers", 1, "--methods", "baseline,virtual,floor,whole"
    lines = compatctl("bench", *flags, "--layers", "fetch").stdout.splitlines()
    assert [line.split()[-4:] for line in lines[-2:]] == [["0", "1", "of", "1"], ["2", "1", "of", "1"]]
    rows = [line.split() for line in lines[4:10]]
    assert [(method, side, int(timed) + int(wasted)) for method, side, timed, wasted, *_ in rows] == [
        (method, side, rounds)
        for method, rounds in (("baseline", 1), ("virtual", 10), ("floor", 4))
        for side in ("control", "subject")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("apps", ["notes", "plain-html,notes"])
def test_bench_checks_the_real_app_that_is_named(tmp_path, apps):
    shutil.copytree(NOTES, tmp_path / "apps" / "notes")
    port, server = free_port(), tmp_path / "apps" / "notes" / "server.py"
    server.write_text(server.read_text().replace("8123", str(port)))
    (tmp_path / "matrix.yaml").write_text("subject: standin\n")
    (tmp_path / "apps" / "notes" / "app.yaml").write_text(
        f"check:\n  start: python3 server.py\n  target: http://localhost:{port}\n"
    )
    timed = compatctl("bench", "--methods", "check", "--apps", apps, cwd=tmp_path)
    assert timed.returncode == 0, timed.stderr
    rows = [line.split() for line in timed.stdout.splitlines() if line.startswith("check of")]
    assert [(row[2], *row[-2:]) for row in rows] == [("notes", "pass", "pass")]
