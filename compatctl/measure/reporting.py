"""Judges a measurement's folder and writes its reports. Needs no browser, Node or engine."""

from collections import defaultdict

from compatctl.measure.measurement import Measured, Measurement
from compatctl.records.trial import TrialRecord
from compatctl.report.files import render_section_files
from compatctl.store.folder import RunFolder, write_atomically
from compatctl.store.journal import Journal
from compatctl.store.reports import SECTIONS_FOLDER


def write_measurement(measurement: Measurement, source: RunFolder, target: RunFolder) -> Measured:
    plan, journal = source.read_plan(), Journal(source)
    records: dict[str, list[TrialRecord]] = defaultdict(list)
    for record in (record for batch in measurement.batches(plan) for record in journal.records(batch[0].id)):
        if isinstance(record, TrialRecord):
            records[record.id].append(record)
    measured, selection = measurement.judge(plan, records), plan.selection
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
