"""Programs are well formed, repeat for a seed, and shrink without losing what they need."""

import json
import subprocess
from pathlib import Path
from random import Random

import pytest

from compatctl.programs.generate import MOST_PROGRAMS, programs_for
from compatctl.programs.page import is_plain
from compatctl.programs.shrink import reductions
from compatctl.programs.signatures import own_signatures, table
from compatctl.programs.words import words_in
from compatctl.programs.writer import BINDING, names_in
from compatctl.records.calls import SETTLE, START, STOP, Footprint, Patch

ROOT = Path(__file__).parents[2]


def footprint(*names, **more):
    return (Footprint(members=tuple(Patch(name=name, change="replaced") for name in names), **more),)


@pytest.fixture(scope="module")
def sample():
    every = [each for name in table("interfaces") for each in own_signatures(name)]
    paths = (f"{each.interface}{'' if each.is_static else '.prototype'}.{each.name}" for each in every if each.name)
    more = {
        "listeners": ("window:click",),
        "handlers": ("window.onerror", "document.onclick"),
        "names": ("id:canvas", "class:modal", "element:app-toast", "local:user", "session:user", "cookie:user"),
        "words": ("click", "img", "href"),
        "exports": ("start", "stop"),
    }
    return programs_for(footprint(*Random(1).sample(sorted(set(paths)), 700), **more), 1)


def calls(programs):
    return [each for each in programs if not each.history]


def test_the_signatures_are_those_that_the_tool_writes():
    made = subprocess.run(["node", "tools/signatures/make.js"], cwd=ROOT, capture_output=True, check=True).stdout
    assert made == (ROOT / "compatctl/programs/signatures.json").read_bytes()


def test_every_program_is_javascript(sample):
    check = """for (const code of JSON.parse(require("fs").readFileSync(0)))
      try { new (async () => {}).constructor(code) } catch { console.log(code) }"""
    codes = json.dumps(
        [";\n".join(program.lines) for program in (*sample, *programs_for(footprint("WebSocket", "Worker"), 1))]
    )
    finished = subprocess.run(["node", "-e", check], input=codes, capture_output=True, text=True, check=True)
    assert finished.stdout == ""


def test_a_large_footprint_shares_the_limit(sample):
    assert MOST_PROGRAMS * 0.9 < len(calls(sample)) < MOST_PROGRAMS + 50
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
    assert {program.member for program in calls(programs_for(footprint(name), 1))} == {name}


def test_input_is_sent_only_for_what_is_listened_for():
    programs = calls(programs_for(footprint(listeners=("document:paste",)), 1))
    assert {each.member for each in programs} == {"user-paste"}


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
    before = ["\n".join(each.lines[: each.call]) for each in calls(programs_for(footprint(*members), 1))]
    sending = [lines for lines in before if "\nrequest.send()" in lines]
    assert sending
    assert all('?hold")\nrequest.send()' in lines for lines in sending)


def test_a_history_stops_the_subject_only_if_its_entry_can():
    def histories(*exports):
        return {each.history for each in programs_for(footprint("fetch", exports=exports), 1)}

    assert histories() == {(), (START,), (START, SETTLE)}
    assert histories("stop") - histories() == {(START, STOP)}
    assert histories("start", "stop") - histories("stop") == {(START, STOP, START)}


def test_a_history_keeps_the_members_call_as_its_call(sample):
    of_members = [each for each in sample if each.history and ".prototype." in each.member]
    assert len(of_members) > 500
    assert all(each.member.rpartition(".")[2].strip("[]") in each.lines[each.call] for each in of_members)


def test_the_subjects_words_become_arguments_where_they_fit():
    words = words_in("""if (type === "keydown" || tag === 'video' || name === `nonsense`) stop();""")
    programs = programs_for(footprint("EventTarget.prototype.addEventListener", words=words), 1)
    assert words == ["keydown", "video"]
    assert {each.form for each in programs} & {"type-keydown", "type-video"} == {"type-keydown"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [("canvas", True), ("userId", True), ("modal-body", True), ("$", True), ("ph_user", False), ('a"b', False)],
)
def test_only_a_name_that_an_app_might_choose_is_plain(name, expected):
    assert is_plain(name) == expected


@pytest.mark.parametrize("member", ["XMLHttpRequest.prototype.send", "WebSocket.prototype.send"])
@pytest.mark.parametrize("seed", range(5))
def test_a_program_waits_for_its_calls_event_before_it_awaits_anything_else(member, seed):
    for program in calls(programs_for(footprint(member), seed)):
        assert "addEventListener" in next(line for line in program.lines[program.call :] if "await" in line)


def test_another_library_also_wraps_a_setter_and_must_hear_a_second_call():
    value = Patch(name="HTMLInputElement.prototype.value", change="replaced", shape="accessor")
    programs = programs_for((Footprint(members=(value,), exports=("stop",)),), 1)
    (stopped,) = (each for each in programs if each.form == "stopped-wrapped-after")
    assert "Object.defineProperty(HTMLInputElement.prototype" in stopped.lines[stopped.lines.index(STOP) - 1]
    assert stopped.lines[stopped.call - 2] == stopped.lines[stopped.call]
