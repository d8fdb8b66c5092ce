"""Makes a run with many times the seeds of a real one, to time planning and reporting at that size.

The copies repeat the real run's records under new seeds. They are for timing only, and are no results.
Usage: python -m tools.scale_run RUN FACTOR OUT, then time `compatctl report OUT`.
"""

import sys
from itertools import product
from pathlib import Path

from compatctl.plan.trials import all_groups
from compatctl.records.trial import TrialRecord
from compatctl.store.folder import RunFolder
from compatctl.store.journal import Journal


def main(run: str, factor: str, out: str) -> None:
    source, target = RunFolder(Path(run)), RunFolder(Path(out))
    plan, journal = source.read_plan(), Journal(source)
    seeds = plan.selection.seeds
    selection = plan.selection.model_copy(update={"seeds": seeds * int(factor)})
    with target.claimed():
        target.create(plan.model_copy(update={"selection": selection}), source.subject)
        copies = Journal(target)
        for build in journal.builds:
            copies.append(build)
        for group in all_groups(plan):
            records = [record for record in journal.records(group.id) if isinstance(record, TrialRecord)]
            for copy, record in product(range(int(factor) if group.kind == "matrix" else 1), records):
                copies.append(_under_seed(record, group.seed + copy * seeds))


def _under_seed(record: TrialRecord, seed: int) -> TrialRecord:
    return record.model_copy(
        update={key: f"{getattr(record, key).rpartition('/')[0]}/{seed}" for key in ("id", "group")}
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
