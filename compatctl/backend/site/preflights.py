"""Answers a CORS preflight that the recording lacks, when there is no server to ask."""

from aiohttp import web

from compatctl.backend.site.messages import PREFLIGHT, Reply, open_to, origin_of
from compatctl.backend.site.player import Player


def answer_preflight(request: web.Request, player: Player) -> tuple[Reply, str | None]:
    """Also gives what had to be assumed, if the recording does not tell whether the server allows a header."""
    origin = origin_of(request)
    if recorded := player.preflights(origin):
        nearest = max(recorded, key=lambda each: each.address.partition("?")[0] == origin + request.rel_url.raw_path)
        reply = Reply(nearest.status or 204, list(nearest.headers))
        if PREFLIGHT[1] in reply.header("vary").lower():  # Such a server allows what it is asked for.
            return Reply(204, open_to(request)), None
        if any(name.lower() == "access-control-allow-methods" for name, _ in reply.headers) and (
            nearest.address.partition("?")[0] != origin + request.rel_url.raw_path
        ):
            reply.headers.append(("Access-Control-Allow-Methods", request.headers[PREFLIGHT[0]]))
        reply.headers.append(("Access-Control-Allow-Headers", ",".join(player.headers_sent_to(origin))))
        return reply, None
    wanted = {name.strip() for name in request.headers.get(PREFLIGHT[1], "").lower().split(",")}
    unknown = sorted(wanted - player.headers_sent_to(origin) - {""})
    doubt = f"the recording does not tell whether {origin} allows the header {unknown[0]}" if unknown else None
    return Reply(204, open_to(request)), doubt
