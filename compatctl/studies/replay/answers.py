"""A visit that also keeps the backend's answers and the page's first script, which a run's records leave out."""

from typing import Any

from compatctl.backend.api import Call, Operation
from compatctl.backend.world import Answer
from compatctl.records.trial import TrialRecord
from compatctl.trial.visit import Visit


class AnswerKeepingVisit(Visit):
    async def prepare(self) -> None:
        kept: dict[str, Any] = {}
        self.seen["measured"] = {"answers": kept, "init_script": self.init_script()}
        api, performed = self.api, list[Answer]()
        perform, log = api.perform, api.log

        def performing(operation: Operation | None) -> Answer:
            performed.append(perform(operation))
            return performed[-1]

        def logging(kind: Any, what: str, call: Call | None = None, at_ms: float | None = None) -> None:
            if call and kind in ("answer", "message"):
                kept.setdefault(str(call.index), []).extend([answer.status, answer.data] for answer in performed)
                performed.clear()
            log(kind, what, call, at_ms)

        api.perform, api.log = performing, logging  # type: ignore[method-assign]
        await super().prepare()


def kept_answers(record: TrialRecord) -> dict[int, list[Answer]]:
    """By call: one for each route that it invoked, or for each message of its stream."""
    kept: Any = record.measured.get("answers", {})
    return {int(call): [Answer(*answer) for answer in answers] for call, answers in kept.items()}
