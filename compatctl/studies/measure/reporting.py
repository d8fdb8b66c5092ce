"""Judges a measurement's folder and writes its reports. Needs no browser, Node or engine."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from tabulate import tabulate

from compatctl.errors import Exit, require_known
from compatctl.records.plan import Plan
from compatctl.records.trial import TrialRecord
from compatctl.report import wording
from compatctl.report.blocks import Mark
from compatctl.report.files import render_section_files
from compatctl.report.section import TitleFacts
from compatctl.run.folder import RunFolder, write_atomically
from compatctl.run.journal import Journal
from compatctl.run.report_inputs import report_folder
from compatctl.run.reporting import SECTIONS_FOLDER
from compatctl.studies.measure.cost.judge import COST
from compatctl.studies.measure.flows.judge import FLOWS
from compatctl.studies.measure.measurement import Judged
from compatctl.studies.measure.visual.judge import VISUAL

MEASUREMENTS = {measurement.name: measurement for measurement in (COST, VISUAL, FLOWS)}


def is_measurement(path: Path) -> bool:
    folder = RunFolder(path)
    return folder.plan_file.is_file() and folder.read_plan().measurement is not None


def report_again(path: Path, into: Path | None, show: Callable[[str], None]) -> Exit:
    _, target = report_folder(path, into)
    plan, judged = judge_folder(RunFolder(path))
    write_measurement(target, plan, judged)
    show(terminal_text(target, plan, judged))
    return judged.exit_code


def judge_folder(folder: RunFolder) -> tuple[Plan, Judged]:
    plan, journal = folder.read_plan(), Journal(folder.journal_file)
    name = plan.measurement or ""
    require_known(name, MEASUREMENTS, "measurement", str(folder.plan_file))
    records: dict[str, list[TrialRecord]] = defaultdict(list)
    for batch in MEASUREMENTS[name].batches(plan):
        for record in journal.records(batch[0].id):
            if isinstance(record, TrialRecord):
                records[record.id].append(record)
    return plan, MEASUREMENTS[name].judge(plan, records)


def write_measurement(folder: RunFolder, plan: Plan, judged: Judged) -> None:
    selection = plan.selection
    facts = (
        ("Pages", ", ".join(dict.fromkeys(f"{row.app}/{row.layer}" for row in selection.rows))),
        ("Mode", selection.modes[0]),
        ("Clock", selection.clock),
        ("Browser", ", ".join(f"{name} {version}" for name, version in plan.browsers.items())),
        *([("Model", f"{plan.model.name}, hash {plan.model.hash[:12]}")] if plan.model else []),
    )
    files = render_section_files(TitleFacts(subject=plan.subject_info, facts=facts), list(judged.sections.values()))
    for name, section in judged.sections.items():
        files[f"{SECTIONS_FOLDER}/{name}.json"] = section.model_dump_json(indent=1) + "\n"
    for name in (*files, *judged.pictures):
        (folder.path / name).parent.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        write_atomically(folder.path / name, text)
    for name, picture in judged.pictures.items():
        (folder.path / name).write_bytes(picture)


def terminal_text(folder: RunFolder, plan: Plan, judged: Judged) -> str:
    parts = [wording.STAND_IN] if plan.subject_info.stand_in else []
    for section in judged.sections.values():
        verdict = f"{Mark(section.verdict).text}. " if section.verdict else ""
        parts.append(f"{section.title}: {verdict}{section.lead}")
        for table in section.tables:
            parts.append(f"{table.title}\n{tabulate(table.rows, table.columns, disable_numparse=True)}".strip())
        parts += [note for note in section.notes if note.startswith("Not measured")]
    return "\n\n".join([*parts, f"Report: {folder.path / 'RESULTS.md'} and {folder.path / 'report.html'}"])
