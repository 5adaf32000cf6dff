"""The gate that every request passes: it checks Host and Origin, and decides who the visitor is."""

import hashlib
import secrets
from contextlib import suppress
from html import escape
from urllib.parse import quote, urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from nestnp.pages.access import ROLE_HEADER, guarded
from nestnp.pages.guard_students import Refusal, StudentRules
from nestnp.pages.sharing import KEY, Role, Sharing, is_loopback, load_keys

STUDENT_COOKIE_SECONDS = 180 * 24 * 3600  # the owner's ends with the browser's session
PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
SAFETY = {"X-Frame-Options": "SAMEORIGIN", "Referrer-Policy": "same-origin"}
PAGE = """<!doctype html><html lang="en">
<meta name="viewport" content="width=device-width"><title>nestnp</title>
<body style="font: 1.1rem/1.5 system-ui;
max-width: 34rem; margin: 20vh auto; padding: 1rem"><style>html {{ color-scheme: light dark }}</style>
<h1 style="font: 600 1.7rem serif">nestnp</h1><p>{}</p>{}"""


def guards() -> list[Middleware]:
    return [Middleware(Guard)]


class Guard:
    def __init__(self, app: ASGIApp, sharing: Sharing | None = None) -> None:
        self.app, self.sharing = app, sharing or Sharing.current()
        self.students = StudentRules(app, self.sharing.prefix)
        self.keys: dict[Role, str] = {}
        if self.sharing.locked:
            keys = load_keys()
            self.keys = {"owner": keys.owner}
            if self.sharing.students:
                self.keys["student"] = keys.student
        # Ports share their cookies, so each workspace names its own.
        self.cookie = f"nestnp_{hashlib.sha256(self.keys.get('owner', '').encode()).hexdigest()[:8]}"
        guarded.set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, send = HTTPConnection(scope), _with_safety_headers(send)
        try:
            self._check_host_and_origin(request)
            if self.keys and scope["type"] == "http" and KEY in request.query_params:
                return await self._admit(request)(scope, receive, send)
            if scope["path"] == f"{self.sharing.prefix}/_stcore/health":
                return await self.app(scope, receive, send)
            role, visitor = self._identify(request)
            if role == "owner":
                return await self.app(_as(role, scope), receive, send)
            return await self.students.serve(visitor, _as(role, scope), receive, send)
        except Refusal as refusal:
            if scope["type"] == "websocket":
                return await WebSocketClose(1008)(scope, receive, send)
            onward = f'<p><a href="{escape(refusal.onward)}">Go on</a></p>' if refusal.onward else ""
            page = PAGE.format(escape(refusal.message), onward)
            return await HTMLResponse(page, refusal.status, {"Cache-Control": "no-store"})(
                scope, receive, send
            )

    def _check_host_and_origin(self, request: HTTPConnection) -> None:
        host = request.headers.get("host", "").lower()
        if not self.sharing.knows(_host_name(host)):
            raise Refusal("The app does not answer to this name. Its owner can allow it with --url.", 400)
        origin = request.headers.get("origin")
        ours = (f"http://{host}", f"https://{host}", self.sharing.url or None)
        if origin is not None and origin.lower() not in ours:
            raise Refusal("This request came from another site.")

    def _identify(self, request: HTTPConnection) -> tuple[Role, str]:
        """The visitor's role, and what tells this browser from others."""
        if not self.keys:
            ends = (request.scope.get("client"), request.scope.get("server"))
            direct = not any(header in request.headers for header in PROXY_HEADERS)
            if direct and all(end and is_loopback(end[0]) for end in ends):
                return "owner", ""
            raise Refusal(
                "The app serves only the computer that it runs on. Its owner can use --share or --url."
            )
        key, _, visitor = request.cookies.get(self.cookie, "").partition(".")
        if role := self._role_of(key):
            return role, visitor
        raise Refusal(
            "You need a link to get in. Students: open the whole link that your teacher gave you. "
            "Owner: open the link that the app printed when it started."
        )

    def _role_of(self, key: str) -> Role | None:
        given = key.strip().encode(errors="replace")
        return next(
            (role for role, own in self.keys.items() if secrets.compare_digest(given, own.encode())), None
        )

    def _admit(self, request: HTTPConnection) -> Response:
        """Trade a link's key for a cookie, so that the address bar never shows or shares it."""
        if not (role := self._role_of(request.query_params[KEY])):
            raise Refusal("This link is incomplete, or no longer valid. Ask for the present one.")
        old_key, _, visitor = request.cookies.get(self.cookie, "").partition(".")
        if self._role_of(old_key) != role or not (visitor.isascii() and visitor.isalnum()):
            visitor = secrets.token_hex(16)
        query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != KEY])
        path = quote("/" + request.scope["path"].lstrip("/"))  # "//name" would be another site
        response = RedirectResponse(f"{path}?{query}".rstrip("?"), 303, {"Cache-Control": "no-store"})
        response.set_cookie(
            self.cookie,
            f"{self.keys[role]}.{visitor}",
            max_age=STUDENT_COOKIE_SECONDS if role == "student" else None,
            secure=self._over_https(request),
            httponly=True,
            samesite="lax",
        )
        return response

    def _over_https(self, request: HTTPConnection) -> bool:
        public = self.sharing.url == f"https://{request.headers['host'].lower()}"
        return (
            public
            or request.scope["scheme"] == "https"
            or request.headers.get("x-forwarded-proto") == "https"
        )


def _host_name(host: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(f"//{host}")
        if parts.netloc == host and "@" not in host and parts.port != 0:
            return (parts.hostname or "").rstrip(".")
    return ""


def _as(role: Role, scope: Scope) -> Scope:
    """Origin is dropped: to check it again, Streamlit may ask an outside service for our address."""
    headers = [pair for pair in scope["headers"] if pair[0] not in (ROLE_HEADER.encode(), b"origin")]
    return {**scope, "headers": [*headers, (ROLE_HEADER.encode(), role.encode())]}


def _with_safety_headers(send: Send) -> Send:
    async def safely(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(SAFETY)
        await send(message)

    return safely
