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
_HEAD_TAG = re.compile(rf"<!--.*?-->|<(?P<name>meta|script|body){_ATTRIBUTES}", re.IGNORECASE | re.DOTALL)
_WAITS = re.compile(r"""\sdefer\b|\stype\s*=\s*["']?(module|importmap|application/(ld\+)?json)""", re.IGNORECASE)
_IS_POLICY = re.compile(r"""http-equiv\s*=\s*["']?content-security-policy""", re.IGNORECASE)
_CONTENT = re.compile(r"""(\scontent\s*=\s*)("[^"]*"|'[^']*')""", re.IGNORECASE)
_FOR_SCRIPT_TAGS = ("script-src-elem", "script-src", "default-src")
_NAMES_SCRIPTS = re.compile(r"'(nonce-|sha\d+-|strict-dynamic)", re.IGNORECASE)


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


def runs_no_script_while_parsed(page: str) -> bool:
    """Whether a deferred script would still come before all of the page's own."""
    tags = (tag[0] for tag in _HEAD_TAG.finditer(page) if (tag["name"] or "").lower() == "script")
    return all(_WAITS.search(tag) and not re.search(r"\sasync\b", tag, re.IGNORECASE) for tag in tags)


def with_script_tag(page: str, address: str, nonce: str = "", *, is_deferred: bool = False) -> str:
    """First in <head>, but under the page's own policy. Where <head> is left out, the browser opens one."""
    opening = _HTML_OPENING.match(page)
    assert opening
    position = opening.end()
    for tag in _HEAD_TAG.finditer(page, position):
        if tag["name"] and tag["name"].lower() != "meta":
            break
        if _IS_POLICY.search(tag[0]) and tag["name"]:
            position = tag.end()
    # A path is no source of a policy, and `'self'` would admit more than one script.
    source = address if "://" in address else "'self'"

    def admitted(content: re.Match[str]) -> str:
        policy = admitting(html.unescape(content[2][1:-1]), source, nonce)
        return f'{content[1]}"{html.escape(policy, quote=False)}"'

    head = _HEAD_TAG.sub(
        lambda tag: _CONTENT.sub(admitted, tag[0]) if _IS_POLICY.search(tag[0]) else tag[0], page[:position]
    )
    attributes = f'src="{html.escape(address)}"' + (f' nonce="{nonce}"' if nonce else "")
    attributes += " defer" if is_deferred else ""
    return f"{head}<script {attributes}></script>{page[position:]}"


def admitting(policy: str, source: str, nonce: str) -> str:
    """The policy, as strict as it was for everything but one script."""
    directives = [each.split() for each in policy.split(";") if each.strip()]
    governing = next((each for name in _FOR_SCRIPT_TAGS for each in directives if each[0].lower() == name), None)
    if governing is None:
        return policy
    # A nonce would turn off 'unsafe-inline', unless the policy already names scripts one by one.
    added = f"'nonce-{nonce}'" if nonce and _NAMES_SCRIPTS.search(" ".join(governing)) else source
    governing[1:] = [*(each for each in governing[1:] if each.lower() != "'none'"), added]
    return "; ".join(" ".join(each) for each in directives)
