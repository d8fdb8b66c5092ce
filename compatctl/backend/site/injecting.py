"""Puts the subject into a page as it is served. The page's own policy stays as strict for everything else."""

import re

from compatctl.backend.site.messages import Reply
from compatctl.builders.injection import with_script_tag

NONCE = "Y29tcGF0Y3RsLXN1YmplY3Q"
_POLICIES = ("content-security-policy", "content-security-policy-report-only")
_FOR_SCRIPT_TAGS = ("script-src-elem", "script-src", "default-src")
_NAMES_SCRIPTS = re.compile(r"'(nonce-|sha\d+-|strict-dynamic)", re.IGNORECASE)


def inject(page: Reply, address: str) -> None:
    """A policy in a <meta> comes after the tag, and so does not hold for it."""
    bom = b"\xef\xbb\xbf" * page.body.startswith(b"\xef\xbb\xbf")
    page.body = bom + with_script_tag(page.body.removeprefix(bom).decode("latin-1"), address, NONCE).encode("latin-1")
    page.headers = [
        (name, ",".join(admitting(each, address) for each in value.split(",")) if name.lower() in _POLICIES else value)
        for name, value in page.headers
    ]


def admitting(policy: str, address: str) -> str:
    directives = [each.split() for each in policy.split(";") if each.strip()]
    governing = next((each for name in _FOR_SCRIPT_TAGS for each in directives if each[0].lower() == name), None)
    if governing is None:
        return policy
    # A nonce would turn off 'unsafe-inline', unless the policy already names scripts one by one.
    source = f"'nonce-{NONCE}'" if _NAMES_SCRIPTS.search(" ".join(governing)) else address
    governing[1:] = [*(each for each in governing[1:] if each.lower() != "'none'"), source]
    return "; ".join(" ".join(each) for each in directives)
