"""Keeps what the backend answered to each call, which a run's records leave out."""

from dataclasses import asdict

from compatctl.trial.visit import Instrument, Visit


class Answers(Instrument):
    async def at_end(self, visit: Visit) -> None:
        self.reading = {"by_call": [[asdict(answer) for answer in call.answers] for call in visit.api.calls]}
