"""What every visit of a real app starts with, from its `login`."""

from pydantic import BaseModel, JsonValue, ValidationError

from compatctl.definitions.catalog import AppSource
from compatctl.definitions.flows import is_storage_state, values_from_environment
from compatctl.definitions.yaml_file import read_text
from compatctl.errors import UsageError, first_problem
from compatctl.plan.target import Target
from compatctl.records.recording import Recording
from compatctl.sites.har import read_har
from compatctl.sites.target import path_in


class _Item(BaseModel, extra="allow"):
    name: str
    value: str


class _Cookie(_Item):
    domain: str
    path: str = "/"


class _Origin(BaseModel):
    origin: str
    localStorage: list[_Item] = []
    indexedDB: list[dict[str, JsonValue]] = []


class _StorageState(BaseModel):
    cookies: list[_Cookie]
    origins: list[_Origin] = []


def first_recording(app: AppSource, target: Target) -> Recording:
    """Before any visit: its HAR file, and its sign-in."""
    check = app.definition.check
    assert check
    recording = Recording(origin=(target.base or target.own).origin)
    if check.har:
        recording = read_har(path_in(app, check.har), target.own.origin)[0]
    if not check.login:
        return recording
    if not is_storage_state(file := path_in(app, check.login)):
        return recording.model_copy(update={"secrets": values_from_environment(file)})
    try:
        state = _StorageState.model_validate_json(read_text(file))
    except ValidationError as error:
        raise UsageError(
            f"{file}: not Playwright's storage state ({first_problem(error)}). "
            "Save one with `npx playwright open --save-storage FILE URL`, or give a flow file."
        ) from None
    return recording.model_copy(update={"signed_in": state.model_dump()})
