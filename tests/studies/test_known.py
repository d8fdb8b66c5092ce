from fnmatch import fnmatchcase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.definitions.known import read_known
from compatctl.definitions.subject import KnownDifference
from compatctl.judge.known_entries import compact_patterns, with_entries
from tests.support import compatctl, run, write_subject

CELLS = st.builds(
    "{}/{}/{}/{}{}".format,
    *map(st.sampled_from, (["one", "two"], ["x", "y"], ["a", "h"], ["on", "once"], ["", "+boot=boot", "+cpu=slow"])),
)
OLD = KnownDifference(cells="*", difference="dom:old", reason="mine")
NEW = KnownDifference(
    cells="*/x/a/on", difference="check:a: b", reason='"naïve" # \\ \x7f\u2028\n- [x]', fingerprints=("012345678901",)
)


@settings(derandomize=True, deadline=None)
@given(st.sets(CELLS), st.sets(CELLS))
def test_patterns_match_the_wanted_cells_and_no_other(wanted, rest):
    patterns = compact_patterns(wanted, rest - wanted)
    assert {cell for cell in wanted | rest if any(fnmatchcase(cell, pattern) for pattern in patterns)} == wanted


def test_a_star_stands_only_where_two_values_were_seen():
    assert compact_patterns(["one/x/a/on"], []) == ["one/x/a/on"]
    assert compact_patterns(["one/x/a/on", "two/y/a/on"], ["one/x/b/on"]) == ["*/*/a/on"]


@pytest.mark.parametrize(
    ("text", "old"),
    [
        ("", []),
        ("# only a comment", []),
        ("known: [] # none yet\n", []),
        ("# é\nknown:\n- cells: '*'  # all\n  difference: dom:old\n  reason: mine", [OLD]),
        ("known:\r\n    - {cells: '*', difference: 'dom:old', reason: mine}\r\n# end\r\n...\r\n", [OLD]),
        ('{"known": [{"cells": "*", "difference": "dom:old", "reason": "mine"}]}', [OLD]),
    ],
)
def test_adding_keeps_every_character_of_the_file(text, old, tmp_path):
    added = with_entries(text, [NEW])
    (tmp_path / "known.yaml").write_bytes(added.encode())
    assert set(read_known(tmp_path / "known.yaml")) == {*old, NEW}
    assert any(added.startswith(text[:at]) and added.endswith(text[at:]) for at in range(len(text) + 1))


@pytest.mark.slow
def test_a_failing_run_passes_with_the_file_written_from_it(tmp_path):
    subject = write_subject(tmp_path / "noisy", 'console.error("hello")')
    flags = ("--subject", subject, "--apps", "plain-html", "--boot-only", "--workers", 1)
    assert run(tmp_path / "before", *flags).code == 1
    file = tmp_path / "known.yaml"
    file.write_text(mine := "# Mine.\nknown:\n  - {cells: 'other/*', difference: 'dom:old', reason: mine}\n")
    for reason in ("It greets.", "A second reason changes nothing."):
        assert compatctl("known", tmp_path / "before", "--out", file, "--reason", reason).returncode == 0
    assert file.read_text().startswith(mine)
    entry = read_known(file)[1]
    assert (entry.cells, entry.difference) == ("plain-html/fetch/h/default*", "error:console")
    assert (entry.reason, len(entry.fingerprints)) == ("It greets.", 1)
    assert run(tmp_path / "after", *flags, "--known", file).code == 0

    assert compatctl("known", tmp_path / "after", "--out", tmp_path / "new.yaml").returncode == 0
    assert read_known(tmp_path / "new.yaml") == read_known(file)[1:]

    file.write_text("my notes")
    refused = compatctl("known", tmp_path / "before", "--out", file)
    assert (refused.returncode, file.read_text()) == (2, "my notes")
