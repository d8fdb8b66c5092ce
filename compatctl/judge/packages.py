"""Verdicts on the subject's packages, which no trial is needed for."""

from collections.abc import Iterator, Sequence

from compatctl.judge.differences import difference
from compatctl.judge.known import covers
from compatctl.plan.plan import Plan
from compatctl.records.provenance import PackageCheck
from compatctl.records.summary import BootResult, Difference


def package_difference(check: PackageCheck) -> Difference:
    return difference("check", check.name, "types", "; ".join(check.problems))


def package_results(plan: Plan, checks: Sequence[PackageCheck]) -> Iterator[BootResult]:
    app = plan.package_app or ""
    for check in (check for check in checks if check.is_judged):
        found = package_difference(check)
        is_known = any(covers(entry, f"{app}/{check.name}", found) for entry in plan.excused)
        yield BootResult(
            app=app,
            check=check.name,
            verdict="fail" if check.problems and not is_known else "pass",
            reason="".join(check.problems[:1]),
            differences=(found.name,) * bool(check.problems),
        )
