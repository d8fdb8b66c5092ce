"""The scripted server's state."""

from collections.abc import Collection, Iterator

from compatctl.judge.differences import difference
from compatctl.judge.normalise import canonical
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord


def server_differences(control: TrialRecord, subject: TrialRecord, excused: Collection[str]) -> Iterator[Difference]:
    for key in control.server | subject.server:
        held, now_held = canonical(control.server.get(key)), canonical(subject.server.get(key))
        if key not in excused and held != now_held:
            yield difference("server", key, held, now_held)
