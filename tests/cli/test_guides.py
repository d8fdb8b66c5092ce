"""The manual's code blocks, as pasted. A block whose first line is a comment with a path is that file."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from compatctl.builders.node import host_environment
from compatctl.cli.main import app
from compatctl.genclass.records import ProbeReport
from tests.support import run, write_files, write_subject
from tools.reference import reference

ROOT = Path(__file__).parents[2]
PAGES = {page.stem: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
ONLY_PARSED = "# needs "


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page].read_text(), re.DOTALL | re.MULTILINE)
    return [(language, text) for language, text in found if language in languages]


def has_commands(page):
    return any(not text.startswith(ONLY_PARSED) for _, text in blocks(page, "sh"))


@pytest.mark.parametrize(
    "page",
    [pytest.param(e, marks=() if e in ("README", "check") else pytest.mark.slow) for e in PAGES if has_commands(e)],
)
def test_a_guide_can_be_followed(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = host_environment()
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    for language, text in blocks(page, "sh", "python", "yaml", "js"):
        if language in ("yaml", "js"):
            write_files(tmp_path, dict(re.findall(r"\A(?:#|//) (\S+)\n(.*)", text, re.DOTALL)))
        elif not text.startswith(ONLY_PARSED):
            for code in text.splitlines() if language == "sh" else [text]:
                done = subprocess.run([language, "-c", code], cwd=tmp_path, env=env, capture_output=True, text=True)
                expected = int(said[1]) if (said := re.search(r"# exits (\d)", code)) else 0
                assert done.returncode == expected, code + done.stdout + done.stderr
                assert "Traceback" not in done.stderr


def test_the_other_commands_are_parsed():
    lines = [line for page in PAGES for _, text in blocks(page, "sh") for line in text.splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("compatctl ")]
    assert len(commands) > 20
    for words in commands:
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context("compatctl", words)


def test_the_reference_is_current():
    assert PAGES["reference"].read_text() == reference(), "Run: python -m tools.reference > docs/reference.md"


def test_every_link_leads_somewhere():
    for page in PAGES.values():
        for path, fragment in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if fragment else [""]
            assert fragment in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], page.name


def test_the_guide_names_every_key_of_a_probes_report():
    assert [key for key in ProbeReport.model_fields if f"`{key}`" not in PAGES["library"].read_text()] == []


def test_a_scenario_can_follow_a_link_to_a_second_page(tmp_path):
    files = {
        "matrix.yaml": "{apps: [site], subject: idle}",
        "apps/site/app.yaml": "{static: ., entry: index.html, pages: [two.html], ready: a}",
        "apps/site/index.html": "<!doctype html><a href=two.html>Next</a>",
        "apps/site/two.html": "<!doctype html><h1>Two</h1>",
        "scenarios/link.yaml": "{apps: [site], steps: [click: a, wait_for: h1]}",
    }
    write_subject(write_files(tmp_path, files) / "subjects/idle", "export {};")
    ran = run(tmp_path / "out", "--preset", "smoke", cwd=tmp_path)
    assert (ran.code, list(ran.cells)) == (0, ["site/default/link/default"]), ran.output
