"""What the terminal shows once the server is listening."""

import os
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

from nestnp.pages.sharing import Sharing, is_loopback, link, load_keys


@asynccontextmanager
async def welcome(app: object) -> AsyncIterator[None]:
    sharing = Sharing.current()
    print(greeting(sharing), flush=True)
    if os.environ.get("NESTNP_BROWSER"):
        Thread(target=webbrowser.open, args=[_own_link(sharing)], daemon=True).start()
    yield


def greeting(sharing: Sharing) -> str:
    if not sharing.locked:
        return f"nestnp is running, for this computer only: {_own_link(sharing)}"
    keys, bases = load_keys(), sharing.public_bases()
    own = dict.fromkeys([sharing.local_base(), *bases])
    lines = ["nestnp is running.", "", "Owner. This link opens the whole workspace, so keep it to yourself:"]
    lines += [f"  {link(base, keys.owner)}" for base in own]
    if sharing.students:
        lines += ["", "Students. They can parse, learn and do exercises:"]
        lines += [f"  {link(base, keys.student)}" for base in bases]
    if not is_loopback(sharing.address) and not bases[0].startswith("https:"):
        lines += ["", "The connection is not encrypted. See docs/classroom.md for HTTPS."]
    return "\n".join(lines)


def _own_link(sharing: Sharing) -> str:
    return link(sharing.local_base(), load_keys().owner) if sharing.locked else sharing.local_base()
