"""What a student's browser may ask of the server. All that is not listed here is refused."""

import re
from collections import OrderedDict
from collections.abc import Iterator

from google.protobuf.message import DecodeError
from google.protobuf.message import Message as Proto
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from nestnp.core.limits import MIB
from nestnp.pages.access import STUDENT_PAGES

MAX_UPLOAD_BYTES = 5 * MIB
MOST_GRANTS = 100_000
# The pages, and Streamlit's own code. Its browser side looks for the server below a page's path, too.
OPEN = re.compile(
    rf"(/({'|'.join(STUDENT_PAGES)}))?"
    r"(/|/_stcore/(stream|health|host-config)|/static/.+|/favicon\.\w+|/manifest\.json)?"
)
FILES = ("/media/", "/_stcore/upload_file/")
ADDRESS_FIELDS = ("url", "upload_url", "image", "icon_image", "favicon")  # none holds text that users type
FOR_ALL_SESSIONS = ("clear_cache", "set_run_on_save", "load_git_info")


class Refusal(Exception):
    def __init__(self, message: str, status: int = 403, onward: str = "") -> None:
        self.message, self.status, self.onward = message, status, onward


class StudentRules:
    """Streamlit gives a file to anyone with its address. Here, that must have been sent to this browser."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self.app, self.prefix = app, prefix
        self.granted: OrderedDict[tuple[str, str], None] = OrderedDict()

    async def serve(self, visitor: str, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].removeprefix(self.prefix)
        if path.startswith(FILES):
            if (visitor, path) not in self.granted:
                raise Refusal("This file is not yours, or its address is out of date.")
            size = Headers(scope=scope).get("content-length", "")
            if scope.get("method") == "PUT" and not (size.isdecimal() and int(size) <= MAX_UPLOAD_BYTES):
                raise Refusal(f"Students can upload files of up to {MAX_UPLOAD_BYTES // MIB} MiB.", 413)
        elif not OPEN.fullmatch(path):
            raise Refusal(
                "Students can use the Parse and Learn pages. If you are the owner, open your own link again.",
                onward=f"{self.prefix}/learn",
            )
        if scope["type"] == "websocket":
            receive, send = _only_own_session(receive), self._granting(visitor, send)
        await self.app(scope, receive, send)

    def _granting(self, visitor: str, send: Send) -> Send:
        async def granting(message: Message) -> None:
            data = message.get("bytes") or b""
            if any(start.encode() in data for start in FILES):
                for address in _addresses(ForwardMsg.FromString(data)):
                    self.granted[visitor, address] = None
                    self.granted.move_to_end((visitor, address))
                while len(self.granted) > MOST_GRANTS:
                    self.granted.popitem(last=False)
            await send(message)

        return granting


def _addresses(message: Proto) -> Iterator[str]:
    for field, value in message.ListFields():
        if isinstance(value, str):
            if field.name in ADDRESS_FIELDS and value.startswith(FILES):
                yield value
        elif field.message_type:
            for part in [value] if isinstance(value, Proto) else value:
                yield from _addresses(part) if isinstance(part, Proto) else ()


def _only_own_session(receive: Receive) -> Receive:
    """Drop what Streamlit's developer menu sends: it would, for one, unload everybody's models."""

    async def filtered() -> Message:
        while True:
            message = await receive()
            try:
                kind = BackMsg.FromString(message.get("bytes") or b"").WhichOneof("type")
            except DecodeError:
                kind = None  # Streamlit closes the connection
            if kind not in FOR_ALL_SESSIONS:
                return message

    return filtered
