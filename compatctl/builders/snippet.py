"""Makes an entry of the HTML that a vendor asks its users to paste."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from compatctl.builders.esbuild import SCRIPTS
from compatctl.definitions.yaml_file import read_text
from compatctl.errors import UsageError

_SCRIPT = re.compile(
    r"<!--.*?-->|(?P<tag><script\b(?:\"[^\"]*\"|'[^']*'|[^>\"'])*>)(?P<text>.*?)</script\s*>", re.I | re.S
)


class _Attributes(HTMLParser):
    def __init__(self, tag: str) -> None:
        super().__init__()
        self.found: dict[str, str] = {}
        self.feed(tag)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found = {name: value or "" for name, value in attrs}


def pack_snippet(snippet: Path, into: Path) -> str:
    """Returns the entry's name inside `into`."""
    html, scripts = read_text(snippet), []
    for script in (each for each in _SCRIPT.finditer(html) if each["tag"]):
        attributes = _Attributes(script["tag"]).found
        source = attributes.pop("src", None)
        scripts.append({"attributes": attributes, "text": _file_text(snippet, source) if source else script["text"]})
    if not scripts:
        raise UsageError(f"{snippet} has no <script>. Paste the vendor's whole snippet into it.")
    call = f"paste({json.dumps(_SCRIPT.sub('', html).strip())}, {json.dumps(scripts)});\n"
    into.mkdir(parents=True, exist_ok=True)
    (into / "snippet.js").write_text((SCRIPTS / "paste.js").read_text("utf-8") + call, "utf-8")
    return "snippet.js"


def _file_text(snippet: Path, source: str) -> str:
    address = urlsplit(source)
    file = snippet.parent / unquote(address.path).lstrip("/")
    if address.netloc or not file.is_file():
        why = "a trial reaches no other host" if address.netloc else f"there is no {file}"
        raise UsageError(f"{snippet} loads {source}, but {why}. Save that script beside it, and name the file in src.")
    return file.read_text("utf-8-sig", errors="replace")
