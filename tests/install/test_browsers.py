import io
import sys
import zipfile
from importlib import metadata

import pytest
from aiohttp import web

from compatctl.browser import installed
from compatctl.browser.installed import HEADLESS_SHELL, BrowserMissing, find_browser
from tests.check.servers import serving
from tests.support import compatctl, write_programs

WORKS = "#!/bin/sh\necho Browser 1.2.3"


def revision(build):
    return installed._playwright_entry(build)["revision"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("PATH", "HOME", "PLAYWRIGHT_BROWSERS_PATH"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("COMPATCTL_CHROMIUM", "COMPATCTL_FIREFOX"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def test_a_window_needs_the_full_chromium_and_finds_playwrights(home):
    write_programs(home, {HEADLESS_SHELL: WORKS})
    with pytest.raises(BrowserMissing, match=r"install --with-deps chromium`.*apt-get install chromium`"):
        find_browser("chromium", headed=True)
    write_programs(home, {(full := f"chromium-{revision('chromium')}/chrome-linux64/chrome"): WORKS})
    assert find_browser("chromium", headed=True).executable == home / full


def test_snaps_and_stubs_give_way_to_a_browser_that_works(home):
    snap = f"{WORKS}\n# exec /snap/bin/chromium"
    write_programs(home, {"chromium": snap, "chromium-browser": "#!/bin/sh\nexit 1", "google-chrome": WORKS})
    assert find_browser("chromium").executable.name == "google-chrome"


def test_playwrights_folders_on_a_mac(home, monkeypatch):
    monkeypatch.delenv("PLAYWRIGHT_BROWSERS_PATH")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "elsewhere"))
    monkeypatch.setattr(sys, "platform", "darwin")
    special = installed._playwright_entry("webkit")["revisionOverrides"]["mac14-arm64"]
    write_programs(
        home, {(run := f"Library/Caches/ms-playwright/webkit_mac14_arm64_special-{special}/pw_run.sh"): WORKS}
    )
    assert find_browser("webkit").executable == home / run


def test_a_browsers_path_of_0_is_inside_playwright(monkeypatch):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", "0")
    assert installed._playwright_root().parts[-3:] == ("driver", "package", ".local-browsers")


def test_stock_firefox_with_another_playwright_says_what_to_install(home, monkeypatch):
    write_programs(home, {"firefox": WORKS})
    assert find_browser("firefox").executable == home / "firefox"
    monkeypatch.setattr(metadata, "version", lambda _: "1.66.1")
    with pytest.raises(BrowserMissing, match=r"playwright install firefox.*playwright==1\.64\.1"):
        find_browser("firefox")


def test_doctor_installs_the_browser_when_asked(home):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name in (
            "chrome-headless-shell-linux64/chrome-headless-shell",
            "chrome-linux/headless_shell",
            "ffmpeg-linux",
        ):
            files.writestr(name, WORKS)
            files.getinfo(name).external_attr = 0o100755 << 16

    async def download(request):
        return web.Response(body=archive.getvalue())

    assert "compatctl doctor --install" in compatctl("doctor").stdout
    application = web.Application()
    application.router.add_get("/{path:.*}", download)
    with serving(application) as address:
        env = {"PLAYWRIGHT_DOWNLOAD_HOST": address, "PLAYWRIGHT_SKIP_VALIDATE_HOST_REQUIREMENTS": "1"}
        finished = compatctl("doctor", "--install", env=env)
    assert "ok       chromium     1.2.3" in finished.stdout, finished.stdout + finished.stderr
