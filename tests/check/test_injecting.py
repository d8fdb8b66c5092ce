"""The subject's script in a page that has a policy."""

import pytest

from compatctl.backend.site.injecting import NONCE, inject
from compatctl.backend.site.messages import Reply

SCRIPT = "http://app.localhost/s.js"


def as_served(policy):
    page = Reply(200, [("Content-Security-Policy", policy)], b"<!doctype html>")
    inject(page, SCRIPT)
    return page.header("content-security-policy")


def test_a_policy_admits_the_subject_and_is_otherwise_unchanged():
    assert as_served("img-src 'none'") == "img-src 'none'"
    assert (
        as_served("script-src 'nonce-own'; img-src 'none'") == f"script-src 'nonce-own' 'nonce-{NONCE}'; img-src 'none'"
    )
    # A nonce would turn that off.
    assert as_served("script-src 'unsafe-inline'") == f"script-src 'unsafe-inline' {SCRIPT}"


@pytest.mark.parametrize(
    "meta",
    [
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'">""",
        """<META content='default-src &#39;none&#39;' HTTP-EQUIV=content-security-policy />""",
    ],
)
def test_the_subject_comes_after_a_meta_policy_and_before_the_pages_scripts(meta):
    page = Reply(200, [], f"<html><head><title>A</title><!-- <script> -->{meta}<script src=own.js></script>".encode())
    inject(page, SCRIPT)
    text = page.body.decode()
    assert text.index(f"default-src {SCRIPT}") < text.index(f'<script src="{SCRIPT}"') < text.index("own.js")
