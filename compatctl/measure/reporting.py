"""Judges a measurement's folder and writes its reports. Needs no browser, Node or engine."""

from collections import defaultdict

from compatctl.measure.measurement import Measured, Measurement, exit_code_of
from compatctl.records.trial import TrialRecord
from compatctl.report.files import render_section_files
from compatctl.store.folder import RunFolder, write_atomically
from compatctl.store.journal import Journal
from compatctl.store.reports import SECTIONS_FOLDER, sections_by_name


def write_measurement(measurement: Measurement, source: RunFolder, target: RunFolder) -> Measured:
    plan = source.read_plan()
    measured = _as_stored(source) if plan.is_of_earlier_judge else _judged(measurement, Journal(source, plan))
    selection = plan.selection
    facts = (
        ("Pages", ", ".join(dict.fromkeys(f"{row.app}/{row.layer}" for row in selection.rows))),
        ("Mode", selection.modes[0]),
        ("Clock", selection.clock),
        ("Browser", ", ".join(f"{name} {version}" for name, version in plan.browsers.items())),
        *([("Model", f"{plan.model.name}, hash {plan.model.hash[:12]}")] if plan.model else []),
    )
    files = render_section_files(plan.subject_info, facts, list(measured.sections.values()))
    for name, section in measured.sections.items():
        files[f"{SECTIONS_FOLDER}/{name}.json"] = section.model_dump_json(indent=1) + "\n"
    for name, content in (files | measured.pictures).items():
        write_atomically(target.path / name, content)
    return measured


def _judged(measurement: Measurement, journal: Journal) -> Measured:
    records: dict[str, list[TrialRecord]] = defaultdict(list)
    for record in (record for batch in measurement.batches(journal.plan) for record in journal.records(batch[0].id)):
        if isinstance(record, TrialRecord):
            records[record.id].append(record)
    return measurement.judge(journal.plan, records)


def _as_stored(source: RunFolder) -> Measured:
    sections = sections_by_name(source.path)
    failed = any(each.verdict == "fail" for each in sections.values())
    has_gaps = not sections or any(each.has_gaps for each in sections.values())
    pictures = {str(file.relative_to(source.path)): file.read_bytes() for file in source.path.rglob("*.png")}
    return Measured(sections, exit_code_of(failed=failed, has_gaps=has_gaps), pictures)
