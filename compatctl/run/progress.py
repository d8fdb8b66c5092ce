"""What a run tells its user while it works."""

from typing import Protocol


class Progress(Protocol):
    def say(self, message: str) -> None: ...

    def begin(self, trials: int, expected_s: float) -> None:
        """The trials that remain, and how long they should take."""

    def advance(self, trials: int, expected_s: float, failed: int = 0, inconclusive: int = 0) -> None:
        """Trials done, the share of the expected time that they stand for, and new verdicts of pairs."""

    def end(self) -> None: ...
