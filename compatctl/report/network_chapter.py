"""How often each app ends wrong on a bad network, in each mode and without the subject."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from compatctl.records.summary import NetworkRuns, Summary
from compatctl.report.blocks import Block, Bullets, Chapter, Folded, Paragraph, Table, Text
from compatctl.report.verdict_chapters import bounded_table
from compatctl.report.wording import interval
from compatctl.values import clip

MOST_EXAMPLES = 10
_SHARES = {
    "Changed": ("changed", "runs"),
    "Control changed": ("control_changed", "runs"),
    "Wrong": ("wrong", "endings"),
    "Control wrong": ("control_wrong", "endings"),
    "Mended": ("mended", "control_wrong"),
    "Shifted": ("shifted", "control_wrong"),
    "False actions": ("false_actions", "needless"),
}
_LEGEND = (
    "Each figure counts runs, with its 95% interval. A run is changed if it ended otherwise than its control on the "
    "same network. It is wrong if it ended otherwise than on a clean network without telling the user of an error, or "
    "stored a write twice. Of the control's wrong endings, the subject mended those that went after an action of its "
    "own, and shifted those that went with none. An action is false where the control ended right. A dash has no runs."
)


def _shares(rows: Sequence[NetworkRuns]) -> list[Text]:
    sums = Counter[str]()
    for row in rows:
        sums.update({name: count for name, count in row if isinstance(count, int)})
    return [interval(sums[count], sums[of]) for count, of in _SHARES.values()]


def network_chapter(summary: Summary) -> list[Chapter]:
    if not summary.network:
        return []
    by_mode: dict[str, list[NetworkRuns]] = defaultdict(list)
    for row in sorted(summary.network, key=lambda each: (each.network == "clean", each.app)):
        by_mode[f"{row.app}, {row.mode}{', clean' if row.network == 'clean' else ''}"].append(row)
    table = Table(("App, mode", *_SHARES), [[name, *_shares(own)] for name, own in by_mode.items()])
    blocks: list[Block] = [table, Paragraph(_LEGEND)]
    wrong = dict.fromkeys(f"{e.app}, {e.network}, {clip(e.example)}" for e in summary.network if e.example)
    if wrong:
        blocks += [Paragraph("Without the subject, for example:"), Bullets([*wrong][:MOST_EXAMPLES])]
    each_one = [
        [each.app, each.mode, each.network, *_shares([each]), interval(each.control_honest, each.endings)]
        for each in sorted(summary.network, key=lambda each: each.app)
    ]
    columns = ("App", "Mode", "Network", *_SHARES, "Control told of an error")
    return [Chapter("network", "Bad networks", [*blocks, Folded("By network", bounded_table(columns, each_one))])]
