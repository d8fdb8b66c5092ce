import base64
import io

import pytest
from PIL import Image

from compatctl.errors import Exit
from compatctl.measure.notices import Notice
from compatctl.measure.visual.design import FAULTS
from compatctl.measure.visual.judge import judge
from tests.measure.support import edited, measure, rows
from tests.support import write_files, write_subject

OVERLAY = """
addEventListener("load", () => {
  const badge = document.createElement("div");
  badge.style.cssText = "position: fixed; right: 0; bottom: 0; width: 20px; height: 10px; background: red";
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  if (isDark) Object.assign(badge.style, { width: "100%", height: "100%" }); // It blocks the scenario's click too.
  if (innerWidth < 500) document.body.append(badge);
});
"""
# Keeps the page from ever scrolling sideways, and names a broken image in words of its own.
POINTING = """
const sheet = new CSSStyleSheet();
sheet.replaceSync("p { max-width: 100% }");
document.adoptedStyleSheets = [sheet];
"""
POINTING_PROBE = """
const visual = () => [...document.images].map(() => ({ kind: "img", target: "main > img", fixed: true }));
const report = () => ({ state: "ready", visual: visual() });
globalThis.__compatProbe = { state: () => "ready", busy: () => false, report };
"""


@pytest.fixture(scope="module")
def nothing(tmp_path_factory):
    folder = tmp_path_factory.mktemp("visual")
    return measure("visual", folder / "out", "--subject", write_subject(folder / "nothing", "export {};\n"))


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    return measure("visual", tmp_path_factory.mktemp("axe") / "out", "--subject", "axe", "--scenarios", "d")


def test_a_subject_that_does_nothing_changes_no_pixel(nothing):
    assert nothing.code == Exit.PASSED, nothing.output
    assert nothing.section("visual-pixels")["verdict"] == "pass"
    assert "0 of 12 views" in nothing.section("visual-pixels")["lead"]
    assert nothing.section("visual-reports")["verdict"] == "not-measured"


def test_every_view_and_look_is_another_picture(nothing):
    controls = {name: made[0].measured["looks"]["shots"] for name, made in nothing.records().items() if "/off+" in name}
    assert len({shots["top"] for shots in controls.values()}) == 12
    for name, shots in controls.items():
        picture = Image.open(io.BytesIO(base64.b64decode(shots["top"]))).convert("L")
        assert picture.size == ((390, 844) if "phone" in name else (1280, 800))
        assert (picture.getpixel((1, 1)) < 128) == ("dark" in name)
        assert shots["hover and focus"] != shots["top"]


def test_an_overlay_is_found_where_it_shows(tmp_path):
    subject = write_subject(tmp_path / "overlay", OVERLAY)
    measured = measure("visual", tmp_path / "out", "--subject", subject, "--scenarios", "c")
    changed = rows(measured.section("visual-pixels"))
    assert measured.code == Exit.FAILED
    assert [name.rpartition("=")[2] for name in changed] == ["phone", "phone"]
    assert {(row["pixels"], row["where"]) for row in changed.values()} == {
        ("200", "20x10 at 370,834"),
        ("329,160", "390x844 at 0,0"),
    }
    assert (measured.folder / "screenshots" / "plain-html-c-dark-phone-subject.png").exists()


def test_a_difference_seen_once_and_a_page_that_did_not_load_are_not_clean(nothing):
    records = nothing.records()
    other = records["plain-html/fetch/c/off+scheme=dark+viewport=phone/1"][0].measured
    for change in ({"measured": other}, {"ending": "boot-failed"}):
        judged = judge(nothing.plan, edited(records, "c/default+scheme=light+viewport=phone", **change))
        assert judged.exit_code == Exit.INCONCLUSIVE
        assert "0 of 11 views" in judged.sections["visual-pixels"].lead


def test_axe_finds_low_contrast_and_reports_nothing_on_clean_pages(axe):
    table = rows(axe.section("visual-reports"))
    assert axe.code == Exit.PASSED, axe.output
    assert table["low-contrast"]["found"] == "1 of 1 fault"
    assert table["broken-image"]["found"] == "0 of 1 fault"
    assert all(table[fault]["found"].endswith("of 1 fault") for fault in FAULTS)
    assert {row["false reports on clean views"] for row in table.values()} == {"0 in 4 views"}


@pytest.mark.slow
def test_the_adapter_brings_out_each_fault_that_genclass_has_a_kind_for(tmp_path):
    measured = measure("visual", tmp_path / "out", "--scenarios", "d", "--workers", 1)
    table = rows(measured.section("visual-reports"))
    assert measured.code == Exit.PASSED, measured.output
    missed = {fault for fault in FAULTS if table[fault]["found"] != "1 of 1 fault"}
    assert missed == {"low-contrast", "clipped-text", "covered-button"}
    assert {fault for fault in FAULTS if table[fault]["fixed"] == "1"} == {"scroll-lock", "pointer-events"}


def test_a_report_that_clean_views_get_too_is_false_and_finds_nothing(axe):
    always = (Notice(kind="clipped-text", target="h1", fixed=True),)
    records = edited(axe.records(), "/default+", probe=lambda probe: probe.model_copy(update={"visual": always}))
    judged = judge(axe.plan, records)
    section = judged.sections["visual-reports"]
    assert judged.exit_code == Exit.FAILED
    assert "4 in 4 views, with 4 false fixes" in section.lead
    assert rows(section.model_dump())["clipped-text"]["found"] == "0 of 1 fault"


def test_a_fault_is_found_by_its_element_and_one_that_did_not_take_is_left_out(tmp_path):
    subject = write_subject(tmp_path / "pointing", POINTING, probe="probe.js", measures={"visual": {}})
    write_files(subject.parent, {"probe.js": POINTING_PROBE})
    measured = measure("visual", tmp_path / "out", "--subject", subject, "--scenarios", "c")
    table = rows(measured.section("visual-reports"))
    assert (table["broken-image"]["found"], table["broken-image"]["fixed"]) == ("1 of 1 fault", "1")
    assert table["sideways-overflow"]["found"] == "not measured"
    assert "sideways-overflow did not take effect" in measured.output
    assert measured.code == Exit.INCONCLUSIVE
