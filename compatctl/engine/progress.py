"""What a session tells its user while it works. This one says nothing."""

from contextlib import AbstractContextManager, nullcontext


class Progress:
    def say(self, message: str) -> None: ...

    def running(self, trials: int, expected_s: float) -> AbstractContextManager[None]:
        """Entered with the trials that remain, and how long they should take."""
        return nullcontext()

    def advance(self, trials: int, expected_s: float, failed: int = 0, inconclusive: int = 0) -> None:
        """Trials done, the share of the expected time that they stand for, and new verdicts of pairs."""

    def expect(self, trials: int, expected_s: float) -> None:
        """More are needed than were planned."""
