"""Answers for a CDN's https addresses from local folders."""

import base64
import hashlib
import re
import ssl
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import web
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from compatctl.backend.files import file_response, find_file


@dataclass(frozen=True)
class Mount:
    url: str
    """A package's address. Any @version may follow it."""
    folder: Path
    main: str | None = None
    inner: str = ""
    """The part of the package that `folder` stands for."""

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""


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
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "compatctl")])
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=30))
        .add_extension(x509.SubjectAlternativeName(map(x509.DNSName, ["localhost", *hosts])), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.NamedTemporaryFile() as file:
        file.write(private + certificate.public_bytes(pem))
        file.flush()
        context.load_cert_chain(file.name)
    public = key.public_key().public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    return Certificate(context, base64.b64encode(hashlib.sha256(public).digest()).decode())
