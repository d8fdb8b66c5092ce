"""Code that may show a difference in a plain page. None of it is printed until it has been seen to."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from compatctl.definitions.scenario import Scenario
from compatctl.programs.writer import ADDRESS
from compatctl.records.calls import SETTLE, START, STOP
from compatctl.records.summary import Difference
from compatctl.values import clip

BEFORE, AFTER = "// Before the library's script:", "// After it:"
BY_HAND = "// `user` stands for real input: do it by hand."
AS_LOCALHOST = "// Open the page as localhost, so that 127.0.0.1 is another origin."
OF_A_HISTORY = (
    "// In a page without the library: `library.start()` loads its script, and `library.settle()` waits 1.5 s.\n"
    "// `library.stop()` and a later `library.start()` call the entry's own."
)
_POLICY = re.compile(r"^// Serve the page with Content-Security-Policy: (.+)$", re.MULTILINE)
_ANY_OF = re.compile(r"/\* any of \*/ \[(.*?)\]", re.DOTALL)
_DECLARATION = re.compile(
    r"^(?:export )?((?:const|let|(?:async )?function) (?:\[([\w, ]+)\]|(\w+)).*?)(?=\n+(?![\s)\]}])|\s*\Z)", re.M | re.S
)
_METHOD = re.compile(r"""^(async )?(?!async\b|function\b)("[^"]*"|\w+)\((?=[^()]*\) \{)""")
_BARE_ENDPOINT = re.compile(r'\blab\("([\w-]+)"\)')
_PLAIN_HELPERS = Path(__file__).with_name("plain_helpers.js")
_MODULE = """import { Describer } from "/__compat/describe.js";
import { sleep } from "/__compat/driver.js";
async function example({ user, library, collectGarbage: gc }) {
  const [logged, describer] = [[], new Describer()];
  const told = (value) => (value instanceof Event ? `${value.type} event` : describer.text(value));
  globalThis.__compatLog = (...values) => void logged.push(values.map(told).join(" "));
  try {
    await (async () => {
CODE
    })();
  } catch (error) {
    logged.push(`throws ${describer.text(error)}`);
  }
  await sleep(300);
  return { logged: logged.join(", ") };
}
export default { example: Object.assign(example, { seconds: 12 }) };"""


@dataclass(frozen=True)
class Example:
    code: str

    @property
    def policy(self) -> str | None:
        return found[1] if (found := _POLICY.search(self.code)) else None

    @property
    def starts_the_library(self) -> bool:
        return START in self.code

    @property
    def first_script(self) -> str:
        before = self.code.rpartition(AFTER)[0].replace("console.log", "__compatLog")
        return f"globalThis.__compatLog = () => {{}}; {{\n{before}\n}}"

    @property
    def module(self) -> str:
        """With one check, whose value is what the code logs."""
        return _MODULE.replace("CODE", self.code.rpartition(AFTER)[2].replace("console.log", "__compatLog"))

    def beside(self, statements: Sequence[str]) -> "Example":
        """With those statements just before the library is given time for its work."""
        before, settle, after = self.code.rpartition(SETTLE)
        added = "".join(f"{_for_any_server(each)}\n" for each in statements)
        return Example(before + added + settle + after)

    def printed(self, shown: Difference) -> str:
        """With what it was seen to do."""
        doing = "the server gets" if shown.facet == "request" else "the console shows"
        if shown.change in ("headers", "referrer") and shown.key:
            doing += f", as the header {shown.key}"
        values = (each if shown.facet == "request" else _unquoted(each) for each in (shown.control, shown.subject))
        usual, found = (clip(" ".join(each.split()), 160) for each in values)
        notes = [BY_HAND] if "user." in self.code else []
        notes += [AS_LOCALHOST] if "127.0.0.1" in self.code else []
        notes += OF_A_HISTORY.splitlines()[: self.starts_the_library + (STOP in self.code)]
        return "\n".join([*notes, self.code, f"// Without the library {doing}: {usual}", f"// With it: {found}"])


def _for_any_server(code: str) -> str:
    return re.sub(r"/lab/\w+/labid", "/data", code)


def _unquoted(value: str) -> str:
    """What was logged is stored as JSON text, which may have been cut."""
    return re.sub(r'\\+"', '"', re.sub(r'^"|(?<!\\)"$', "", value)) or "nothing"


def examples_of(
    found: Difference, scenario: Scenario, files: Mapping[str, str], sources: Mapping[str, Sequence[str]]
) -> Iterator[Example]:
    """The shortest first. `sources` has each check's module, its function's text, and that of what it is given."""
    name = found.name.removeprefix("check:")
    written = "\n".join(code.strip() for pattern, code in scenario.check_code.items() if fnmatchcase(name, pattern))
    codes = []
    if found.code:
        plain = (found.code.replace(ADDRESS, address) for address in ('"/data"', """'data:application/json,{"a":1}'"""))
        codes = list(map(_for_any_server, plain))
    elif found.facet == "check" and written:
        codes = [_ANY_OF.sub(lambda items: _named_in(found, items[1]), written), _ANY_OF.sub(r"[\1]", written)]
    elif found.facet == "check" and found.locator in sources:
        codes = [_of_check(files, *sources[found.locator])]
    return (Example(each) for each in dict.fromkeys(codes) if "/lab/" not in each and "__compat" not in each)


def _named_in(found: Difference, items: str) -> str:
    """Of a list's items, those that the difference speaks of."""
    usual, now = (set(re.findall(r'\w+(?:": [^,}]+)?', each)) for each in (found.control, found.subject))
    words = {each.partition('"')[0] for each in now - usual}
    every = re.findall(r'"[^"]+"', items)
    return f"[{', '.join([each for each in every if each.strip(chr(34)).rpartition('.')[2] in words] or every)}]"


def _of_check(files: Mapping[str, str], module: str, function: str, entry: str = "") -> str:
    """The check, with only the declarations that it needs."""
    function = _METHOD.sub(r"\1function (", _dedented(function))
    given = _METHOD.sub(r"\1function (", _dedented(entry)) or ("{ user }" if "user" in function else "")
    code = _BARE_ENDPOINT.sub(r'"/\1"', f"const check = {function};\nconsole.log(await check({given}));")
    declared: dict[str, str] = {}
    for text in (*files.values(), files.get(module, ""), _PLAIN_HELPERS.read_text("utf-8")):
        for found in _DECLARATION.finditer(text):
            declared |= dict.fromkeys((found[3] or found[2]).split(", "), _BARE_ENDPOINT.sub(r'"/\1"', found[1]))
    needed: dict[str, None] = {}

    def need(text: str, seen: frozenset[str]) -> None:
        bare = re.sub(r'"[^"\n]*"|//.*|/\*.*?\*/', "", text)
        for word in dict.fromkeys(re.findall(r"(?:(?<![.\w])|(?<=\.\.\.))(\w+)\b(?!:)", bare)):
            if word in declared and word not in seen and declared[word] not in needed:
                need(declared[word], seen | {word})
                needed[declared[word]] = None

    need(code, frozenset(["check"]))
    return re.sub(r"/\*\* @.*?\*/ ?", "", "\n".join([*needed, code]))


def _dedented(function: str) -> str:
    first, newline, rest = function.partition("\n")
    return first + newline + textwrap.dedent(rest)
