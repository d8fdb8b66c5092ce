import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.definitions.selectors import check_selector
from compatctl.definitions.subject import Subject
from compatctl.definitions.yaml_file import read_definition, read_document
from compatctl.errors import UsageError

SUBJECT = "name: lib\nentry: init.js\nconfig:\n  city: Zürich\n  note: |\n    one\n    two\n"


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "file.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "file.yaml"

    return save


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_and_line_endings_change_nothing(saved, encoding, ending):
    path = saved(("\ufeff" + SUBJECT.replace("\n", ending)).encode(encoding))
    assert read_definition(path, Subject).config == {"city": "Zürich", "note": "one\ntwo\n"}


def test_scalars_are_read_as_in_yaml_1_2(saved):
    text = "{on: off, no: yes, day: 2026-01-02, time: 12:30, zip: 010, a: TRUE, b: False, c: Null, d: '1', e: 1.5}"
    assert read_document(saved(text)).data == {
        "on": "off",
        "no": "yes",
        "day": "2026-01-02",
        "time": "12:30",
        "zip": "010",
        "a": True,
        "b": False,
        "c": None,
        "d": "1",
        "e": 1.5,
    }


def test_a_version_keeps_its_spelling(saved):
    subject = read_definition(saved(SUBJECT + "packages: {a: 1.10, b: 19}\nmodes: {on: {}}"), Subject)
    assert subject.packages == {"a": "1.10", "b": "19"}
    assert list(subject.modes) == ["on"]


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later(saved):
    sources = ", ".join(f"{{k{n}: {n}, shared: {n}}}" for n in range(10))
    merged = read_document(saved(f"a: {{k0: own, <<: [{sources}]}}")).data["a"]
    assert merged == {f"k{n}": n for n in range(10)} | {"k0": "own", "shared": 0}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name: a\nentry: b\nname: c", ":3: 'name' appears twice"),
        ("name: a\nconfig:\n\tb: 1", ":3: not valid YAML: .*a tab. Indent with spaces"),
        ("```yaml\nname: a\n```", ":1: not valid YAML: this is a Markdown fence"),
        ("name:\u00a0a\nentry: b", ":1: not valid YAML: there is a no-break space"),
        (SUBJECT + "  \u00a0\u00a0rate: 1", ":8: there is a no-break space"),
        ("name: a\nEntry: b", ":2: unknown key 'Entry'. Did you mean 'entry'"),
        (SUBJECT + "modes:\n  a: {promise: Transparent}", ":9: .*Did you mean 'transparent'"),
        (SUBJECT + "modes: {off: {}}", ":8: modes: 'off' is reserved"),
        (SUBJECT + "packages:\n  @scope/a: 1", ":9: not valid YAML .*quote"),
        (SUBJECT + "  id: !!str 5", ":8: YAML tags"),
        (SUBJECT + "---\nname: b", ":8: not valid YAML .*single document"),
        (SUBJECT.encode("cp1252"), ":4: not UTF-8"),
        ("- a", ":1: expected lines of"),
        ("", ":1: 'name' is missing"),
        ("name: é\r\nroot: #app\r\n", ":2: YAML reads #app as a comment"),
        ("screen:\n  été: main #list li", ":2: YAML reads #list as a comment"),
    ],
)
def test_a_mistake_is_named_with_its_line(saved, content, message):
    with pytest.raises(UsageError, match=f"file.yaml{message}"):
        read_definition(saved(content), Subject)


def test_a_comment_may_follow_a_selector(saved):
    text = "root: main # the page\nready: '#a' #loaded\nseeds: 1 #few"
    assert read_document(saved(text)).data == {"root": "main", "ready": "#a", "seeds": 1}


def doubling(first, line, levels):
    return f"a0: &a0 {first}\n" + "".join(
        f"a{n}: &a{n} {line % ', '.join([f'*a{n - 1}'] * 60)}\n" for n in range(1, levels + 1)
    )


BOMBS = {
    "aliases": doubling("[x]", "[%s]", 9),
    "merge keys": doubling("{k: v}", "{<<: [%s]}", 4),
    "empty merges": doubling("{}", "{<<: [%s]}", 4),
    "long text": doubling("x" * 100_000, "[%s]", 2),
    "alias of itself": "a: &a [*a]",
    "merge of itself": "a: &a {<<: *a}",
    "depth": "a: " + "[" * 400_000,
    "values": "a: [" + "1," * 400_000 + "]",
    "bytes": "# " + "x" * 1_000_000,
}


@pytest.mark.parametrize("kind", BOMBS)
def test_a_file_past_a_limit_is_refused(saved, kind):
    with pytest.raises(UsageError, match=r"file\.yaml.*limit of"):
        read_document(saved(BOMBS[kind]))


WORDS = st.text("ab:#-[ '\"\n1", max_size=6)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**15), 10**15) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(value=JSON)
def test_json_reads_as_itself(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "json.yaml"
    path.write_text(json.dumps({"value": value}))
    assert read_document(path).data == {"value": value}


@pytest.mark.parametrize(
    "selector",
    [
        "#a > b.c:first-child, [data-x='a:text' i]",
        "li:has(> input:checked):not(.a, .b)",
        "li:nth-child(2 of .row) ~ :is(a, b):focus-visible",
        r".md\:visible my-element:state(open)",
    ],
)
def test_modern_selectors_are_taken(selector):
    assert check_selector(selector) == selector


@pytest.mark.parametrize(
    "selector", ["", "a >", "#1", "[id=1]", "a,,b", "text=Save", "//div", "a >> b", "a:has-text('x')", "“#app”"]
)
def test_other_selectors_are_refused(selector):
    with pytest.raises(ValueError, match="not a CSS selector"):
        check_selector(selector)
