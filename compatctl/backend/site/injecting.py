"""Puts the subject into a page as it is served. The page's own policy stays as strict for everything else."""

from compatctl.backend.site.messages import Reply
from compatctl.builders.injection import admitting, with_script_tag

NONCE = "Y29tcGF0Y3RsLXN1YmplY3Q"
_POLICIES = ("content-security-policy", "content-security-policy-report-only")
_BOM = b"\xef\xbb\xbf"


def inject(page: Reply, address: str) -> None:
    def admitted(policies: str) -> str:
        return ",".join(admitting(each, address, NONCE) for each in policies.split(","))

    bom = _BOM if page.body.startswith(_BOM) else b""
    page.body = bom + with_script_tag(page.body.removeprefix(bom).decode("latin-1"), address, NONCE).encode("latin-1")
    page.headers = [(name, admitted(value) if name.lower() in _POLICIES else value) for name, value in page.headers]
