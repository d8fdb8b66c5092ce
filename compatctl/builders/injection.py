"""Puts the subject's install line into an app's entry."""

import html
import json
import re

_COMMENT = r"(?://[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/)"
_GAP = rf"(?:\s|{_COMMENT})*+"
_DIRECTIVE = rf"""(?:"[^"\n]*"|'[^'\n]*')(?:[ \t]*;|(?=[ \t]*{_COMMENT}?[ \t]*(?:\r?\n|\Z)))"""
_PROLOGUE = re.compile(rf"\ufeff?(?:#![^\n]*\n?)?(?:{_GAP}{_DIRECTIVE})*")
# Compilers read these only above the first statement.
_PRAGMA = re.compile(r"@jsx|@ts-nocheck|@flow|@refresh|^///\s*<")
_NEXT_COMMENT = re.compile(rf"\s*({_COMMENT})")

_HTML_GAP = r"(?:\s|<!--.*?-->|<\?.*?>)*+"
_ATTRIBUTES = r"""(?=[\s>/])(?:"[^"]*"|'[^']*'|[^>"'])*+>"""
_HTML_OPENING = re.compile(
    rf"\ufeff?(?:{_HTML_GAP}<!doctype[^>]*>)?(?:{_HTML_GAP}<html{_ATTRIBUTES})?(?:{_HTML_GAP}<head{_ATTRIBUTES})?",
    re.IGNORECASE | re.DOTALL,
)


def is_html(entry: str) -> bool:
    return entry.lower().endswith((".html", ".htm"))


def with_import(source: str, specifier: str) -> str:
    """As the first statement, below only what must stay on top: a BOM, a shebang, directives and pragmas."""
    prologue = _PROLOGUE.match(source)
    assert prologue
    position = scanned = prologue.end()
    while comment := _NEXT_COMMENT.match(source, scanned):
        scanned = comment.end()
        if _PRAGMA.search(comment[1]):
            position = scanned
    above = source[:position]
    line_break = "" if above in ("", "\ufeff") or above.endswith("\n") else "\n"
    return f"{above}{line_break}import {json.dumps(specifier)};\n{source[position:]}"


def with_script_tag(page: str, address: str, nonce: str = "") -> str:
    """First in <head>. Where that tag is left out, the browser opens a head for the script."""
    opening = _HTML_OPENING.match(page)
    assert opening
    attributes = f'src="{html.escape(address)}"' + f' nonce="{nonce}"' * bool(nonce)
    return f"{page[: opening.end()]}<script {attributes}></script>{page[opening.end() :]}"
