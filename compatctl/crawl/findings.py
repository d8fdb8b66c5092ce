"""From the crawl's visits to the fewest flows that cover what they reached."""

from collections.abc import Sequence

from compatctl.crawl.atlas import Atlas
from compatctl.crawl.crawler import Taken, Walk
from compatctl.crawl.sign_in import why_outside
from compatctl.records.summary import ControlCounts, Exploration, Unused
from compatctl.values import clip

MOST_UNUSED = 200
TITLED_BY = 3


def reached_by(taken: Sequence[Taken]) -> set[int | str]:
    return set[int | str]().union(*(each.reached for each in taken))


def fewest(walks: Sequence[Walk]) -> list[int]:
    """Their places, in the order in which they were made. Each time the one that adds the most is taken."""
    covered = reached_by([walk.start for walk in walks])
    own, chosen = {at: reached_by(walk.taken) for at, walk in enumerate(walks)}, []
    while own and own[best := max(own, key=lambda at: len(own[at] - covered))] - covered:
        covered |= own.pop(best)
        chosen.append(best)
    return sorted(chosen)


def title_of(taken: Sequence[Taken]) -> str:
    """By the actions that reached the most."""
    telling = sorted(sorted(range(len(taken)), key=lambda at: -taken[at].news)[:TITLED_BY])
    title = ", ".join(dict.fromkeys(clip(taken[at].title, 40) for at in telling))
    return title[:1].upper() + title[1:] + f", and {len(taken) - len(telling)} more" * (len(taken) > len(telling))


def exploration(atlas: Atlas, flows: dict[str, list[Taken]], *, has_login: bool, is_out_of_time: bool) -> Exploration:
    used = {key for taken in flows.values() for each in taken for key in each.controls} & atlas.controls.keys()
    otherwise = "the time was up" if is_out_of_time else "others like it reached nothing new"
    unused = [
        Unused(control=each.label, page=each.page, why=each.why_not or otherwise)
        for key, each in atlas.controls.items()
        if key not in used
    ]
    doubt = why_outside(atlas.sign_in, has_login=has_login)
    return Exploration(
        flows=tuple(flows),
        controls=ControlCounts(used=len(used), seen=len(atlas.controls)),
        unused=tuple(sorted(unused, key=lambda each: each.why == otherwise)[:MOST_UNUSED]),
        doubt=doubt or ("" if flows else _why_no_flow(atlas, unused, is_out_of_time=is_out_of_time)),
        behind_sign_in="" if atlas.sign_in.is_passed else atlas.sign_in.page,
    )


def _why_no_flow(atlas: Atlas, unused: Sequence[Unused], *, is_out_of_time: bool) -> str:
    if is_out_of_time and unused:
        return "the page only loaded: the crawl's time was up before an input had an effect. Raise --crawl-time"
    if not unused:
        why = "it shows no link, button or field"
    elif any(each.uses for each in atlas.actions.values() if each.twin not in ("escape", "key", "scroll")):
        why = "no input had an effect"
    else:
        why = f"the crawl could use none of its {len(unused)} controls ({unused[0].control}: {unused[0].why})"
    return f"the page only loaded: {why}. Give a --flow that uses the app"
