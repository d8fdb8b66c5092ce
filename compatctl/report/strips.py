"""A trial's steps as pictures: all of them in a row, or one step on both sides."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from compatctl.definitions.subject import CONTROLS
from compatctl.records.page import Observation
from compatctl.records.summary import Difference, Evidence
from compatctl.records.trial import TrialRecord
from compatctl.values import clip

LONGEST_CAPTION = 120
SAME, LEFT_OUT, NOT_TAKEN = "No visible change", "Left out for size", "No picture"
_JPEG_IN_BASE64 = re.compile(r"/9j/[A-Za-z0-9+/]*={0,2}")


@dataclass(frozen=True)
class Frame:
    step: int
    caption: str
    address: str
    """If the step led to another."""
    picture: str
    absence: str
    """Why there is no picture."""


@dataclass(frozen=True)
class Parting:
    """The first step after which the two sides differ."""

    step: int
    when: str
    pictures: tuple[str, str]
    """Without the subject, and with it. Either may be empty."""
    remark: str

    @property
    def picture_bytes(self) -> int:
        return sum(map(len, self.pictures))


def _picture(step: Observation) -> str:
    return step.picture if _JPEG_IN_BASE64.fullmatch(step.picture) else ""


def picture_after(record: TrialRecord | None, step: int) -> str:
    """A record has a picture only where the page had changed. A step that was not read has none at all."""
    if record is None or step >= len(record.steps) or record.steps[step].document is None:
        return ""
    return next(filter(None, map(_picture, reversed(record.steps[: step + 1]))), "")


def whole_control(records: Sequence[TrialRecord]) -> TrialRecord | None:
    """The one that shows the most of the flow."""
    controls = (each for each in records if _is_a_control(each))
    return max(controls, key=lambda each: (each.ending == "completed", len(each.steps)), default=None)


def _is_a_control(record: TrialRecord) -> bool:
    return record.id.split("/")[-2].partition("+")[0] in CONTROLS


def frames_of(record: TrialRecord, marked: Sequence[int] = ()) -> list[Frame]:
    """The end has a frame only if the page changed after the last step, or if it is `marked`."""
    frames, before = [], ""
    for number, step in enumerate(record.steps):
        picture, address = _picture(step), _path(step.page.get("address", "")) or before
        is_the_end = number > 0 and number == len(record.steps) - 1
        if picture or not is_the_end or number in marked:
            caption = "At the end" if is_the_end else f"{number}. {step.after}" if number else "The page loads"
            absence = "" if picture else SAME if picture_after(record, number) else NOT_TAKEN
            shown = clip(address, LONGEST_CAPTION) if address != before else ""
            frames.append(Frame(number, clip(caption, LONGEST_CAPTION), shown, picture, absence))
        before = address
    return frames


def _path(address: str) -> str:
    return re.sub(r"^https?://[^/]*", "", address)


def within(frames: Sequence[Frame], room: int) -> list[Frame]:
    """With as many pictures as fit, evenly spread."""
    pictured = [each for each in frames if each.picture]
    spreads = (
        [pictured[math.ceil(at * len(pictured) / count)] for at in range(count)]
        for count in range(len(pictured), 0, -1)
    )
    fitting = next((own for own in spreads if sum(len(each.picture) for each in own) <= room), [])
    kept = {each.step for each in fitting}
    return [
        each if each.step in kept or not each.picture else replace(each, picture="", absence=LEFT_OUT)
        for each in frames
    ]


def first_step(found: Sequence[Difference], subject: TrialRecord) -> int:
    """What belongs to no step shows at the end."""
    return min([len(subject.steps) - 1, *(each.step for each in found if each.step is not None)])


def parting_of(evidence: Evidence, found: Sequence[Difference], records: Sequence[TrialRecord]) -> Parting | None:
    """`found` are the differences that count."""

    def nearest(candidates: Sequence[TrialRecord]) -> TrialRecord | None:
        return min(candidates, key=lambda each: each.attempt != evidence.attempt, default=None)

    subject = nearest([each for each in records if each.id == evidence.trial])
    if evidence.between_controls or not found or not (subject and subject.steps):
        return None
    step = first_step(found, subject)
    own = [each for each in records if each.id == evidence.control and each.ending == "completed"]
    control = nearest([each for each in own if len(each.steps) > step]) or whole_control(records)
    pictures = picture_after(control, step), picture_after(subject, step)
    return Parting(step, _when(control or subject, step), pictures, _remark(evidence, subject, pictures))


def _when(record: TrialRecord, step: int) -> str:
    if step == 0:
        return "once the page has loaded"
    if step >= len(record.steps) - 1:
        return "at the end"
    return f"at step {step}, {clip(record.steps[step].after, LONGEST_CAPTION)}"


def _remark(evidence: Evidence, subject: TrialRecord, pictures: tuple[str, str]) -> str:
    if subject.attempt != evidence.attempt:
        return "These pictures are of another attempt, in which the difference may not have shown."
    if subject.ending != "completed":
        return clip(f"With the subject the flow did not get to its end: {subject.detail or subject.ending}")
    if pictures[0] and pictures[0] == pictures[1]:
        return "The page looks the same on both sides. What differs cannot be seen in a picture, and is listed below."
    return ""
