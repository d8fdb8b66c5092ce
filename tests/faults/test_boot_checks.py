"""Each boot check has a subject that fails it."""

import json

import pytest

from tests.faults.runs import run_plain
from tests.support import run, write_files, write_subject

POLICY = "default-src 'self'; script-src 'self' 'unsafe-inline'; img-src data:"
DECLARED = {
    "kill_switch": {"query": "lib=off"},
    "devtools": {"config": {"overlay": True}, "selector": "#overlay"},
    "csp": {"policy": POLICY},
    "active_when": {"replaces": ["fetch"]},
}
WRAPS = "const send = fetch; globalThis.fetch = (...call) => send(...call);"
SOUND = f"""if (location.search !== "?lib=off") {{ {WRAPS} }}
if (globalThis.COMPAT_CONFIG.overlay) addEventListener("load", () => {{
  document.body.append(Object.assign(document.createElement("div"), {{id: "overlay"}}));
}});"""
# It ignores its switch, has no overlay, and starts a worker that its own policy forbids.
CARELESS = WRAPS + 'new Worker(URL.createObjectURL(new Blob([""])));'


def boot(tmp_path, entry, **keys):
    return run_plain(tmp_path / "run", "--subject", write_subject(tmp_path / "lib", entry, **keys), "--boot-only")


def outcomes(ran):
    return {check["check"]: (check["verdict"], check["differences"]) for check in ran.boot.values()}


def test_a_sound_subject_passes_them_all(tmp_path):
    ran = boot(tmp_path, SOUND, **DECLARED)
    checks = ("boot", "second-visit", "kill-switch", "devtools", "csp-page", "csp-all")
    assert outcomes(ran) == dict.fromkeys(checks, ("pass", []))
    assert ran.code == 0


@pytest.mark.slow
def test_a_careless_subject_fails_all_that_it_declares(tmp_path):
    ran = boot(tmp_path, CARELESS, **DECLARED)
    found = outcomes(ran)
    assert (ran.code, found["boot"]) == (1, ("pass", []))
    assert found["kill-switch"] == ("fail", ["check:patched", "check:worker"])
    assert found["devtools"] == ("fail", ["check:overlay"])
    assert found["csp-page"] == found["csp-all"] == ("fail", ["error:csp-worker-src"])


@pytest.mark.slow
def test_an_error_at_the_start_fails_boot(tmp_path):
    ran = boot(tmp_path, 'console.error("no licence key")')
    assert (ran.code, outcomes(ran)) == (1, dict.fromkeys(("boot", "second-visit"), ("fail", ["error:console"])))


@pytest.mark.slow
def test_a_package_that_patches_the_server_fails_ssr(tmp_path):
    manifest = {"name": "patches-everywhere", "version": "1.0.0", "type": "module", "exports": "./index.js"}
    write_files(tmp_path / "lib/package", {"package.json": json.dumps(manifest), "index.js": WRAPS})
    packages = {"patches-everywhere": "./package"}
    subject = write_subject(tmp_path / "lib", 'import "patches-everywhere";', packages=packages)
    ran = run(tmp_path / "run", "--subject", subject, "--apps", "sveltekit", "--boot-only")
    found = outcomes(ran)
    assert (ran.code, found["boot"], found["ssr"]) == (1, ("pass", []), ("fail", ["check:server-globals"]))
    assert ran.boot["sveltekit/ssr"]["reason"] == "fetch"
