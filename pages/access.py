"""Who is looking: the owner of the workspace, or a student."""

from threading import Event
from urllib.parse import urlsplit

import streamlit as st

from nestnp.pages.sharing import Sharing, is_loopback, link, load_keys

ROLE_HEADER = "x-nestnp-role"  # set by the guard, never by a browser
STUDENT_PAGES = ("parse", "learn")

guarded = Event()  # set once this process serves requests, as opposed to running pages in a test


def is_owner() -> bool:
    """In a server, only the guard's word makes an owner."""
    if not guarded.is_set():
        return True
    # `st.user` has the header too, and keeps it while the connection is down.
    return (st.context.headers.get(ROLE_HEADER) or st.user.get("role")) == "owner"


def may_open(page: str) -> bool:
    return page in STUDENT_PAGES or is_owner()


def student_link(page: str, **params: str) -> str | None:
    """The address at which students open a page, or None if the app is not shared."""
    sharing = Sharing.current()
    if not sharing.students:
        return None
    base, here = sharing.public_bases()[0], urlsplit(st.context.url or "")
    if not sharing.url and here.hostname and not is_loopback(here.hostname):  # this one is known to work
        base = f"{here.scheme}://{here.netloc}{sharing.prefix}"
    return link(base, load_keys().student, "" if page == "parse" else page, **params)
