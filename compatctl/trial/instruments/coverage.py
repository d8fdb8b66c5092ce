"""Which functions ran in a real app: the subject's, or the app's own."""

from urllib.parse import urlsplit

from compatctl.backend.site.front import SCRIPTS_PATH
from compatctl.browser.devtools.coverage import start_counting, stop_counting, take_functions
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.builders.addition import SUBJECT_SCRIPT
from compatctl.trial.visit import Instrument, Visit


def app_script(address: str) -> str | None:
    """The scripts that stand in pages share one name, since many pages have the same."""
    path = urlsplit(address).path
    return None if SCRIPTS_PATH in path else path if path.endswith("js") else "inline"


class Coverage(Instrument):
    async def before_load(self, visit: Visit) -> None:
        if isinstance(visit.tab, DevtoolsTab):
            await start_counting(visit.tab)

    async def at_end(self, visit: Visit) -> None:
        def subject_script(address: str) -> str | None:
            if SCRIPTS_PATH in address:
                return "entry" if address.endswith(SUBJECT_SCRIPT) else None
            return address if any(address.startswith(mount.url) for mount in visit.materials.mounts) else None

        if isinstance(visit.tab, DevtoolsTab):
            functions = await take_functions(visit.tab, subject_script if visit.spec.subject else app_script)
            self.reading = {"known": sorted(functions.known), "ran": sorted(functions.ran)}
            await stop_counting(visit.tab)
