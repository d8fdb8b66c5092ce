"""How much of a run's real apps was used, and what was left: controls that were only seen, and refused hosts."""

from collections.abc import Iterator

from compatctl.records.summary import RealApp, Summary
from compatctl.report.blocks import Block, Chapter, Code, Fact, Folded, Heading, Paragraph, Table, Text, codes
from compatctl.report.commands import command_line
from compatctl.report.real_apps import where_flags_go
from compatctl.report.wording import NOT_MEASURED, counted, whole_percent
from compatctl.values import clip

MOST_PAGES = 100
MOST_UNFOLDED = 10


def reach_facts(summary: Summary) -> Iterator[Fact]:
    if not (apps := summary.real_apps):
        return
    reach, only = summary.coverage, apps[0] if len(apps) == 1 else None
    yield "Pages reached", f"{len(reach.pages):,}" if reach.pages else NOT_MEASURED
    if controls := reach.controls:
        yield "Controls used", f"{controls.used:,} of {controls.seen:,} seen (links, buttons and fields)"
    if reach.app_code is None:
        yield "App's functions run", NOT_MEASURED
    elif only:
        on_load = "" if only.app_code_on_load is None else f" ({whole_percent(only.app_code_on_load)} by loading alone)"
        yield "App's functions run", whole_percent(reach.app_code) + on_load
    else:
        measured = counted(sum(app.app_code is not None for app in apps), "app")
        yield "App's functions run", f"{whole_percent(reach.app_code)} (the median of {measured})"
    if summary.subject.hash:
        yield "Subject's functions run", whole_percent(reach.subject_code)


def reach_chapter(summary: Summary) -> list[Chapter]:
    blocks: list[Block] = []
    for app in summary.real_apps:
        own = [*_pages(app), *_unused(app), *refused_blocks(summary, app)]
        blocks += [Folded(app.name, own)] if own and summary.real_apps[1:] else own
    return [Chapter("reach", "What was reached", blocks)] if blocks else []


def _pages(app: RealApp) -> Iterator[Block]:
    if app.pages:
        yield Paragraph(("Pages: ", *codes([clip(page) for page in app.pages], MOST_PAGES), "."))


def _unused(app: RealApp) -> Iterator[Block]:
    if not app.unused:
        return
    count = max(len(app.unused), app.controls.seen - app.controls.used if app.controls else 0)
    title = f"{counted(count, 'control')} seen and not used"
    rows: list[list[Text]] = [[clip(each.control), Code(clip(each.page)), clip(each.why)] for each in app.unused]
    listed: list[Block] = [Table(("Link, button or field", "Page", "Why not"), rows)]
    if count > len(rows):
        listed.append(Paragraph(f"The other {count - len(rows):,} were not recorded."))
    yield from [Folded(title, listed)] if len(rows) > MOST_UNFOLDED else [Heading(title), *listed]


def block_flag(app: RealApp, host: str) -> Text:
    bare = host.removesuffix(":443").removesuffix(":80")
    # --block covers a host's subdomains and its ports.
    is_blocked = any(f".{bare}".endswith(f".{each}") or bare.startswith(f"{each}:") for each in app.blocked)
    return "blocked already" if is_blocked else Code(command_line(("--block", bare)))


def refused_blocks(summary: Summary, app: RealApp) -> Iterator[Block]:
    if not app.refused:
        return
    yield Heading("Other hosts, refused on both sides")
    yield Table(("Host", "If the app can do without it"), [[Code(host), block_flag(app, host)] for host in app.refused])
    yield Paragraph(
        "A refused font or image costs nothing. A refused script or call leaves a flow without a verdict, "
        f"until --block names its host, or --origin lets the app reach it.{where_flags_go(summary)}"
    )
