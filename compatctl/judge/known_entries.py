"""From a run's confirmed differences to entries of a known-differences file."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import product

import yaml

from compatctl.definitions.subject import KnownDifference
from compatctl.judge.known import ORACLE, covers
from compatctl.judge.results import PairResult
from compatctl.plan.plan import Plan
from compatctl.records.summary import Difference

_HEADER = "# Differences that are shown but do not fail a run. Use it with `compatctl run --known FILE`.\n"


def new_entries(
    plan: Plan, pairs: Sequence[PairResult], existing: Sequence[KnownDifference], reason: str | None
) -> list[KnownDifference]:
    """What a file that holds `existing` lacks. `pairs` are all that were planned, judged or not."""
    excused = {(pair.trial.cell, found) for pair in pairs for found in pair.resolution.known}
    held = [*plan.subject.known, *existing]

    def is_held(cell: str, found: Difference) -> bool:
        return any(covers(entry, cell, found) for entry in held)

    # The run's own known file may be another one. What it excused comes along, with its reason.
    for entry in plan.known:
        if any(covers(entry, cell, found) and not is_held(cell, found) for cell, found in excused):
            held.append(entry)
    by_name: dict[str, list[tuple[str, Difference]]] = defaultdict(list)
    for pair in pairs:
        for found in pair.resolution.differences if pair.resolution.verdict == "fail" else ():
            by_name[found.name] += [(pair.trial.cell, found)] * (found.facet != ORACLE)
    for name, seen in sorted(by_name.items()):
        wanted = [(cell, found) for cell, found in seen if not is_held(cell, found)]
        having = {cell for cell, found in (*seen, *excused) if found.name == name}
        for pattern in compact_patterns({cell for cell, _ in wanted}, {pair.trial.cell for pair in pairs} - having):
            own = [found for cell, found in wanted if fnmatchcase(cell, pattern)]
            why = reason or f"Not yet explained. The control has {own[0].control}; the subject has {own[0].subject}"
            fingerprints = tuple(sorted({found.fingerprint for found in own}))
            held.append(KnownDifference(cells=pattern, difference=name, reason=why, fingerprints=fingerprints))
    return held[len(plan.subject.known) + len(existing) :]


def compact_patterns(wanted: Collection[str], others: Collection[str]) -> list[str]:
    """Few patterns that match every wanted cell and no other. A `*` stands only where two values were seen."""
    parts = {cell: _parts(cell) for cell in wanted}
    shapes: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for cell, own in parts.items():
        for shape in product(*((part, "*") for part in own)):
            shapes[shape].add(cell)
    usable: dict[str, set[str]] = {}
    for shape, cells in shapes.items():
        pattern = ("/".join(shape[:-1]) + shape[-1]).replace("**", "*")
        is_earned = all(len({parts[cell][at] for cell in cells}) > 1 for at, part in enumerate(shape) if part == "*")
        if is_earned and not any(fnmatchcase(other, pattern) for other in others):
            usable[pattern] = usable.get(pattern, set()) | cells
    chosen, left = [], set(wanted)
    while left:
        best = min(usable, key=lambda pattern: (-len(usable[pattern] & left), pattern.count("*"), pattern))
        chosen.append(best)
        left -= usable.pop(best)
    return sorted(chosen)


def _parts(cell: str) -> tuple[str, ...]:
    """App, layer, scenario, mode, and the axes' suffix."""
    path, plus, axes = cell.partition("+")
    return (*path.split("/"), plus + axes)


def with_entries(text: str, entries: Sequence[KnownDifference]) -> str:
    """Inserts into the text of a valid file, so that every comment and every choice of layout stays."""
    newline = "\r\n" if "\r\n" in text else "\n"
    root = yaml.compose(text, yaml.SafeLoader)
    listed = root.value[0][1] if root and root.value else None
    if listed is not None and listed.flow_style:
        at = text.index("[", listed.start_mark.index) + 1
        added = ",".join(f"\n  {{{', '.join(_fields(entry))}}}" for entry in entries) + "," * bool(listed.value)
    else:
        at = listed.end_mark.index if listed else len(text)
        indent = " " * (listed.start_mark.column if listed else 2)
        opening = "" if listed else f"{'' if text.strip() else _HEADER}known:\n"
        items = "".join(f"{indent}- " + f"\n{indent}  ".join(_fields(entry)) + "\n" for entry in entries)
        added = ("" if at == 0 or text[at - 1] == "\n" else "\n") + opening + items
    return text[:at] + added.replace("\n", newline) + text[at:]


def _fields(entry: KnownDifference) -> Iterator[str]:
    for key, value in entry.model_dump(mode="json", exclude_defaults=True).items():
        text = yaml.safe_dump(value, default_style='"', default_flow_style=True, allow_unicode=True, width=1 << 30)
        yield f"{key}: {text.rstrip()}"
