import io
import shlex

from rich.console import Console

from compatctl.judge.diff import diff_runs
from compatctl.records.section import Section, SectionTable
from compatctl.report.terminal import terminal_diff, terminal_report, terminal_sections
from tests.report.awkward import TEXT, check_with, run_with
from tests.report.made_up import DOUBT, STAND_IN, boot, cell, failing, summary

FAILING = {3: failing("dom:counter")}


def printed(renderable):
    """In a terminal much wider than 80 columns, so that fitting them is the report's own doing."""
    console = Console(file=io.StringIO(), width=200, color_system=None)
    console.print(renderable)
    return console.file.getvalue()


def rows(text):
    return [line.split() for line in text.splitlines()]


def test_verdicts_read_without_colour():
    cells = [cell(f"shop/state/a/{mode}") for mode in ("guard", "heal")]
    cells += [cell("shop/state/b/guard", {1: DOUBT}), cell("shop/state/b/heal", FAILING), cell("shop/redux/b/heal")]
    text = printed(terminal_report(summary(*cells, subject=STAND_IN, boot=[boot("fail", reason="it threw")])))
    assert ["shop/state", "ok", "?F"] in rows(text) and ["shop/redux", "-", "-."] in rows(text)
    assert ["shop", "FAIL"] in rows(text) and "it threw" in text
    assert "FAIL in 1 cell: dom:counter" in text and "subject: 4" in text
    assert "stand-in's figures, not GenClass's" in text


def test_many_scenarios_fit_80_columns_unbroken():
    names = [f"long-scenario-{number}" for number in range(20)]
    text = printed(terminal_report(summary(*(cell(f"shop/state/{name}/heal") for name in names))))
    assert max(len(line.rstrip()) for line in text.splitlines()) <= 80
    assert [name for row in rows(text) if row[:1] == ["app/layer"] for name in row[1:]] == names


def test_a_long_command_fits_and_works_as_pasted():
    path = "some folder/it's " + "deep/" * 40 + "subject.yaml"
    text = printed(terminal_report(summary(cell(seeds=FAILING), subject_flags=("--subject", path))))
    command = text[text.index("  compatctl run") : text.index("Compatibility of")]
    assert max(map(len, command.splitlines())) <= 80
    selection = "--apps shop --layers state --scenarios f --modes heal --seed-start 3 --seeds 1 --clock virtual"
    assert shlex.split(command.replace("\\\n", "")) == ["compatctl", "run", "--subject", path, *selection.split()]


def test_page_text_stays_ascii_text():
    run, context = run_with(TEXT)
    shown = terminal_report(run), terminal_report(check_with(TEXT)[0]), terminal_diff(context.baseline.diff)
    for text in map(printed, shown):
        assert text.isascii() and text.replace("\n", "").isprintable()
        assert "[red]" in text and r"\x1b[2J\ud800" in text


def test_noise_is_readable_in_ascii():
    cost = Section(title="Cost", lead="", tables=(SectionTable(columns=("view", "noise"), rows=(("±1", "±16"),)),))
    assert [r"\xb11", "+/-16"] in rows(printed(terminal_sections(STAND_IN, [cost])))


def test_a_sign_in_page_text_is_told_from_its_spelling():
    sign, spelling = (printed(terminal_report(run_with(text)[0])) for text in ("±5", "+/-5"))
    assert r"\xb15" in sign and "+/-" not in sign
    assert "+/-5" in spelling


def test_a_diff_lists_what_regressed():
    diff = diff_runs(summary(cell(), subject=STAND_IN), summary(cell(seeds={1: FAILING[3]}), subject=STAND_IN))
    text = printed(terminal_diff(diff))
    assert ["shop/state/f/heal", "pass", "FAIL", "1", "dom:counter"] in rows(text)
    assert "stand-in's figures, not GenClass's" in text
