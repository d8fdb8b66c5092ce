"""Decides which of a crawled flow's requests must not reach a server."""

from compatctl.backend.site.matching import shape_of
from compatctl.backend.site.messages import Asked
from compatctl.backend.site.writes import what_it_says
from compatctl.plan.spec import SiteBackend
from compatctl.risks import Risk, risks_in


class Guard:
    def __init__(self, site: SiteBackend) -> None:
        self._site = site
        self.step = 0
        """How many steps have begun."""
        self._is_loading = True
        self._has_only_browsed = True
        """Until the crawl does more than follow links, a page that loads cannot be finishing one of its actions."""
        self._link: str | None = None
        self._sent_by_loading: set[str] = set()

    @property
    def is_on(self) -> bool:
        return self._site.is_crawled

    @property
    def is_signing_in(self) -> bool:
        return 0 < self._site.login_steps >= self.step

    def begin_step(self, opens: str | None) -> None:
        """`opens` is the address that the step only goes to: that of a link, or empty for any page."""
        self._has_only_browsed &= self._link is None  # The last link loaded no page, so a script took its click.
        self.step, self._is_loading, self._link = self.step + 1, False, opens
        if self.is_signing_in:
            self._link, self._has_only_browsed = None, True
        elif opens is None:
            self._has_only_browsed = False

    def note_page(self) -> None:
        """The tab has been given another page."""
        self._is_loading = True

    def holds(self, asked: Asked, origin: str) -> bool:
        target = self._site.target
        if asked.purpose == "document" and not asked.writes and self._link in ("", asked.address):
            self._link = None
        if not self._site.is_crawled or self.is_signing_in or not asked.may_be_a_call:
            return False
        is_a_new_page = asked.purpose == "document" and self.step > 0
        if self._is_loading and not is_a_new_page and self._is_the_pages_own(asked):
            return asked.writes and not target.takes_writes(origin, of_crawl=False)
        if asked.writes and not target.takes_writes(origin, of_crawl=True):
            return True
        risks = risks_in(f"{asked.method} {asked.address.removeprefix(origin)} {what_it_says(asked.body)}")
        if not asked.writes:  # A page that pays or changes a password only asks, where one that deletes may just do so.
            risks &= {"deletes", "signs out"}
        return bool(risks & forbidden_risks(self._site))

    def _is_the_pages_own(self, asked: Asked) -> bool:
        if self._has_only_browsed and self._link is None:
            self._sent_by_loading.add(shape_of(asked))
            return True
        return shape_of(asked) in self._sent_by_loading


def forbidden_risks(site: SiteBackend) -> frozenset[Risk]:
    target = site.target
    is_restored = target.is_live and target.takes_writes(site.side.origin, of_crawl=True)
    always: frozenset[Risk] = frozenset(("signs out", "pays", "changes a password"))
    return always if is_restored or target.has_no_server else always | {"deletes"}
