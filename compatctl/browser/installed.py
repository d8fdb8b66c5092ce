"""Finds the browsers on this machine."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from compatctl.errors import UsageError
from compatctl.values import BrowserName

_MAC_APPS = Path("/Applications")
_COMMANDS: dict[BrowserName, tuple[str, ...]] = {
    "chromium": (
        "chromium",
        "chromium-browser",
        "google-chrome",
        str(_MAC_APPS / "Google Chrome.app/Contents/MacOS/Google Chrome"),
    ),
    "firefox": ("firefox-esr", "firefox", str(_MAC_APPS / "Firefox.app/Contents/MacOS/firefox")),
    "webkit": (),
}
_PLAYWRIGHT_BUILDS: dict[BrowserName, tuple[str, tuple[str, ...]]] = {
    "chromium": ("chromium-headless-shell", ("*/chrome-headless-shell", "*/headless_shell")),
    "firefox": ("firefox", ("firefox/firefox", "firefox/*.app/Contents/MacOS/firefox")),
    "webkit": ("webkit", ("pw_run.sh",)),
}
_DEBIAN_PACKAGES = {"chromium": "chromium-headless-shell", "firefox": "firefox-esr"}


class BrowserMissing(UsageError):
    def __init__(self, name: BrowserName, message: str) -> None:
        super().__init__(message)
        self.name = name


@dataclass(frozen=True)
class Installed:
    name: BrowserName
    executable: Path
    from_playwright: bool = False


def find_browser(name: BrowserName, *, headed: bool = False) -> Installed:
    variable = f"COMPATCTL_{name.upper()}"
    if chosen := os.environ.get(variable):
        if not (path := shutil.which(chosen)):
            raise BrowserMissing(name, f"{variable} names {chosen}, which is not a program. Correct it or unset it.")
        return Installed(name, Path(path))
    # The headless shell starts faster than a full Chromium and makes no requests of its own.
    shell = ("chromium-headless-shell",) if name == "chromium" and not headed else ()
    if not (headed and name == "chromium") and (build := _playwright_build(name)):
        return Installed(name, build, from_playwright=True)
    for command in (*shell, *_COMMANDS[name]):
        if path := shutil.which(command):
            return Installed(name, Path(path))
    debian = f", or on Debian `apt-get install {_DEBIAN_PACKAGES[name]}`" if name in _DEBIAN_PACKAGES else ""
    raise BrowserMissing(
        name,
        f"No {name} was found. Run `{sys.executable} -m playwright install --with-deps {name}`{debian}, "
        f"or set {variable} to its executable.",
    )


def browser_version(browser: Installed) -> str:
    if browser.name == "webkit":
        return str(_playwright_entry("webkit").get("browserVersion", "unknown"))
    try:
        answer = subprocess.run([browser.executable, "--version"], capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UsageError(f"{browser.executable} does not start ({error}). Install the browser again.") from None
    if not (version := re.search(r"\d+(\.\d+)+", answer.stdout)):
        raise UsageError(
            f"{browser.executable} does not start: {answer.stderr.strip()[-300:]}\n"
            f"Install its libraries with `{sys.executable} -m playwright install-deps {browser.name}`."
        )
    return version[0]


def _playwright_entry(name: str) -> dict[str, object]:
    package = find_spec("playwright")
    assert package and package.origin
    listing = json.loads((Path(package.origin).parent / "driver/package/browsers.json").read_text())
    return dict(next(entry for entry in listing["browsers"] if entry["name"] == name))


def _playwright_build(name: BrowserName) -> Path | None:
    build, patterns = _PLAYWRIGHT_BUILDS[name]
    root = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or user_cache_path("ms-playwright"))
    folder = root / f"{build.replace('-', '_')}-{_playwright_entry(build)['revision']}"
    return next((path for pattern in patterns for path in folder.glob(pattern)), None)


def chromium_flags(spki: str) -> list[str]:
    """What keeps Chromium on the harness's servers, beside each context's proxy, and its drawing repeatable."""
    return [
        f"--ignore-certificate-errors-spki-list={spki}",
        "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--disable-quic",
        "--disable-gpu",
        # A curve redrawn in part gets other edge pixels, so a screenshot would depend on the frames before it.
        "--disable-partial-raster",
    ]
