"""What keeps Firefox on the harness's servers, and tells its own messages from the page's."""

import re
import socket

_OWN_LINE = re.compile(
    r"Cross-Origin Request Blocked: |Content-Security-Policy: |downloadable font: |XML Parsing Error: "
    r"|\w+ can.t establish a connection to the server at |The connection to \S+ was interrupted while "
    r"|(Loading module|Loading Worker|The resource) from \S+ was blocked "
)


def is_own_line(name: str, message: str) -> bool:
    """Firefox reports failed requests and unreadable answers as if the page had thrown; Chromium does not."""
    return bool(_OWN_LINE.match(f"{name}: {message}" if name else message))


def closed_port() -> socket.socket:
    """Bound, so that nobody else gets it, and never listening."""
    reserved = socket.socket()
    reserved.bind(("127.0.0.1", 0))
    return reserved


def firefox_preferences(dead_port: int) -> dict[str, str | int | bool]:
    """Each tab has its own proxy. The browser's is dead, so Firefox's own requests go nowhere and blame nobody."""
    return {
        "network.proxy.type": 1,
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": dead_port,
        "network.proxy.socks5_remote_dns": True,
        "network.proxy.allow_hijacking_localhost": True,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.dns.disablePrefetch": True,
        "network.http.http3.enable": False,
        "network.http.speculative-parallel-limit": 0,
        "network.trr.mode": 5,
        "intl.locale.requested": "en-US",
        "media.peerconnection.ice.proxy_only": True,
    }
