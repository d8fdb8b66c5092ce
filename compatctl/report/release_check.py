"""Whether a run is fit to ship with a release."""

import base64
import binascii
import re
from collections.abc import Iterable, Iterator, Mapping

from compatctl.errors import UsageError
from compatctl.records.section import Section
from compatctl.records.summary import Summary

LEAST_DIGITS = 12
_HEX = re.compile(rf"(?:sha\d+:)?([0-9a-f]{{{LEAST_DIGITS},}})", re.IGNORECASE)
_INTEGRITY = re.compile(rf"sha\d+-([A-Za-z0-9+/]{{{LEAST_DIGITS},}}={{0,2}})")


def unfit_reasons(
    summary: Summary,
    expected_hash: str | None,
    sections: Iterable[Section] = (),
    included: Mapping[str, Summary] | None = None,
) -> list[str]:
    """Every reason, each a sentence with the next step. Empty when the run is fit."""
    return [
        *_wrong_subject(summary, expected_hash),
        *_weak_evidence(summary),
        *_too_narrow(summary),
        *(f"In the {name} run: {reason}" for name, run in (included or {}).items() for reason in _weak_evidence(run)),
        *(reason for section in sections for reason in _weak_measurement(section)),
    ]


def _wrong_subject(summary: Summary, expected_hash: str | None) -> Iterator[str]:
    subject = summary.subject
    digests = [digest for digest in (subject.hash, *(package.digest for package in subject.packages)) if digest]
    if expected_hash is not None and not _names_one_of(expected_hash.strip(), digests):
        tested = f"it tested {', '.join(digests)}" if digests else "it records no hash"
        yield f"The run did not test {expected_hash.strip()}: {tested}. Run it on the build that you ship."
    if subject.stand_in:
        yield f"{subject.caveat} Run it on the real package."
    for package in subject.packages:
        if package.dirty:
            yield f"{package.name} was packed from a tree with uncommitted changes. Commit them and run again."
    if summary.activity.none_seen:
        yield "No activity of the subject was seen. Set `active_when` in its file and run again."


def _weak_evidence(summary: Summary) -> Iterator[str]:
    if summary.verdict != "pass":
        yield f"The verdict is {summary.verdict}. RESULTS.md has the causes."
    if summary.trials.completed < summary.trials.planned:
        ran = f"{summary.trials.completed:,} of {summary.trials.planned:,}"
        yield f"The run is incomplete: {ran} trials ran. Finish it with --resume."
    if summary.against:
        yield "The run excuses what another version has too. Run it without --against."
    if summary.shard:
        yield f"This is only shard {summary.shard.index} of {summary.shard.count}. Check the merged run."
    if summary.imported:
        yield f"{summary.harness} made these results, and no hash ties them to a build. Use `compatctl run`."


def _too_narrow(summary: Summary) -> Iterator[str]:
    if not (summary.imported or summary.coverage.covers_reference):
        yield "The run covers less than the reference preset. Run with --preset reference or --preset full."


def _weak_measurement(section: Section) -> Iterator[str]:
    """One that does not apply to the subject has no gap."""
    if section.verdict == "fail":
        yield f"The measurement {section.title!r} failed. {section.lead}"
    elif section.has_gaps:
        yield f"The measurement {section.title!r} is incomplete. RESULTS.md says what is missing."


def _names_one_of(expected: str, digests: list[str]) -> bool:
    if found := _HEX.fullmatch(expected):
        return any(_in_hex(digest).startswith(found[1].lower()) for digest in digests)
    if _INTEGRITY.fullmatch(expected):
        return any(digest.startswith(expected) for digest in digests)
    raise UsageError(
        f"{expected!r} cannot identify a build. Give at least {LEAST_DIGITS} hex digits of the subject's hash "
        "or a tarball's sha256, or npm's integrity value (sha512-...)."
    )


def _in_hex(digest: str) -> str:
    if found := _INTEGRITY.fullmatch(digest):
        try:
            return base64.b64decode(found[1]).hex()
        except binascii.Error:
            return ""
    return digest.rpartition(":")[2].lower()
