import os
import re
import subprocess
from xml.etree import ElementTree

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from compatctl.report.blocks import Bullets, Code, Heading, Headline, Paragraph, Table
from compatctl.report.escaping import shell_word, visible
from compatctl.report.files import render_all
from compatctl.report.markdown import document
from tests.report.awkward import SHOWN, TEXT, check_with, run_with

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FILES, OF_A_CHECK = render_all(*run_with(TEXT)), render_all(*check_with(TEXT))
awkward_text = st.text("a1 \\`*_[]()<>|~#&;!-+=.:/\n\ud800", min_size=1).filter(str.strip)


def shape(markdown):
    """What a renderer makes of it, but for the words."""
    tokens = GITHUB.parse(markdown)
    return [each.type for token in tokens for each in (token, *(token.children or ())) if "text" not in each.type]


def words(markdown):
    inline = [token for token in GITHUB.parse(markdown) if token.type == "inline"]
    return ["".join(child.content for child in token.children) for token in inline]


def test_no_file_holds_a_control_character_or_a_surrogate():
    for name, text in (*FILES.items(), *OF_A_CHECK.items()):
        assert not re.search("[\x00-\x09\x0b-\x1f\ud800-\udfff\u202e\uffff]", text), name


def test_markdown_has_the_same_shape_as_with_plain_words():
    plain = render_all(*run_with("plain"))
    for name in ("RESULTS.md", "job-summary.md"):
        assert shape(FILES[name]) == shape(plain[name])
        assert words(FILES[name]).count(SHOWN) >= 3


def test_what_a_real_app_shows_stays_text():
    plain = render_all(*check_with("plain"))
    for name in ("RESULTS.md", "job-summary.md"):
        assert shape(OF_A_CHECK[name]) == shape(plain[name])
        assert words(OF_A_CHECK[name]).count(SHOWN) >= 3
    assert f"Write held back: {SHOWN}\n" in ElementTree.fromstring(OF_A_CHECK["junit.xml"]).findtext("*/system-out")


def test_xml_parses_and_gives_the_text_back():
    assert ElementTree.fromstring(FILES["junit.xml"]).find(".//failure").get("message") == SHOWN
    assert f"control: {SHOWN}" in ElementTree.fromstring(FILES["junit.xml"]).findall(".//failure")[1].text
    pictures = [ElementTree.fromstring(text) for name, text in FILES.items() if name.endswith(".svg")]
    assert len(pictures) == 2
    for picture in pictures:
        assert SHOWN in picture.find("{*}title").text and picture.find(".//{*}b") is None


@settings(derandomize=True, max_examples=200, deadline=None)
@given(awkward_text)
@example("1. a")
@example("---")
@example("a\\")
@example("`\\|")
def test_any_text_survives_markdown_in_any_place(text):
    def written(value):
        table = Table([value, "x"], [[Code(value), value]])
        blocks = [Paragraph(value), Paragraph(Code(value)), Heading(value), Bullets([value]), table]
        return document(Headline(value, None, "", [value], (), ()), blocks=blocks)

    assert shape(written(text)) == shape(written("plain"))
    assert {each.strip() for each in words(written(text))} == {visible(text).strip(), "x"}


def test_a_shell_reads_quoted_words_back():
    wanted = ["", "a b", "it's", "$HOME `x` *", "two\nlines\\", "é", "\udcffa", "\x1b[2J'"]
    for ascii_safe in (False, True):
        line = " ".join(shell_word(word, ascii_safe) for word in wanted)
        assert line.isprintable() and line.isascii() == ascii_safe
        printed = subprocess.run(["bash", "-c", f"printf '%s\\0' {line}"], capture_output=True, check=True).stdout
        assert printed.split(b"\0")[:-1] == [os.fsencode(word) for word in wanted]
