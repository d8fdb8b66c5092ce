"""From a real app's settings to its part of a plan."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from yarl import URL

from compatctl.builders.files import list_files
from compatctl.builders.hashing import hash_files
from compatctl.builders.staging import app_files
from compatctl.definitions.app import Layer
from compatctl.definitions.catalog import ONLY_LAYER, AppSource
from compatctl.definitions.check import CheckSettings
from compatctl.errors import UsageError
from compatctl.masking.commands import masked_address
from compatctl.masking.scenario import Numbering
from compatctl.plan.plan import PlannedApp
from compatctl.plan.target import SERVED_APP, Side, SuiteTest, Target
from compatctl.records.provenance import AppInfo
from compatctl.values import hash_value

FOLDERS_ORIGIN, BASE_FOLDERS_ORIGIN = "http://app.localhost", "http://base.app.localhost"
FOLDERS_PORT = 4173
_BARE_HOST = re.compile(r"localhost(:\d+)?(/.*)?|[\w.-]+:\d+(/.*)?")


@dataclass(frozen=True)
class Naming:
    prefix: str
    tests: dict[str, SuiteTest]
    command: tuple[str, ...] = ()


def planned_app(app: AppSource, naming: Naming) -> PlannedApp:
    check = app.definition.check
    assert check
    origins = tuple(dict.fromkeys(str(_address(each, "--origin").origin()) for each in check.origin))
    own, page = _side(app, check, check.target, "TARGET", _origin_for_a_folder(check, origins))
    base = _side(app, check, check.base, "--base", _beside(own.origin, origins))[0] if check.base else None
    har_origins: tuple[str, ...] = ()
    if check.har:
        from compatctl.sites.har import read_har  # slow to import

        har_origins = read_har(path_in(app, check.har), own.origin)[1]
    target = Target(
        own=own,
        base=base,
        origins=tuple(each for each in origins if each != own.origin),
        har_origins=tuple(sorted(set(har_origins) - set(origins))),
        blocked=tuple(_address(each, "--block").raw_authority for each in check.block),
        has_har=check.har is not None,
        is_live=check.reset is not None,
        allows_writes=check.allow_writes,
        has_login=check.login is not None,
        masks=check.mask,
        prefix=naming.prefix,
        suite=near(path_in(app, check.playwright)) if check.playwright else None,
        tests=naming.tests,
        command=naming.command,
    )
    definition = SERVED_APP.model_copy(update={"title": app.definition.title or own.given, "url": page})
    info = AppInfo(hash=install_key(app) if check.install else own.folder_hash or "")
    layers = {ONLY_LAYER: Layer(primary=True)}
    return PlannedApp(definition=definition, layers=layers, info=info, is_own=app.is_own, target=target)


def install_key(app: AppSource) -> str:
    """Flows are no part of what is installed."""
    check = app.definition.check
    assert check
    left_out = [path_in(app, each) for each in (*check.flow, check.login, check.keep) if each]
    files = {
        name: path
        for name, path in app_files(app).items()
        if name != "app.yaml" and not any(map(path.is_relative_to, left_out))
    }
    return hash_value([hash_files(files), check.install])


def path_in(app: AppSource, given: str) -> Path:
    return app.folder / os.path.expanduser(given)


def near(path: Path | str) -> str:
    """No stored file holds an absolute path."""
    return os.path.relpath(path) if os.path.isabs(path) else str(path)


def folder_hash(folder: Path) -> str:
    """Without node_modules, which may be very large."""
    return hash_files(list_files(folder, lambda path: path.name in (".git", "node_modules") or _is_ours(path)))


def _is_ours(path: Path) -> bool:
    return any((path / name).is_file() for name in (".compatctl-lock", "plan.json", "kept.json"))


def is_an_address(given: str, start: Path) -> bool:
    return "://" in given or bool(_BARE_HOST.fullmatch(given) and not (start / given).exists())


def _origin_for_a_folder(check: CheckSettings, origins: tuple[str, ...]) -> str:
    """On its backend's site, so that the backend's cookies are kept and sent."""
    if check.page_origin:
        return str(_address(check.page_origin, "--page-origin").origin())
    return _beside(origins[0], origins) if origins else FOLDERS_ORIGIN


def _beside(origin: str, taken: tuple[str, ...]) -> str:
    if not taken:
        return BASE_FOLDERS_ORIGIN
    others = (str(URL(origin).with_port(port)) for port in range(FOLDERS_PORT, FOLDERS_PORT + 100))
    return next(each for each in others if each not in (origin, *taken))


def _side(app: AppSource, check: CheckSettings, given: str, where: str, origin_of_a_folder: str) -> tuple[Side, str]:
    """Also gives the address of the first page."""
    if is_an_address(given, app.folder):
        address = _address(given, where)
        origin = str(address.origin())
        shown = masked_address(origin + address.path.rstrip("/"), Numbering(app.id))
        return Side(given=shown, origin=origin), str(address.relative())
    path = path_in(app, given)
    is_a_page = path.suffix.lower() in (".html", ".htm") if check.install else path.is_file()
    folder, page = (path.parent, path.name) if is_a_page else (path, "index.html")
    first_page = URL.build(path=f"/{page}").raw_path.removesuffix("index.html")
    if check.install:
        return Side(given=os.path.relpath(folder, app.folder), origin=origin_of_a_folder, folder_hash=""), first_page
    if not folder.is_dir():
        raise UsageError(f"{where}: there is no folder {given}. Name a built folder, or a running app's address.")
    if not (folder / page).is_file() or not page.lower().endswith((".html", ".htm")):
        raise UsageError(f"{where}: {folder / page} is no page. Name the folder that the build wrote, or its page.")
    return Side(given=near(folder), origin=origin_of_a_folder, folder_hash=folder_hash(folder)), first_page


def _address(given: str, where: str) -> URL:
    try:
        address = URL(given if "://" in given else f"http://{given}")
    except ValueError as error:
        raise UsageError(f"{where}: {error}. Write an address such as http://localhost:3000.") from None
    address = address.with_scheme(address.scheme.replace("ws", "http")) if address.scheme in ("ws", "wss") else address
    if address.scheme not in ("http", "https") or not address.host:
        raise UsageError(f"{where}: only http and https are checked. Write an address such as http://localhost:3000.")
    if address.user or address.password:
        raise UsageError(f"{where}: the address has a login in it. Leave that out, and sign in with --login.")
    return address if address.raw_path_qs.startswith("/") and str(address.relative()) else address.with_path("/")
