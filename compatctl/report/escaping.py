"""Keeps text from pages, subjects and users as text: in every format, in Markdown and in a shell."""

import re
import shlex

from compatctl.report.blocks import Code, Mark, Text, spans

# Controls, surrogates, what XML forbids, and characters that hide or reorder their neighbours.
_UNSEEN = re.compile(
    r"[\x00-\x1f\x7f-\xa0\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|~$&#]|(?<![^\W_])_|_(?![^\W_])|:(?=//|[\w+-]+:)|(?<=www)\.|!$")
_MARKDOWN_LINE_START = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))")


def visible(text: str) -> str:
    """One line, with each unseen character spelled as its escape."""
    return _UNSEEN.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def ascii_only(text: str) -> str:
    return visible(text).encode("ascii", "backslashreplace").decode()


def _backticks_around(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def markdown_fence(lines: list[str]) -> str:
    return _backticks_around("\n".join(lines), 3)


def _markdown_code(text: str, in_table: bool) -> str:
    if not text.strip():
        return f'`"{text}"`'
    ticks = _backticks_around(text, 1)
    pad = " " if text[0] in "` " or text[-1] in "` " else ""
    return ticks + pad + (text.replace("|", r"\|") if in_table else text) + pad + ticks


def markdown(text: Text, in_table: bool = False) -> str:
    parts = []
    for span in spans(text):
        if isinstance(span, Code):
            parts.append(_markdown_code(visible(span.text), in_table))
        elif isinstance(span, Mark):
            parts.append(span.text if span.state in ("pass", "known") else f"**{span.text}**")
        else:
            parts.append(_MARKDOWN_SYNTAX.sub(r"\\\g<0>", visible(span)))
    line = "".join(parts).strip()
    return line if in_table else _MARKDOWN_LINE_START.sub(r"\1\\\2", line)


def shell_word(word: str, ascii_safe: bool = False) -> str:
    """Quoted for a shell, on one printable line. Unseen characters take the $'...' form of bash and zsh."""
    if visible(word) == word and (word.isascii() or not ascii_safe):
        return shlex.quote(word)
    try:
        raw = word.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raw = word.encode("utf-8", "surrogatepass")
    kept = range(0x20, 0x7F)
    return "$'" + "".join(chr(byte) if byte in kept and byte not in b"'\\" else f"\\x{byte:02x}" for byte in raw) + "'"
