"""Gets a run's real apps ready for their trials: installed, started, recorded and explored."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from compatctl.definitions.catalog import AppSource
from compatctl.definitions.flows import LOAD
from compatctl.engine.exploring import Explorer, crawl_seconds
from compatctl.engine.planning import defined
from compatctl.engine.recording import Recorder
from compatctl.engine.session import Session
from compatctl.errors import UsageError
from compatctl.masking.run import Masking
from compatctl.plan.target import Recorded
from compatctl.plan.trials import Group, groups_as_asked, is_for_the_crawl
from compatctl.records.calls import Footprint
from compatctl.sites.keeping import Kept, has_changed
from compatctl.sites.running import RunningApp
from compatctl.sites.signing_in import first_recording
from compatctl.store.folder import FLOWS_FOLDER, RunFolder, read_secrets, update_secrets, write_flows
from compatctl.store.journal import Journal


def prepare_real_apps(session: Session, folder: RunFolder, journal: Journal) -> None:
    """In a run of several, one that cannot be made ready is not measured."""
    plan = journal.plan
    groups = groups_as_asked(plan)[slice(*plan.shard.groups) if plan.shard else slice(None)]
    for name in (app for app in plan.targets if any(group.row.app == app for group in groups)):
        app = defined(session.prepared.catalog.apps, name, "app").sound()
        try:
            _Preparation(session, folder, journal, app).run([group for group in groups if group.row.app == name])
        except UsageError as error:
            if plan.checked:
                raise
            session.say(f"{name} is not measured: {error}")
            problem = Recorded(problem=str(error).splitlines()[0].removesuffix(" Its last output:"))
            journal.plan = journal.plan.model_copy(update={"recorded": journal.plan.recorded | {name: problem}})
            folder.write_plan(journal.plan)
    session.prepared = replace(session.prepared, plan=journal.plan)


class _Preparation:
    def __init__(self, session: Session, folder: RunFolder, journal: Journal, app: AppSource) -> None:
        self._session, self._folder, self._journal, self._app = session, folder, journal, app
        self._target, self._kept = journal.plan.targets[app.id], Kept.of(app, journal.plan)
        self._load = self._target.prefix + LOAD

    def run(self, groups: Sequence[Group]) -> None:
        session, target, name = self._session, self._target, self._app.id
        # A run of many apps cannot keep them all running. Its trials then have the recording alone.
        stays_up = bool(self._journal.plan.checked or target.is_live or target.base or target.suite)
        with ExitStack() as stack:
            running = RunningApp(self._app, target, self._folder.recording_file(self._journal.plan, name))
            (session.keep_until_the_end if stays_up else stack.enter_context)(running)
            if self._kept:
                stack.enter_context(self._kept.claimed())
                self._use_kept_controls(self._kept)
            recorder = self._recorder(running, stays_up=stays_up)
            if self._record(recorder, groups) and self._kept:
                self._kept.write(recorder.plan, name, recorder.recording, session.masking.key)
        files = recorder.files.model_copy(update={"reaches_server": stays_up and not target.has_har})
        session.prepared = replace(session.prepared, sites=session.prepared.sites | {name: files})

    def _use_kept_controls(self, kept: Kept) -> None:
        """They can be compared only under the key that masked them."""
        session = self._session
        if self._app.is_own and kept.masking_key and not (self._journal.has_trials or session.control_stores):
            update_secrets(self._folder.secrets_file, key=kept.masking_key)
            session.masking = Masking(kept.masking_key)
        session.control_stores[self._app.id] = kept.controls

    def _recorder(self, running: RunningApp, *, stays_up: bool) -> Recorder:
        """With all that an earlier part of this run, or the kept folder, has recorded."""
        session, plan, name, file = self._session, self._journal.plan, self._app.id, running.files.recording
        if stays_up:
            running.start()
        if self._load in plan.recorded.get(name, Recorded()).flows:
            if not (file.exists() and (recording := read_secrets(file).recording)):
                raise UsageError(f"{file} is missing, and has the recording. Restore it, or start a new run.")
            return Recorder(session, plan, name, running, recording, stays_up=stays_up)
        plan = plan.model_copy(update={"recorded": plan.recorded | {name: Recorded()}})
        fresh = Recorder(session, plan, name, running, first_recording(self._app, self._target), stays_up=stays_up)
        if not (kept := self._kept and not self._target.has_har and self._kept.read(plan, name)):
            return fresh
        recorded, crawled, recording = kept
        if any(each.cut_at and each.cut_at < crawl_seconds(session) for each in recorded.explorations.values()):
            session.say("The kept crawl had less time than this one, so the app is recorded anew.")
            return fresh
        is_pinned = plan.apps[name].info.hash and not self._target.base
        if not is_pinned:
            fresh.load()
            if has_changed(recording, fresh.recording, self._load):
                session.say("The app has changed since it was kept, so it is recorded anew.")
                return fresh
        recorded = recorded.model_copy(
            update={"writes": recorded.writes.model_copy(update={"sent": fresh.recorded.writes.sent})}
        )
        recording.signed_in = fresh.recording.signed_in
        plan = plan.model_copy(
            update={"recorded": plan.recorded | {name: recorded}, "scenarios": plan.scenarios | crawled}
        )
        return Recorder(session, plan, name, running, recording, stays_up=stays_up)

    def _record(self, recorder: Recorder, groups: Sequence[Group]) -> bool:
        """Whether there was anything left to record."""
        session, plan, before = self._session, self._journal.plan, recorder.recorded
        named = "" if plan.checked else f" {self._app.id}"
        written = dict.fromkeys(g.row.scenario for g in groups if g.kind == "matrix" and not is_for_the_crawl(plan, g))
        seeds = [g.seed for g in groups if is_for_the_crawl(plan, g) and g.seed not in before.explorations]
        if self._load not in before.flows:
            recorder.load()
        on_load = len(recorder.functions.ran)
        for flow in (each for each in written if each not in recorder.recorded.flows):
            session.say(f"Recording {flow}.")
            recorder.record(flow)
            self._store(recorder)
        for seed in seeds:
            session.say(f"Exploring{named}{f' with seed {seed}' * (plan.selection.seeds > 1)}.")
            starts = [name for name in written if name not in self._target.tests and self._app.is_own]
            Explorer(recorder, seed, starts, self._footprint(recorder)).explore()
            self._store(recorder)
        if known := len(recorder.functions.known):
            share = max(round(len(recorder.functions.ran) / known, 3), before.app_code or 0)
            recorder.note(app_code=share, app_code_on_load=round(on_load / known, 3) or before.app_code_on_load)
        self._store(recorder)
        return recorder.recorded != before or bool(recorder.functions.known)

    def _footprint(self, recorder: Recorder) -> Footprint:
        """The flows of a built-in app serve every subject."""
        plan = self._journal.plan
        if not (plan.has_subject and self._app.is_own) or self._target.is_live:
            return Footprint()
        recorder.save()
        survey = recorder.run(recorder.spec(self._load, mode=plan.selection.modes[0]).as_survey())
        return Footprint.model_validate(survey.measured.get("footprint", {}))

    def _store(self, recorder: Recorder) -> None:
        recorder.save()
        if recorder.plan.selection.networks:
            recorder.note_networks()
        self._journal.plan = plan = recorder.plan
        self._folder.write_plan(plan)
        found = (name for each in recorder.recorded.explorations.values() for name in each.flows)
        write_flows(self._folder.path / FLOWS_FOLDER, {name: plan.scenarios[name] for name in found})
