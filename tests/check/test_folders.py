import pytest

from compatctl.builders.local import LocalBuilder
from compatctl.builders.registry import fetch_package
from tests.check.support import last_text
from tests.support import WITH_BOOT, compatctl, write_files, write_subject

WIDGETS = """<!doctype html><style>
@keyframes slide { from { translate: -300px } } #drawer { animation: slide 500ms }</style>
<p id="log"></p><div id="host"></div><iframe srcdoc="<button onclick=parent.say('framed')>Inner</button>"></iframe>
<label>Size <select onchange="say(this.value)"><option>S<option>L</select></label>
<h2 ondblclick="say('twice')">Title</h2><input aria-label="Name" onkeyup="event.key === 'z' && say(event.ctrlKey)">
<b draggable="true">Card</b> <i ondragover="event.preventDefault()" ondrop="say('dropped')">Bin</i>
<button onclick="drawer.hidden = false">Open</button>
<div id="drawer" hidden onanimationend="this.innerHTML = `<button onclick=say('slid')>Close</button>`">...</div>
<script>
  function say(what) { log.textContent = sessionStorage.log = (sessionStorage.log ?? "") + what + ";"; }
  host.attachShadow({ mode: "open" }).innerHTML = "<button onclick=say('shadow')>Hidden away</button>";
  say(location.search || "load");
</script>"""
EVERY_STEP = """steps:
  - click: {role: button, name: Hidden away}
  - click: {text: Inner}
  - {select: L, into: {label: Size}}
  - double_click: {role: heading, name: Title}
  - click: {label: Name}
  - press: Control+z
  - {drag: {text: Card}, to: {text: Bin}}
  - click: {text: Open}
  - click: {text: Close}
  - reload: true
  - goto: /?next
"""


@pytest.mark.slow
@pytest.mark.parametrize("app", ["vanillajs", "react", "backbone"])
def test_a_todomvc_app_is_judged_right_with_no_flag(check, harmless, swallows_enter, app):
    folder = fetch_package("todomvc@0.1.1", LocalBuilder()) / "examples" / app
    passed, failed = check(folder, "--subject", harmless, env=WITH_BOOT), check(folder, "--subject", swallows_enter)
    assert (passed.code, failed.code) == (0, 1), passed.output + failed.output
    assert "press Enter" in failed.output


def test_every_kind_of_step_has_its_effect_on_the_virtual_clock(check, tmp_path, harmless):
    write_files(tmp_path, {"dist/index.html": WIDGETS, "flows/all.yaml": EVERY_STEP})
    ran = check("dist", "--subject", harmless, "--flow", "flows")
    assert ran.code == 0, ran.output
    last = [each for each in ran.trials if "/all/default" in each["id"]][-1]
    assert last["clock"] == "virtual"
    assert "load;shadow;framed;L;twice;true;dropped;slid;load;?next;" in last_text(last)


def test_a_page_that_only_loads_is_inconclusive(check, tmp_path, harmless):
    write_files(tmp_path, {"dist/index.html": "<!doctype html><h1>Nothing to do</h1>"})
    ran = check("dist", "--subject", harmless)
    assert (ran.code, "only loaded" in ran.output) == (3, True), ran.output


@pytest.mark.slow
def test_against_excuses_what_the_other_subject_does_too(check, tmp_path):
    write_files(tmp_path, {"dist/index.html": "<!doctype html><button onclick=this.append(1)>Add</button>"})
    renames = write_subject(tmp_path / "renames", "onclick = () => (document.title = 'other');")
    ran = check("dist", "--subject", renames, "--against", renames)
    assert (ran.code, ran.summary["against"]["shared"]) == (0, ["page:title"]), ran.output


def test_a_mistake_in_one_apps_file_stops_only_that_app(tmp_path):
    write_files(tmp_path, {"matrix.yaml": "{}", "apps/broken/app.yaml": "statik: ."})
    others = compatctl("plan", "--apps", "plain-html", cwd=tmp_path)
    assert others.returncode == 0, others.stderr
    its_own = compatctl("plan", "--apps", "broken", cwd=tmp_path)
    assert (its_own.returncode, "app.yaml" in its_own.stderr) == (2, True)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["absent"], "no folder absent"),
        (["."], "is no page"),
        (["file:///dist"], "only http"),
        (["dist", "--flow", "bad.yaml"], "bad.yaml"),
        (["dist", "--har", "bad.yaml"], "bad.yaml"),
        (["dist", "--mask", "a["], "--mask"),
        (["dist", "--playwright", "dist"], "@playwright/test"),
        (["dist", "--grep", "a"], "add --playwright"),
        (["dist", "--login", "state.json"], "not Playwright's storage state"),
        (["dist", "--login", "login.yaml"], "the variable NEVER_SET"),
        (["dist", "--start", "true"], "--start needs an address"),
    ],
)
def test_bad_input_is_named(check, tmp_path, harmless, words, told):
    write_files(tmp_path, {"dist/index.html": "", "bad.yaml": "steps: [clik: a]"})
    write_files(tmp_path, {"state.json": "{}", "login.yaml": "steps: [type: '${NEVER_SET}']"})
    ran = check(*words, "--subject", harmless)
    assert (ran.code, told in ran.output) == (2, True), ran.output


def test_a_script_tag_is_seen_to_patch_what_the_app_patches_too(check, tmp_path):
    page = """<!doctype html><script>setTimeout = new Proxy(setTimeout, {})</script>
      <button onclick="this.after('Added')">Add</button>"""
    write_files(tmp_path, {"dist/index.html": page, "flow.yaml": "steps: [click: button]"})
    ran = check("dist", "--subject", "standin", "--modes", "observe", "--flow", "flow.yaml")
    assert ran.code == 0, ran.output
