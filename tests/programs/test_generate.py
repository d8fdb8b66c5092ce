"""Programs are well formed, repeat for a seed, and shrink without losing what they need."""

import json
import subprocess
from pathlib import Path
from random import Random

import pytest

from compatctl.programs.generate import MOST_PROGRAMS, programs_for
from compatctl.programs.shrink import reductions
from compatctl.programs.signatures import own_signatures, table
from compatctl.programs.writer import BINDING, names_in
from compatctl.records.calls import Footprint, Patch

ROOT = Path(__file__).parents[2]


def footprint(*names, **more):
    return (Footprint(members=tuple(Patch(name=name, change="replaced") for name in names), **more),)


@pytest.fixture(scope="module")
def sample():
    every = [each for name in table("interfaces") for each in own_signatures(name)]
    paths = (f"{each.interface}{'' if each.is_static else '.prototype'}.{each.name}" for each in every if each.name)
    return programs_for(footprint(*Random(1).sample(sorted(set(paths)), 700), listeners=("window:click",)), 1)


def test_the_signatures_are_those_that_the_tool_writes():
    made = subprocess.run(["node", "tools/signatures/make.js"], cwd=ROOT, capture_output=True, check=True).stdout
    assert made == (ROOT / "compatctl/programs/signatures.json").read_bytes()


def test_every_program_is_javascript(sample):
    check = """for (const code of JSON.parse(require("fs").readFileSync(0)))
      try { new (async () => {}).constructor(code) } catch { console.log(code) }"""
    codes = json.dumps([";\n".join(program.lines) for program in sample])
    finished = subprocess.run(["node", "-e", check], input=codes, capture_output=True, text=True, check=True)
    assert finished.stdout == ""


def test_a_large_footprint_shares_the_limit(sample):
    assert MOST_PROGRAMS * 0.9 < len(sample) < MOST_PROGRAMS + 50
    assert len({program.member for program in sample}) > 450


def test_a_members_programs_depend_on_the_seed_alone():
    def of_fetch(seed, *others):
        return [each for each in programs_for(footprint("fetch", *others), seed) if each.member == "fetch"]

    assert of_fetch(1) == of_fetch(1, "atob") != of_fetch(2)
    assert {each.kind for each in of_fetch(1)} == {"ordinary", "unusual", "invalid"}


@pytest.mark.parametrize(
    "name", ["history.pushState", "WebSocket", "Intl.NumberFormat.prototype.format", "Math.max", "frame:open"]
)
def test_each_kind_of_name_gets_programs(name):
    assert {program.member for program in programs_for(footprint(name), 1)} == {name}


def test_input_is_sent_only_for_what_is_listened_for():
    assert {each.member for each in programs_for(footprint(listeners=("document:paste",)), 1)} == {"user-paste"}


def test_a_shorter_form_keeps_the_call_and_binds_all_that_it_uses(sample):
    shrinkable = [program for program in sample if program.extras]
    assert len(shrinkable) > 500
    for program in shrinkable:
        every_name = {found[1] for line in program.lines if (found := BINDING.match(line))}
        forms = list(reductions(program))
        assert forms[-1].lines == program.lines
        for form in forms:
            unbound = every_name - {found[1] for line in form.lines if (found := BINDING.match(line))}
            assert form.lines[form.call] == program.lines[program.call]
            assert not unbound & {found[1] for line in form.lines for found in names_in(line)}


def test_no_answer_is_on_its_way_when_the_call_is_made():
    members = [f"XMLHttpRequest.prototype.{each.name}" for each in own_signatures("XMLHttpRequest") if each.name]
    before = ["\n".join(each.lines[: each.call]) for each in programs_for(footprint(*members), 1)]
    sending = [lines for lines in before if "\nrequest.send()" in lines]
    assert sending
    assert all('?hold")\nrequest.send()' in lines for lines in sending)
