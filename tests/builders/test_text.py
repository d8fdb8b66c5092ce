"""The pure parts: editing entries, ordering versions, cleaning logs."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.builders.injection import with_import, with_script_tag
from compatctl.builders.logs import LogTail, scrub
from compatctl.builders.versions import semver_order

LINE = 'import "./s.js";\n'
TAG = '<script src="/s.js"></script>'
quick = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("", 'import "a";'),
        ("", "// a comment\nrun();"),
        ("", '"text".length;'),
        ("\ufeff", "run();"),
        ("#!/usr/bin/env node\n", "run();"),
        ('"use client";', "\nrun();"),
        ("/* licence */\n'use strict'\r\n// why\n'use client'", " // note\nrun();"),
        ("/** @jsxImportSource preact */", "\n// @ts-expect-error\nrun();"),
        ('/// <reference types="vite/client" />', "\nrun();"),
    ],
)
def test_the_import_goes_below_only_what_must_stay_on_top(above, below):
    line_break = "" if above in ("", "\ufeff") or above.endswith("\n") else "\n"
    assert with_import(above + below, "./s.js") == above + line_break + LINE + below


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('<!doctype html>\n<html lang="en">\n<head>', "<script src=app.js></script></head>"),
        ("\ufeff<!DOCTYPE HTML><!-- <head> --><HTML><HEAD data-a='>'>", "<TITLE>"),
        ("<!doctype html><html>", "<header>Hi</header>"),
        ("<!doctype html>", "<script>'<head>'</script>"),
        ("", "<p>Hi"),
    ],
)
def test_the_script_tag_goes_first_in_the_head(before, after):
    assert with_script_tag(before + after, "/s.js") == before + TAG + after


@quick
@given(st.lists(st.sampled_from(["\ufeff", "#!", '"', "'", ";", "\n", "//", "/*", "*/", "@jsx", "a", "<head", ">"])))
def test_an_edit_loses_nothing(parts):
    text = "".join(parts)
    assert with_script_tag(text, "/s.js").replace(TAG, "") == text
    above, below = with_import(text, "./s.js").split(LINE)
    assert text in (above + below, above.removesuffix("\n") + below)


ORDERED = ["0.9.0", "0.10.0", "1.0.0-2", "1.0.0-alpha", "1.0.0-alpha.2", "1.0.0-alpha.10", "1.0.0-rc.1", "1.0.0"]


@quick
@given(st.permutations(ORDERED))
def test_versions_sort_as_semver_says(versions):
    assert sorted(versions, key=semver_order) == ORDERED


@quick
@given(st.lists(st.integers(0, 30)))
def test_a_log_does_not_depend_on_where_its_chunks_end(cuts):
    data = "\x1b[31mfirst é\x1b[0m\r\n\nlast".encode()
    bounds = [0, *sorted(cuts), 100]
    lines = []
    LogTail(lines.append).follow(data[start:end] for start, end in pairwise(bounds))
    assert lines == ["first é", "last"]


@pytest.mark.parametrize(
    ("line", "cleaned"),
    [
        ("at file:///build/x/src/a.js:1:2", "at ./src/a.js:1:2"),
        ("at run (/usr/lib/node_modules/npm/cli.js:3)", "at run (<path>/cli.js:3)"),
        ("GET https://user:word@mirror.example:8443/ms - 404", "GET <host>/ms - 404"),
        ("getaddrinfo ENOTFOUND mirror.example", "getaddrinfo ENOTFOUND <host>"),
        ("POST /api/todos in src/lib/a.js and @scope/lib/x", "POST /api/todos in src/lib/a.js and @scope/lib/x"),
    ],
)
def test_a_stored_log_names_no_path_or_host_of_the_machine(line, cleaned):
    assert scrub(line, "/build/x") == cleaned
