"""Every file that a run's report consists of, as text by file name."""

from collections.abc import Sequence

from compatctl.records.provenance import SubjectInfo
from compatctl.records.section import Section
from compatctl.records.summary import Summary
from compatctl.report import wording
from compatctl.report.badge import badge
from compatctl.report.blocks import Fact, Headline
from compatctl.report.context import ReportContext
from compatctl.report.junit import junit
from compatctl.report.markdown import document, job_summary, results_markdown
from compatctl.report.page import plain_page, results_page
from compatctl.report.section_chapter import plot_files, section_chapters


def render_all(summary: Summary, context: ReportContext) -> dict[str, str]:
    """Write each as UTF-8. The same input gives the same bytes."""
    return {
        "RESULTS.md": results_markdown(summary, context),
        "report.html": results_page(summary, context),
        "junit.xml": junit(summary, context),
        "job-summary.md": job_summary(summary, context),
        "badge.svg": badge(summary, context),
        **plot_files(section_chapters(summary.subject, context.sections)),
    }


def render_section_files(subject: SubjectInfo, facts: Sequence[Fact], sections: Sequence[Section]) -> dict[str, str]:
    """The report of a measurement's own folder."""
    name, chapters = wording.subject_name(subject), section_chapters(subject, sections)
    setup = [("Subject", f"{name}, hash {subject.hash[:12]}"), *facts]
    head = Headline(f"Measurements: {name}", None, "", [subject.caveat] * bool(subject.caveat), (), setup)
    return {"RESULTS.md": document(head, chapters), "report.html": plain_page(head, chapters), **plot_files(chapters)}
