"""report.html in a real browser."""

import base64
import io
import re

import pytest
import pytest_asyncio
from PIL import Image
from playwright.async_api import async_playwright, expect

from compatctl.browser.installed import find_browser
from compatctl.report.context import ReportContext
from compatctl.report.files import render_all
from tests.report.awkward import SHOWN, TEXT, check_with, run_with
from tests.report.made_up import DOUBT, PASS, boot, cell, failing, many_cells, record, summary
from tests.report.real import check_of, context_with, failed_flow, jpeg, pictured

pytestmark = pytest.mark.asyncio(loop_scope="module")

PROBLEMS = {1: {1: failing("dom:counter")}, 17: {1: PASS, 2: failing("dom:counter")}, 41: {1: DOUBT}, 99: {1: DOUBT}}
RUN = summary(*many_cells(6, PROBLEMS.get))
SHOWN_TILES = ".heat .tile:visible"
SHAPE = "all => all.filter((node) => !node.matches('small')).map((node) => [node.tagName, node.getAttributeNames()])"
WORST_CONTRAST = """() => {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll("header *, main *")].map((node) => {
    const ratio = luminance(getComputedStyle(node).color) / luminance(behind(node));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def records(_evidence):
    picture = io.BytesIO()
    Image.new("RGB", (800, 600), "white").save(picture, "PNG")
    screenshot = base64.b64encode(picture.getvalue()).decode()
    control = record("5", ["click", "POST /api/count", "poll"], screenshot=screenshot)
    return control, record("4", ["click", "poll"], screenshot=screenshot)


def failed_check():
    home, cart, saved, broken = map(jpeg, ("white", "grey", "green", "red"))
    sides = pictured("off", [home, cart, "", saved, ""]), pictured("default", [home, cart, "", broken, ""])
    other = pictured("off-repeat", [home, "", "", "", cart], flow="crawl-2")
    return check_of(cell("app/default/crawl-2/default", {1: PASS}), failed_flow()), context_with(*sides, other)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_browser("chromium").executable)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def show(browser, tmp_path):
    """Opens a report offline. It must ask for nothing and log no error."""
    contexts, problems = [], []

    async def opened(run=RUN, context=None, fragment="", **options):
        file = tmp_path / f"{len(contexts)}.html"
        file.write_text(render_all(run, context or ReportContext(records=records))["report.html"], "utf-8")
        contexts.append(await browser.new_context(offline=True, **options))
        page = await contexts[-1].new_page()
        page.on("pageerror", lambda entry: problems.append(str(entry)))
        page.on("console", lambda entry: problems.append(str(entry)))
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or problems.append(request.url))
        await page.goto(file.as_uri() + fragment)
        return page

    yield opened
    for context in contexts:
        await context.close()
    assert problems == []


async def test_filters_narrow_the_map_and_the_details(show):
    page = await show()
    await expect(page.locator(SHOWN_TILES)).to_have_count(144)
    await page.select_option("[name=state]", "not-passed")
    await expect(page.locator(SHOWN_TILES)).to_have_text(["✕", "✕", "?", "?"])
    await expect(page.locator(".heat tbody tr:visible")).to_have_count(3)
    await page.select_option("[name=app]", "app0")
    await page.select_option("[name=scenario]", "f")
    await page.select_option("[name=mode]", "heal")
    await page.fill("[name=layer]", "Layer1")
    await expect(page.locator("#filters output")).to_have_text("1 of 144 cells shown")
    await expect(page.locator("details.cell:visible summary code")).to_have_text(["app0/layer1/f/heal"])
    await page.get_by_role("button", name="Reset").click()
    await expect(page.locator(SHOWN_TILES)).to_have_count(144)


async def test_the_keyboard_leads_from_the_map_to_a_cells_evidence_and_commands(show):
    page = await show(permissions=["clipboard-read", "clipboard-write"])
    await page.get_by_role("button", name="Reset").focus()
    for key, reached in (("Tab", "0/a/guard"), ("ArrowDown", "1/f/heal"), ("ArrowLeft", "0/f/heal")):
        await page.keyboard.press(key)
        await expect(page.locator(":focus")).to_have_accessible_name(re.compile(f"^app0/layer{reached}: "))
    await page.keyboard.press("Enter")
    cell = page.locator("details.cell[open]:has(summary:focus)")
    await expect(cell.locator("summary")).to_be_in_viewport()
    await expect(cell.locator(".timeline .differs td")).to_have_text(["≠", "180 ms request POST /api/count", ""])
    await expect(cell.locator(".dom del, .dom ins")).to_have_text(["- 5", "+ 4"])
    assert await cell.locator("img").evaluate_all("all => all.map((image) => image.naturalWidth)") == [800, 800]
    for key in ("Tab", "Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(page.locator(":focus")).to_have_text("Copied")
    assert await page.evaluate("navigator.clipboard.readText()") == "compatctl replay . app0/layer0/f/heal/2"


async def test_a_link_to_a_cell_opens_it(show):
    page = await show(fragment="#cell-app1/layer4/b/observe")
    await expect(page.locator("details[open] summary:focus code")).to_have_text("app1/layer4/b/observe")


async def test_it_reads_without_its_script(show):
    page = await show(java_script_enabled=False)
    await expect(page.locator(SHOWN_TILES)).to_have_count(144)
    await expect(page.locator("#filters")).to_be_hidden()
    await expect(page.locator(".timeline").first).to_be_visible()


async def test_a_failing_flow_opens_with_both_sides_beside_each_other(show):
    page = await show(*failed_check())
    await expect(page.locator(".flow[open] > summary b")).to_have_text(["Open the cart and save"])
    await expect(page.locator(".flow h4").first).to_have_text(
        'The two sides first differ at step 3, click the button "Save"'
    )
    without, with_it = await page.locator(".parting img").all()
    assert [await each.get_attribute("src") for each in (without, with_it)] == [
        f"data:image/jpeg;base64,{jpeg(colour)}" for colour in ("green", "red")
    ]
    left, right = await without.bounding_box(), await with_it.bounding_box()
    assert left["y"] == right["y"] and 300 < left["width"] <= right["x"] - left["x"]
    await expect(page.locator(".strip .differs span")).to_have_text(['3. click the button "Save"'])


async def test_a_passing_flow_unfolds_and_a_picture_enlarges(show):
    page = await show(*failed_check())
    flow = page.locator(".flow").last
    await flow.locator("summary").click()
    await expect(flow.locator("img:visible")).to_have_count(2)
    await flow.locator("img").last.click()
    await expect(flow.locator("img").last).to_have_css("width", "562px")


async def test_a_failed_boot_check_has_its_details_though_every_cell_passed(show):
    page = await show(summary(cell(), boot=[boot("fail", reason="it threw")]))
    await expect(page.locator("#details")).to_contain_text("Reason: it threw.")


@pytest.mark.parametrize("made", [tuple, failed_check])
async def test_light_and_dark_both_have_enough_contrast(show, made):
    page = await show(*made())
    backgrounds = set()
    for scheme in ("light", "dark"):
        await page.emulate_media(color_scheme=scheme)
        backgrounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert await page.evaluate(WORST_CONTRAST) >= 4.5
    assert len(backgrounds) == 2


async def test_nothing_overflows_a_phone(show):
    for arguments in ((), run_with("unbroken" * 30), check_with("unbroken" * 30), failed_check()):
        page = await show(*arguments, viewport={"width": 360, "height": 740})
        await page.locator("details").evaluate_all("all => all.forEach((each) => (each.open = true))")
        assert await page.evaluate("document.documentElement.scrollWidth") == 360


async def test_a_flows_text_stays_text(show):
    awkward, plain = await show(*check_with(TEXT)), await show(*check_with("plain"))
    assert await awkward.locator("*").evaluate_all(SHAPE) == await plain.locator("*").evaluate_all(SHAPE)
    await expect(awkward.locator(".flow > summary b")).to_have_text(SHOWN)
    await expect(awkward.locator("img")).to_have_count(0)


async def test_page_text_stays_text(show):
    awkward, plain = await show(*run_with(TEXT)), await show(*run_with("plain"))
    assert await awkward.locator("*").evaluate_all(SHAPE) == await plain.locator("*").evaluate_all(SHAPE)
    await expect(awkward.locator(".timeline .differs code").nth(1)).to_have_text(f"step {SHOWN}")
    await expect(awkward.locator(".heat tbody th")).to_have_attribute("title", SHOWN)
    await expect(awkward.locator("img")).to_have_count(0)
