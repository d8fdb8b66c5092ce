"""The Jinja environment. Every value that a template writes is made visible, and escaped in markup."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from compatctl.report.blocks import Code, Mark, Text, plain, spans
from compatctl.report.escaping import markdown, markdown_fence, visible

SYMBOLS = {"pass": "✓", "known": "≈", "fail": "✕", "inconclusive": "?", "not-measured": "∅"}


def _html(text: Text) -> Markup:
    parts = []
    for span in spans(text):
        if isinstance(span, Code):
            parts.append(Markup("<code>{}</code>").format(visible(span.text)))
        elif isinstance(span, Mark):
            mark = Markup('<span class="mark {}"><span aria-hidden="true">{}</span> {}</span>')
            parts.append(mark.format(span.state, SYMBOLS[span.state], span.text))
        else:
            parts.append(escape(visible(span)))
    return Markup().join(parts)


def _figure_and_detail(text: Text) -> tuple[str, str]:
    """Splits a headline figure from what qualifies it, which a page sets smaller."""
    whole = plain(text)
    parting = re.search(r"[,;:] | (?=\()|\Z", whole)
    assert parting
    figure = whole[: parting.start()]
    is_prose = figure.count(" ") > 1 and not re.search(r"\d", figure)
    return ("", whole) if is_prose else (figure, whole[parting.end() :])


def _finalize(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("compatctl.report"),
        autoescape=lambda name: not (name or "").endswith(".md.j2"),
        undefined=StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(md=markdown, fence=markdown_fence, html=_html, figure_and_detail=_figure_and_detail)
    environment.globals.update(Mark=Mark, SYMBOLS=SYMBOLS)
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(values).rstrip("\n") + "\n"


def asset(name: str) -> str:
    """A file beside the templates, as it is."""
    environment = _environment()
    assert environment.loader is not None
    return environment.loader.get_source(environment, name)[0]
