"""Which program is blamed for an error in a page that many share."""

import asyncio
from random import Random

import pytest

from compatctl.records.calls import CallResult, Program
from compatctl.trial.blame import Batch, with_the_blame_placed

PROGRAMS = [Program(member=name, lines=(name,), call=0) for name in ("library-start", *map(str, range(40)))]
ERROR = CallResult(seen={"end uncaught 1": "TypeError"})


def blamed(throws, random, in_any_page=()):
    async def run(programs, ignored):
        results = {each.key: CallResult() for each in programs}
        raised = [each for each in (*in_any_page, *["its own"] * bool(throws(programs))) if each not in ignored]
        if not raised:
            return Batch(results, None)
        return Batch(results | {programs[0].key: ERROR}, random.choice(programs), raised)

    results = asyncio.run(with_the_blame_placed(run, PROGRAMS))
    assert len(results) == len(PROGRAMS)
    return {each for each in PROGRAMS if results[each.key] == ERROR}


@pytest.mark.parametrize("seed", range(20))
def test_only_those_that_bring_an_error_have_one(seed):
    random = Random(seed)
    culprits = set(random.sample(PROGRAMS[1:], seed % 4))
    assert blamed(lambda programs: culprits & set(programs), random) == culprits


@pytest.mark.parametrize("throws", [lambda _: True, lambda programs: {PROGRAMS[3], PROGRAMS[30]} <= set(programs)])
def test_an_error_that_no_one_program_brings_is_kept_by_the_first(throws):
    assert blamed(throws, Random(1)) == {PROGRAMS[0]}


def test_an_error_that_comes_in_any_page_hides_no_other():
    culprit = PROGRAMS[17]
    assert blamed(lambda programs: culprit in programs, Random(1), ["at its start"]) == {PROGRAMS[0], culprit}
