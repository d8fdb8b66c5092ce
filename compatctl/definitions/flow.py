"""A flow file: what a user does in a checked app."""

from typing import Self

from pydantic import Field, model_validator

from compatctl.definitions.base import Definition, UrlPath
from compatctl.definitions.step import Step
from compatctl.values import ClockName, Window


class Flow(Definition):
    """What a user does, for `compatctl check --flow`. After each step the page is given time to settle."""

    title: str = ""
    """Shown in reports."""
    url: UrlPath | None = None
    """The page to open. By default the target's."""
    clock: ClockName | None = None
    """`real` for a flow that waits on work which virtual time does not cover."""
    window: Window | None = None
    """`wide` is 1280 by 800, and `phone` 390 by 844. By default 800 by 600."""
    crawled: bool = False
    """The crawl wrote it, so its writes are held back and it dismisses each `confirm()`."""
    steps: tuple[Step, ...] = Field(max_length=1000)
    """What the user does."""

    @model_validator(mode="after")
    def _acts_as_a_user(self) -> Self:
        if any(step.run_checks or step.exercise for step in self.steps):
            raise ValueError("`run_checks` and `exercise` are for scenarios; remove the step")
        return self
