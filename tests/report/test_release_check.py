import base64
import hashlib

import pytest

from compatctl.errors import UsageError
from compatctl.records.plan import Shard
from compatctl.records.summary import SubjectActivity, TrialCounts
from compatctl.report.release_check import unfit_reasons
from tests.report.made_up import PACKAGE, STAND_IN, SUBJECT, boot, cell, summary

FIT = summary(cell())
SHA512 = hashlib.sha512(b"tarball").digest()
INTEGRITY = f"sha512-{base64.b64encode(SHA512).decode()}"


def with_package(**fields):
    return SUBJECT.model_copy(update={"packages": (PACKAGE.model_copy(update=fields),)})


@pytest.mark.parametrize(
    "expected", [None, SUBJECT.hash, SUBJECT.hash[:12], PACKAGE.digest.upper(), f"sha256:{PACKAGE.digest}\n"]
)
def test_a_clean_reference_run_of_that_build_is_fit(expected):
    assert unfit_reasons(FIT, expected) == []


@pytest.mark.parametrize("expected", [INTEGRITY, INTEGRITY[:19], SHA512.hex()])
def test_a_registry_package_is_named_by_its_integrity(expected):
    assert unfit_reasons(summary(cell(), subject=with_package(digest=INTEGRITY)), expected) == []


@pytest.mark.parametrize("expected", ["0" * 12, SUBJECT.hash + "0", SUBJECT.hash[1:], INTEGRITY])
def test_another_hash_is_unfit(expected):
    [reason] = unfit_reasons(FIT, expected)
    assert expected in reason and SUBJECT.hash in reason


@pytest.mark.parametrize("expected", ["", SUBJECT.hash[:11], "sha512-", "v1.2.3-beta.100"])
def test_a_hash_that_could_match_anything_is_refused(expected):
    with pytest.raises(UsageError, match="at least 12"):
        unfit_reasons(FIT, expected)


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        ({"subject": STAND_IN}, "stand-in"),
        ({"subject": with_package(dirty=True)}, "uncommitted"),
        ({"boot": [boot("fail")]}, "is fail"),
        ({"boot": [boot("inconclusive")]}, "is inconclusive"),
        ({"trials": TrialCounts(planned=10, completed=9)}, "9 of 10"),
        ({"shard": Shard(index=2, count=4)}, "shard 2 of 4"),
        ({"coverage": FIT.coverage.model_copy(update={"covers_reference": False})}, "less than the reference"),
        ({"activity": SubjectActivity(none_seen=True)}, "No activity"),
        ({"harness": "GenClass's own harness", "imported": True}, "own harness"),
    ],
)
def test_each_flaw_alone_makes_a_run_unfit(fields, word):
    [reason] = unfit_reasons(summary(cell(), **fields), None)
    assert word in reason
