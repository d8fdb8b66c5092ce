"""The secrets in an address or a shell command that the user gave."""

import re

from compatctl.masking.masker import LONGEST_WORD, Masker, looks_like_a_token
from compatctl.masking.names import may_name_a_secret, names_a_secret

_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s"';&|])+""")
_OFTEN_A_PASSWORD = re.compile(r"-[puaPwkt]|--user|--header|-H")
"""As mysql, curl, redis-cli and their like spell it."""
_A_PORT_OR_PATH = re.compile(r"\d{1,5}(:\d{1,5})?|[.~/$].*")
_BEFORE_A_TOKEN = re.compile(r"reset|invit|verif|confirm|activat|magic|token|share|login|key", re.IGNORECASE)


def masked_address(address: str, masker: Masker) -> str:
    """A link that signs in has its token in the path as often as in the query."""

    def part(match: re.Match[str]) -> str:
        is_announced = _BEFORE_A_TOKEN.search(address, 0, match.start())
        is_random = len(match[0]) >= LONGEST_WORD and not re.search(r"[-_][a-z]{3,}\b", match[0])
        is_token = looks_like_a_token(match[0]) and re.search(r"\d", match[0]) and (is_announced or is_random)
        return masker.named("token", match[0]) if is_token else match[0]

    return re.sub(r"(?<=[/=#])(?<!//)[\w.~%+-]+(?=[/?&#]|$)", part, address := masker.text(address))


def masked_command(command: str, masker: Masker) -> str:
    before = ""

    def word(match: re.Match[str]) -> str:
        nonlocal before
        flag, given, before = before, match[0], match[0]
        if not given.startswith("-") and _takes_a_secret(flag, given):
            return masker.named("password", given.strip("\"'"))
        name, equals, value = given.partition("=")
        if equals and re.fullmatch(r"[\w-]+", name) and (names_a_secret(name) or may_name_a_secret(name)):
            return name + equals + masker.named("password", value.strip("\"'"))
        if attached := re.fullmatch(r"-p(?!\d{1,5}$)(.{3,})", given):
            return "-p" + masker.named("password", attached[1].strip("\"'"))
        if re.fullmatch(r"[\w+=]+", given) and looks_like_a_token(given) and re.search(r"\d.*[A-Za-z]|\d{4}", given):
            return masker.named("token", given)
        return masked_address(given, masker) if "://" in given else masker.text(given)

    return _WORD.sub(word, command)


def _takes_a_secret(flag: str, value: str) -> bool:
    if not flag.startswith("-") or "=" in flag:
        return False
    if names_a_secret(flag) or may_name_a_secret(flag) or flag.endswith("pass"):
        return True
    return bool(_OFTEN_A_PASSWORD.fullmatch(flag)) and not _A_PORT_OR_PATH.fullmatch(value)
