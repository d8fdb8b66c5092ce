"""The writes that reached a real app's server, those that were held back, and how to reach further."""

from collections.abc import Iterator, Sequence

from compatctl.records.summary import RealApp, Summary, Writes
from compatctl.report.blocks import Block, Bullets, Chapter, Code, Fact, Heading, Paragraph, Text
from compatctl.report.real_apps import where_flags_go
from compatctl.report.wording import counted
from compatctl.values import clip

MOST_LISTED = 500
SENT, HELD_BACK = "Writes sent to the app's server", "Writes held back"


def writes_of(summary: Summary) -> tuple[list[Text], list[Text]]:
    """Those sent and those held back. Of several apps, each is named with its app."""
    sent: list[Text] = []
    held_back: list[Text] = []
    for app in summary.real_apps:
        owner, writes = f"{app.name}: " if summary.real_apps[1:] else "", app.writes or Writes()
        sent += [(owner, Code(clip(each))) for each in writes.sent]
        held_back += [(owner, Code(clip(each))) for each in writes.held_back]
    return sent, held_back


def writes_facts(summary: Summary) -> Iterator[Fact]:
    if any(app.writes and not app.problem for app in summary.real_apps):
        sent, held_back = writes_of(summary)
        is_replayed = not (sent or held_back or any(app.is_live for app in summary.real_apps))
        recording = "; the recording answers any that the flows make" if is_replayed else ""
        yield "Writes", f"{len(sent):,} sent, {len(held_back):,} held back{recording}"


def held_back_notice(summary: Summary) -> str:
    apps = [app for app in summary.real_apps if app.writes and app.writes.held_back]
    if not apps:
        return ""
    count = len(writes_of(summary)[1])
    held = f"{counted(count, 'write')} {'was' if count == 1 else 'were'} held back from the app's server"
    advice = " ".join(dict.fromkeys(map(_further, apps)))
    return f"{held}, so what would have followed is not measured. {advice}{where_flags_go(summary)}"


def _further(app: RealApp) -> str:
    if not app.takes_writes:
        return "--allow-writes lets the crawl write. So does --reset on loopback, which also lets it delete."
    if not app.is_live:
        return "The crawl deletes only with --reset. To pay, sign out or change a password, write a --flow."
    return "The crawl never pays, signs out or changes a password. For those, write a --flow."


def writes_blocks(summary: Summary, most: int, rest_is_in: str) -> Iterator[Block]:
    """`most` are listed of each kind."""

    def listed(title: str, writes: Sequence[Text]) -> Iterator[Block]:
        rest = [f"and {len(writes) - most:,} more in {rest_is_in}"] if len(writes) > most else []
        yield from (Heading(title), Bullets([*writes[:most], *rest])) if writes else ()

    sent, held_back = writes_of(summary)
    yield from listed(SENT, sent)
    yield from listed(HELD_BACK, held_back)


def writes_chapter(summary: Summary) -> list[Chapter]:
    if not (blocks := list(writes_blocks(summary, MOST_LISTED, "summary.json"))):
        return []
    lead = "A write is a request that may change the app's data. Each is listed once, however often it was made."
    if notice := held_back_notice(summary):
        blocks.append(Paragraph(f"{notice} A held-back write is still compared, and each side gets the same answer."))
    return [Chapter("writes", "Writes", [Paragraph(lead), *blocks])]
