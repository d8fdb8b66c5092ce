"""Answers for a CDN's https addresses from local folders."""

import base64
import hashlib
import re
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import trustme
from aiohttp import web
from cryptography import x509
from cryptography.hazmat.primitives import serialization

from compatctl.backend.files import file_response, find_file
from compatctl.builders.materials import Mount


def cdn_response(mounts: Sequence[Mount], url: str) -> web.Response | None:
    """None for an address that no mount answers for."""
    for mount in mounts:
        if match := re.fullmatch(rf"{re.escape(mount.url.rstrip('/'))}(?:@[^/]+)?(?:/(.*))?", url):
            relative = Path(match[1] or mount.main or "")
            path = None
            if relative.is_relative_to(mount.inner):
                path = find_file(mount.folder, str(relative.relative_to(mount.inner)))
            response = file_response(path) if path else web.Response(status=404)
            response.headers["Access-Control-Allow-Origin"] = "*"
            response.headers["Timing-Allow-Origin"] = "*"
            response.headers["Cross-Origin-Resource-Policy"] = "cross-origin"
            return response
    return None


@dataclass(frozen=True)
class Certificate:
    context: ssl.SSLContext
    spki: str
    """The key's hash, by which Chromium is told to trust this certificate alone."""


def make_certificate(hosts: Sequence[str]) -> Certificate:
    issued = trustme.CA().issue_cert("localhost", *hosts)
    issued.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    key = x509.load_pem_x509_certificate(issued.cert_chain_pems[0].bytes()).public_key()
    public = key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    return Certificate(context, base64.b64encode(hashlib.sha256(public).digest()).decode())
