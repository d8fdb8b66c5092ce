"""Command output: streamed by line, kept by its end, and made fit for a stored record."""

import re
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from compatctl.builders.builder import Finished, OnLog
from compatctl.builders.cache import DISK_ADVICE, cache_root

LINES_KEPT = 400
LINES_SHOWN = 40
LONGEST_LINE = 1000

_CONTROLS = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f]")
_URL_HOST = re.compile(r"\b(?:https?|git\+\w+|ssh|tcp)://[^\s/'\"]+")
_BARE_HOST = re.compile(r"\b(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ETIMEDOUT|ENETUNREACH|address:|hostname:|host:) \S+")
_ABSOLUTE_PATH = re.compile(r"(?:file://|unix://|(?<![\w.>/@~*)\]-]))(/[\w.@+-]+)((?:/[^\s/'\"`:,()]+)+)")
_FULL_DISK = re.compile(r"ENOSPC|EDQUOT|no space left on device|disk quota exceeded", re.IGNORECASE)
_NETWORK = re.compile(
    r"npm (?:error|ERR!) (?:network|code (?:ECONN\w+|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ENETUNREACH|E\w*TIMEOUT"
    r"|E5\d\d|E429|E40[137]|\w*CERT\w*|UNABLE_TO_\w+))|ERR_PNPM_(?:META_)?FETCH_(?!404)"
)
# npm follows some errors with pages of help, which would push the cause out of the log's end.
_NPM_BOILERPLATE = re.compile(r"^npm (?:error|ERR!) (?:Usage:$[\s\S]*|A complete log of this run.*)", re.MULTILINE)
_KILLED = (-9, 137)
_NO_SUCH_PROGRAM = 127
_LOGIN = " A container gets no token, so a registry with a login needs --builder local."
_PROGRAM_ADVICE = "A program is missing. If it ran in a container, name an --image that has it, or use --builder local."


class LogTail:
    def __init__(self, on_log: OnLog) -> None:
        self._on_log = on_log
        self._lines: deque[str] = deque(maxlen=LINES_KEPT)

    def follow(self, chunks: Iterable[bytes]) -> None:
        unfinished = b""
        for chunk in chunks:
            *lines, unfinished = (unfinished + chunk).split(b"\n")
            unfinished = unfinished[: 4 * LONGEST_LINE]
            for line in lines:
                self._add(line)
        self._add(unfinished)

    def text(self) -> str:
        return "\n".join(self._lines.copy())

    def _add(self, raw: bytes) -> None:
        if line := _CONTROLS.sub("", raw.decode(errors="replace"))[:LONGEST_LINE].rstrip():
            self._lines.append(line)
            self._on_log(line)


def scrub(text: str, root: str | None = None) -> str:
    """Without this machine's paths and hosts. Paths under `root` become relative."""
    if root:
        text = re.sub(rf"(?:file://|(?<![\w.-])){re.escape(root)}(?![\w-])", ".", text)
    for folder, name in ((cache_root(), "<cache>"), (Path.home(), "~")):
        if len(folder.parts) > 1:
            text = re.sub(rf"(?:file://|(?<![\w.-])){re.escape(str(folder))}(?![\w-])", name, text)
    text = _BARE_HOST.sub(r"\1 <host>", _URL_HOST.sub("<host>", text))
    return _ABSOLUTE_PATH.sub(_shorten_path, text)


def _shorten_path(match: re.Match[str]) -> str:
    # A URL's path, such as /api/todos, starts with no folder of this machine.
    return f"<path>/{match[2].rpartition('/')[2]}" if Path(match[1][:255]).is_dir() else match[0]


def machine_trouble(finished: Finished) -> str | None:
    """The cause and the next step, when the machine is to blame for a failed command."""
    if _FULL_DISK.search(finished.log):
        return f"The disk is full. {DISK_ADVICE}"
    if _NETWORK.search(finished.log):
        return "The npm registry could not be used. Check the network and npm's registry and proxy settings." + _LOGIN
    if finished.code in _KILLED:
        return "It was killed, probably for lack of memory. Free some and run again."
    return None


def describe_failure(what: str, finished: Finished, root: str | None, advice: str = "") -> str:
    ending = "did not end before its deadline" if finished.code is None else f"failed with exit code {finished.code}"
    lines = _NPM_BOILERPLATE.sub("", finished.log).splitlines()
    advice = f"{advice} {_PROGRAM_ADVICE}".lstrip() if finished.code == _NO_SUCH_PROGRAM else advice
    headline = f"{what} {ending}. {machine_trouble(finished) or advice}".rstrip()
    return "\n".join([headline, *scrub("\n".join(lines[-LINES_SHOWN:]), root).splitlines()])
