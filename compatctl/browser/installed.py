"""Finds the browsers on this machine."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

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
HEADLESS_SHELL = "chromium-headless-shell"
DRIVES_STOCK_FIREFOX = "1.64.1"
"""Later releases of Playwright cannot open a context in it."""
_PLAYWRIGHT_BUILDS = {
    HEADLESS_SHELL: ("*/chrome-headless-shell", "*/headless_shell"),
    "chromium": ("*/chrome", "*/*.app/Contents/MacOS/*"),
    "firefox": ("firefox/firefox", "firefox/*.app/Contents/MacOS/firefox"),
    "webkit": ("pw_run.sh",),
}
_DEBIAN_PACKAGES = {HEADLESS_SHELL: HEADLESS_SHELL, "chromium": "chromium", "firefox": "firefox-esr"}
_DISABLED_FEATURES = (
    # A full Chromium would make requests of its own through the tab's proxy.
    *("AutofillServerCommunication", "HttpsUpgrades", "Translate", "MediaRouter", "OptimizationHints"),
    # Of two such flags the last counts, so this one repeats what Playwright needs.
    *("PaintHolding", "DestroyProfileOnBrowserClose"),
)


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
    variable, needs_window = f"COMPATCTL_{name.upper()}", headed and name == "chromium"
    build = name if needs_window or name != "chromium" else HEADLESS_SHELL
    if chosen := os.environ.get(variable):
        if not (path := shutil.which(chosen)):
            raise BrowserMissing(name, f"{variable} names {chosen}, which is not a program. Correct it or unset it.")
        return _stock(name, Path(path))
    if own := _playwright_build(build):
        return Installed(name, own, from_playwright=True)
    # The headless shell starts faster than a full Chromium and makes no requests of its own.
    if build == HEADLESS_SHELL and (path := shutil.which(HEADLESS_SHELL)):
        return Installed(name, Path(path))
    for found in map(Path, filter(None, map(shutil.which, _COMMANDS[name]))):
        if _is_usable(found):
            return _stock(name, found)
    how = "compatctl doctor --install" if build == HEADLESS_SHELL else shlex.join(install_command(build, "--with-deps"))
    debian = f", or on Debian `apt-get install {_DEBIAN_PACKAGES[build]}`" if build in _DEBIAN_PACKAGES else ""
    raise BrowserMissing(name, f"No {name} was found. Run `{how}`{debian}, or set {variable} to its executable.")


def install_command(build: str, *flags: str) -> list[str]:
    return [sys.executable, "-m", "playwright", "install", *flags, build]


def _stock(name: BrowserName, executable: Path) -> Installed:
    if name == "firefox" and (installed := metadata.version("playwright")) != DRIVES_STOCK_FIREFOX:
        raise BrowserMissing(
            name,
            f"Playwright {installed} drives only its own Firefox. Run `{shlex.join(install_command(name))}`, "
            f"or install playwright=={DRIVES_STOCK_FIREFOX} beside compatctl, which drives {executable}.",
        )
    return Installed(name, executable)


@cache
def _is_usable(executable: Path) -> bool:
    """A snap has a /tmp of its own, and so cannot read its profile. Ubuntu's commands are scripts that start one."""
    with suppress(OSError, UsageError), executable.open("rb") as file:
        is_snap = executable.resolve().name == "snap" or b"/snap/bin/" in file.read(8192)
        return not is_snap and bool(browser_version(Installed("chromium", executable)))
    return False


def browser_version(browser: Installed) -> str:
    if browser.name == "webkit":
        return str(_playwright_entry("webkit").get("browserVersion", "unknown"))
    try:
        answer = subprocess.run([browser.executable, "--version"], capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UsageError(f"{browser.executable} does not start ({error}). Install the browser again.") from None
    if answer.returncode or not (version := re.search(r"\d+(\.\d+)+", answer.stdout)):
        raise UsageError(
            f"{browser.executable} does not start: {answer.stderr.strip()[-300:]}\n"
            f"Install its libraries with `sudo {sys.executable} -m playwright install-deps {browser.name}`."
        )
    return version[0]


def _playwright_package() -> Path:
    package = find_spec("playwright")
    assert package and package.origin
    return Path(package.origin).parent / "driver/package"


def _playwright_entry(build: str) -> dict[str, Any]:
    listing = json.loads((_playwright_package() / "browsers.json").read_text())
    return dict(next(entry for entry in listing["browsers"] if entry["name"] == build))


def _playwright_root() -> Path:
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        return _playwright_package() / ".local-browsers" if chosen == "0" else Path(chosen)
    # On a Mac, Playwright ignores XDG_CACHE_HOME.
    return (
        Path.home() / "Library/Caches/ms-playwright" if sys.platform == "darwin" else user_cache_path("ms-playwright")
    )


def _playwright_build(build: str) -> Path | None:
    entry, stem = _playwright_entry(build), build.replace("-", "_")
    special = (f"{stem}_*_special-{revision}" for revision in entry.get("revisionOverrides", {}).values())
    patterns = product((f"{stem}-{entry['revision']}", *special), _PLAYWRIGHT_BUILDS[build])
    return next((path for folder, file in patterns for path in _playwright_root().glob(f"{folder}/{file}")), None)


@cache
def persons_user_agent(browser: Installed) -> str:
    """Chrome's own, which a headless build would give with another name."""
    system = "Macintosh; Intel Mac OS X 10_15_7" if sys.platform == "darwin" else "X11; Linux x86_64"
    major = browser_version(browser).partition(".")[0]
    return f"Mozilla/5.0 ({system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{major}.0.0.0 Safari/537.36"


def as_a_person(browser: Installed) -> dict[str, Any]:
    """The parameters of Emulation.setUserAgentOverride, by which the browser's brands do not give it away either."""
    agent = persons_user_agent(browser)
    version = agent.partition("Chrome/")[2].partition(" ")[0]
    names = ("Chromium", "Google Chrome")
    details = {
        "brands": [{"brand": name, "version": version.partition(".")[0]} for name in names],
        "fullVersionList": [{"brand": name, "version": version} for name in names],
        "platform": "macOS" if sys.platform == "darwin" else "Linux",
    }
    unknown = dict.fromkeys(("platformVersion", "architecture", "model"), "")
    return {"userAgent": agent, "userAgentMetadata": details | unknown | {"mobile": False}}


def chromium_flags(spki: str, browser: Installed, *disabled_features: str) -> list[str]:
    """What keeps Chromium on the harness's servers, beside each context's proxy, and its drawing repeatable."""
    return [
        f"--ignore-certificate-errors-spki-list={spki}",
        "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--webrtc-ip-handling-policy=disable_non_proxied_udp",  # as a full Chromium spells it
        f"--disable-features={','.join([*_DISABLED_FEATURES, *disabled_features])}",
        # Many libraries stay idle for a robot, and would pass for that.
        "--disable-blink-features=AutomationControlled",
        f"--user-agent={persons_user_agent(browser)}",
        "--disable-quic",
        "--disable-gpu",
        # A curve redrawn in part gets other edge pixels, so a screenshot would depend on the frames before it.
        "--disable-partial-raster",
    ]
