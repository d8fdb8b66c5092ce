"""How much of a run's real apps was used and compared."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from statistics import median

from compatctl.judge.results import GroupResult
from compatctl.plan.plan import Plan
from compatctl.plan.target import Recorded
from compatctl.records.summary import ControlCounts, KeyCounts, RealApp, Varying

MOST_VARYING, MOST_UNUSED = 40, 10


def real_app(plan: Plan, name: str, results: Sequence[GroupResult]) -> RealApp:
    recorded, target = plan.recorded.get(name, Recorded()), plan.targets[name]
    found = list(recorded.explorations.values())
    widest = max(found, key=lambda each: each.controls.used, default=None)
    return RealApp(
        name=name,
        problem=recorded.problem,
        pages=recorded.pages or None,
        controls=widest.controls if widest else None,
        unused=widest.unused if widest else (),
        app_code=recorded.app_code,
        app_code_on_load=recorded.app_code_on_load,
        subject_code=_subject_code(results),
        keys=_keys(results),
        writes=reduce(or_, (each.writes for each in results), recorded.writes),
        refused=tuple(sorted({host for each in results for host in each.refused})),
        blocked=target.blocked,
        crawled=tuple(flow for each in found for flow in each.flows),
        takes_writes=target.takes_writes(target.own.origin, of_crawl=True),
        is_live=target.is_live,
    )


def reach_of(apps: Sequence[RealApp], results: Sequence[GroupResult]) -> dict[str, object]:
    """The fields of a summary's coverage. Of several apps, `app_code` is the median."""
    fields: dict[str, object] = {
        "keys": _keys(results),
        "varying": _varying(results, names_app=len({r.group.row.app for r in results}) > 1),
        "subject_code": _subject_code(results),
        "subject_code_unused": _unused(results),
    }
    if not apps:
        return fields
    controls, shares = (
        [each.controls for each in apps if each.controls],
        [each.app_code for each in apps if each.app_code],
    )
    used, seen = sum(each.used for each in controls), sum(each.seen for each in controls)
    return fields | {
        "pages": tuple(page if len(apps) == 1 else f"{app.name} {page}" for app in apps for page in app.pages or ()),
        "controls": ControlCounts(used=used, seen=seen) if controls else None,
        "app_code": median(shares) if shares else None,
        "writes": reduce(or_, filter(None, (each.writes for each in apps))),
    }


def _keys(results: Iterable[GroupResult]) -> KeyCounts | None:
    counts = [pair.resolution.keys for each in results for pair in each.pairs if pair.resolution.keys]
    return sum(counts, KeyCounts()) if counts else None


def _subject_code(results: Sequence[GroupResult]) -> float | None:
    known, ran = (set[int]().union(*(each.functions.get(name, ()) for each in results)) for name in ("known", "ran"))
    return round(len(ran) / len(known), 3) if known else None


def _unused(results: Sequence[GroupResult]) -> tuple[str, ...]:
    ran = set[int]().union(*(each.functions.get("ran", ()) for each in results))
    unused = (line for each in results for number, line in each.unused_functions.items() if number not in ran)
    return tuple(dict.fromkeys(unused))[:MOST_UNUSED]


def _varying(results: Sequence[GroupResult], *, names_app: bool) -> tuple[Varying, ...]:
    """Those with the most keys."""
    found: dict[str, Varying] = {}
    for result in results:
        for each in (one for pair in result.pairs[:1] for one in pair.resolution.varying):
            what = f"{result.group.row.app}, {each.what}" if names_app else each.what
            earlier = found.get(what, each.model_copy(update={"what": what, "keys": 0}))
            found[what] = earlier.model_copy(update={"keys": earlier.keys + each.keys})
    return tuple(sorted(found.values(), key=lambda each: (-each.keys, each.what))[:MOST_VARYING])
