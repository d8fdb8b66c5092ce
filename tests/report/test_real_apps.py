"""What each format says of real apps: their writes, their coverage, and the commands that go further."""

import html
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from compatctl.records.summary import (
    Cause,
    Determinism,
    Evidence,
    KnownEntry,
    RealApp,
    TrialCounts,
    Unused,
    Varying,
    Writes,
)
from compatctl.report.context import ReportContext
from compatctl.report.files import render_all
from compatctl.report.side_by_side import Run, side_by_side
from compatctl.report.terminal import terminal_report
from compatctl.report.wording import whole_percent
from tests.report.made_up import DOUBT, PASS, boot, cell, failing, summary
from tests.report.real import ARGUMENTS, FLOW, TOTAL, app, check_of, failed_flow, run_of
from tests.report.test_terminal import printed, rows

WRITES = Writes(sent=("POST /login",), held_back=("DELETE /notes/1", "POST /notes"))


def results(run):
    return render_all(run, ReportContext())["RESULTS.md"]


def terminal(run):
    return printed(terminal_report(run))


def everywhere(run):
    """The text of each report, on one line."""
    files = render_all(run, ReportContext())
    texts = {name: html.unescape(files[name]) for name in ("RESULTS.md", "job-summary.md", "report.html", "junit.xml")}
    return {name: " ".join(text.split()) for name, text in (texts | {"terminal": terminal(run)}).items()}


def commands(text):
    lines = text.replace("\\\n", "").splitlines()
    return [shlex.split(line) for line in lines if line.strip().startswith("compatctl ")]


def test_every_report_lists_the_writes_and_says_which_flag_reaches_further():
    for name, text in everywhere(check_of(own=app(writes=WRITES))).items():
        places = [text.rindex(words) for words in ("POST /login", "DELETE /notes/1", "POST /notes")]
        assert "sent" in text[places[0] - 60 : places[0]] and "held back" in text[places[0] : places[1]], name
        assert "2 writes were held back from the app's server, so what would have followed is not measured" in text
        assert "--allow-writes lets the crawl write. So does --reset on loopback, which also lets it delete" in text


@pytest.mark.parametrize(
    ("given", "advised"), [({"takes_writes": True}, ["--reset"]), ({"takes_writes": True, "is_live": True}, [])]
)
def test_a_flag_that_was_given_is_not_advised(given, advised):
    text = terminal(check_of(own=app(writes=WRITES, **given)))
    assert [flag for flag in ("--allow-writes", "--reset") if flag in text] == advised and "--flow" in text


def test_writes_that_were_all_sent_bring_no_warning():
    for text in everywhere(check_of(own=app(writes=Writes(sent=("POST /login",))))).values():
        assert "POST /login" in text and "--allow-writes" not in text and "would have followed" not in text


def test_the_terminal_cuts_a_long_list_of_writes_and_the_files_do_not():
    run = check_of(own=app(writes=Writes(sent=tuple(f"PUT /item/{n}" for n in range(50)), held_back=("POST /last",))))
    assert "and 30 more in RESULTS.md" in terminal(run) and "POST /last" in terminal(run)
    assert results(run).count("PUT /item/") == 50


def test_junit_gives_each_app_its_own_writes():
    run = run_of(
        [app("a", writes=WRITES), app("b")], cell("a/default/a-main/default"), cell("b/default/b-main/default")
    )
    first, second = ElementTree.fromstring(render_all(run, ReportContext())["junit.xml"])
    assert first.findtext("system-out").splitlines()[:2] == [
        "Write sent: POST /login",
        "Write held back: DELETE /notes/1",
    ]
    assert second.find("system-out") is None


def test_the_headline_says_what_the_pass_covered():
    run = check_of(own=app(app_code_on_load=0.2), determinism=Determinism(pairs=1, identical=0))
    opening = results(run).split("\n## ")[0]
    assert (
        "| Pages reached | 2 |\n| Controls used | 41 of 56 seen (links, buttons and fields) |\n"
        "| App's functions run | 58% (20% by loading alone) |\n| Subject's functions run | 71% |\n"
        "| Values compared | 18,211 (14 of them vary by themselves) |"
    ) in opening
    assert all("0 of 1 pair" not in text and "Real-clock" not in text for text in everywhere(run).values())


def test_coverage_that_was_not_measured_is_never_zero():
    opening = results(check_of(own=RealApp(name="app"))).split("\n## ")[0]
    for label in ("Pages reached", "App's functions run", "Subject's functions run"):
        assert f"| {label} | not measured |" in opening
    assert not any(label in opening for label in ("Controls used", "Values compared", "Writes", "0%"))


def test_a_share_of_code_rounds_to_neither_end():
    assert [*map(whole_percent, (0, 0.001, 0.615, 0.999, 1))] == ["0%", "under 1%", "62%", "over 99%", "100%"]


def test_what_varies_has_a_mask_that_a_shell_reads_back():
    selector = 'div#it\'s > [a="$b"]'
    varying = (Varying(what="dom: toast", keys=26, mask=selector), Varying(what="request: GET /ping", keys=2))
    run = check_of(coverage={"varying": varying})
    what, flag = terminal(run).partition("What varies by itself\n")[2].splitlines()[:2]
    assert (what.strip(), shlex.split(flag)) == ("dom: toast (26 keys)", ["--mask", selector])
    assert f"| `dom: toast` | 26 |  | `--mask {shlex.quote(selector)}` |\n| `request: GET /ping` | 2 |" in results(run)


def test_a_scripted_app_is_offered_no_mask():
    run = summary(cell())
    coverage = run.coverage.model_copy(update={"varying": (Varying(what="dom: toast", keys=1, mask="p"),)})
    text = results(run.model_copy(update={"coverage": coverage}))
    assert "dom: toast" in text and "--mask" not in text


def test_refused_hosts_and_unused_controls_are_named():
    unused = (Unused(control="Pay now", page="/cart", why="it reads as if it pays"),)
    run = check_of(own=app(unused=unused, refused=("ads.example:443", "cdn.fonts.example"), blocked=("fonts.example",)))
    text = results(run)
    assert "| `ads.example:443` | `--block ads.example` |\n| `cdn.fonts.example` | blocked already |" in text
    assert "15 controls seen and not used" in text and "| Pay now | `/cart` | it reads as if it pays |" in text
    assert "The other 14 were not recorded" in text
    assert ["ads.example:443", "--block", "ads.example"] in rows(terminal(run))


def several_apps(modes=("observe", "heal")):
    apps = [app("wiki"), app("shop", controls=None), RealApp(name="mail", problem="npm ci failed", writes=Writes())]
    seeds = {("shop", "heal"): {1: failing("dom:total")}} | {("mail", mode): {1: DOUBT} for mode in modes}
    cells = [
        cell(f"{a.name}/default/{a.name}-{flow}/{mode}", seeds.get((a.name, mode)), not_measured=bool(a.problem))
        for a in apps
        for flow in ("main", "other")
        for mode in modes
    ]
    return run_of(apps, *cells)


def test_several_apps_are_a_table_of_app_against_mode():
    text = results(several_apps())
    assert (
        "| wiki | pass | pass | pass | 2 | 41 of 56 | 58% | 71% | 14 of 18,211 |\n"
        "| shop | pass | **FAIL** | pass | 2 | - | 58% | 71% | 14 of 18,211 |\n"
        "| mail | **not measured** | **not measured** | **not measured** | - | - | - | - | - |"
    ) in text
    assert text.startswith("# Compatibility of lib 1.2.3 with 3 real apps\n")
    assert "| App | observe | heal | First visit |" in text and "The matrix" not in text
    assert "| Real apps | 1 of 3 passed, 1 failed, 0 inconclusive, 1 not measured |" in text
    for name, each in everywhere(several_apps()).items():
        assert "mail is not measured: npm ci failed" in each or name == "junit.xml"


def test_the_table_of_apps_fits_80_columns_with_every_mode():
    modes = [f"long-mode-{number}" for number in range(6)]
    table = terminal(several_apps(modes)).partition("Under each mode")[0]
    assert max(len(line.rstrip()) for line in table.splitlines()) <= 80
    assert [word for row in rows(table) if row[:1] == ["App"] for word in row if word in modes] == modes


def test_scripted_apps_beside_real_ones_keep_their_matrix():
    text = results(run_of([app("wiki")], cell("wiki/default/wiki-main/heal"), cell()))
    matrix = text.partition("## The matrix")[2].partition("\n## ")[0]
    assert "| shop/state | pass |" in matrix and "wiki" not in matrix and "| wiki | pass | pass |" in text


def test_a_crawled_flow_is_repeated_by_naming_the_crawl():
    cells = cell("wiki/default/wiki-main/default"), failed_flow(name="wiki/default/wiki-crawl-2/default")
    runs = [
        each for each in commands(results(run_of([app("wiki", crawled=("wiki-crawl-2",))], *cells))) if "run" in each
    ]
    assert [each[each.index("--scenarios") + 1] for each in runs] == ["wiki-main,wiki-crawl"] * 2


def test_a_check_is_repeated_and_resumed_with_its_own_flags():
    unfinished = TrialCounts(planned=9, completed=3)
    arguments = (*ARGUMENTS, "--axis", "network")
    run = check_of(failed_flow(name=f"{FLOW}+network=slow"), arguments=arguments, fail_on="app", trials=unfinished)
    again = ["compatctl", "check", *arguments, "--fail-on", "app"]
    assert commands(results(run)) == [again, ["compatctl", "replay", ".", f"{FLOW}+network=slow/1"], again]
    assert f"`{shlex.join(again)} --resume --out FOLDER`" in results(run)
    assert "| crawl-1 +network=slow |" in results(run)


def test_the_terminal_replays_from_where_the_check_was_started():
    run = check_of(failed_flow()).model_copy(update={"folder": Path("my runs/1")})
    assert commands(terminal(run))[1] == ["compatctl", "replay", "my runs/1", f"{FLOW}/1"]
    assert 'after step 3, click the button "Save"' in terminal(run)


def test_a_live_backend_gets_no_replay_command_that_would_be_refused():
    text = results(check_of(failed_flow(), own=app(is_live=True), backend="live"))
    assert all(each[1] == "check" for each in commands(text)) and "replay FOLDER TRIAL --reset CMD" in text


def test_a_masked_command_says_what_to_put_back():
    masked = check_of(arguments=("localhost:3000", "--start", "PASSWORD=masked-given-0123456789ab npm start"))
    assert "Put your own in the place" in results(masked) and "Put your own" not in results(check_of())


@pytest.mark.parametrize("accepted", ["dom:total", "dom:its-earlier-name"])
def test_an_outdated_entry_comes_with_the_command_that_makes_it_again(accepted):
    entry = KnownEntry(cells="app/*", difference=accepted, reason="it's $fine", fingerprints=("0" * 12,))
    elsewhere, own = (
        Cause(id=name, impact="app", title="A total differs", differences=(found,), cells=(at,), examples=(TOTAL,))
        for name, found, at in (("aaa111", "dom:other", "wiki/default/a/default"), ("bbb222", "dom:total", FLOW))
    )
    lists = dict.fromkeys(("known", "outdated_known", "stale_known"), (entry,))
    run = check_of(failed_flow(), causes=(elsewhere, own), **lists)
    for text in (results(run), terminal(run)):
        [command] = [each[2:] for each in commands(text) if each[1] == "known"]
        assert command == [".", "--out", "renewed-known.yaml", "--cause", "bbb222", "--reason", "it's $fine"]
        assert "1 known entry no longer matches" in text and "no longer seen" not in text and "Stale" not in text


def test_differences_that_read_alike_are_one_row():
    twin, other = (TOTAL.model_copy(update=change) for change in ({"fingerprint": "1"}, {"subject": "1.00"}))
    text = results(check_of(failed_flow(TOTAL, twin, other)))
    assert (text.count("| `12.50` | `0.00` |"), text.count("| `12.50` | `1.00` |")) == (1, 1)


def test_a_reason_that_is_a_question_gets_no_full_stop():
    run = check_of(
        cell(FLOW, {1: DOUBT}, reason="is its backend running?"), boot=[boot("inconclusive", reason="is it?")]
    )
    for text in everywhere(run).values():
        assert "is its backend running?" in text and "running?." not in text and "is it?." not in text


def test_a_boot_check_says_what_differed_and_both_values():
    evidence = Evidence(trial="t", control="c", group="g", attempt=2, seed=1, reason="broken", differences=(TOTAL,))
    failed = boot("fail", "dom:total", "page:title", reason="0.00").model_copy(update={"evidence": evidence})
    run = summary(cell(seeds={1: PASS}), boot=[failed])
    for name, text in everywhere(run).items():
        assert "dom:total is 0.00 with the subject, and 12.50 without it" in text and "page:title" in text, name


@pytest.mark.parametrize(("rules", "words"), [(1, "in 2 of 3 attempts"), (2, "how each ended"), (3, "One comparer")])
def test_the_method_is_that_of_the_release_that_judged(rules, words):
    told = {each: words in results(summary(cell(), rules=each)) for each in (1, 2, 3)}
    assert [each for each, has_them in told.items() if has_them] == [rules]


def test_a_run_of_real_apps_stands_apart_from_the_subjects_that_are_set_side_by_side():
    real, scripted = several_apps(), summary(cell())
    page = side_by_side([Run(scripted, ()), Run(real, ())])
    assert (page.count(f"`{real.subject.hash[:12]}` |"), "do not cover the same" in page) == (1, False)
    apps = re.findall(r"^\| `(\w+)` \|.*\| \**([\w ]+)\** \|$", page.partition("on real apps")[2], re.MULTILINE)
    assert apps == [("wiki", "pass"), ("shop", "FAIL"), ("mail", "not measured")]
