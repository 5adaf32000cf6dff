"""Whom the app serves, at which addresses, and the keys in their links."""

import os
import secrets
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Literal, NamedTuple
from urllib.parse import urlencode, urlsplit

import psutil
from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from nestnp.core.atomic import atomic
from nestnp.core.errors import InputError, NestnpError
from nestnp.core.home import home

KEYS = "links.json"
KEY = "key"  # its name in a link
EVERYWHERE = ("", "0.0.0.0", "::")

Role = Literal["owner", "student"]


class Keys(BaseModel, frozen=True):
    format: Literal[1] = 1
    owner: str = Field(pattern=r"^[0-9a-f]{32}$")
    student: str = Field(pattern=r"^[0-9a-f]{16}$")  # shorter, as it may be copied from a projector


class Sharing(NamedTuple):
    students: bool = False
    private: bool = False  # the owner's link is needed even on loopback
    url: str = ""  # where a proxy in front answers
    address: str = "127.0.0.1"  # where the server listens
    port: int = 8501
    tls: bool = False
    prefix: str = ""  # Streamlit's `server.baseUrlPath`
    hosts: tuple[str, ...] = ()  # more names for this computer

    @classmethod
    def current(cls) -> "Sharing":
        """From Streamlit's options and the environment, however the app was started."""
        from streamlit import get_option

        audience = os.environ.get("NESTNP_SHARE", "")
        return cls(
            students=audience == "students",
            private=bool(audience),
            url=check_url(os.environ.get("NESTNP_URL", "")),
            address=get_option("server.address") or "",
            port=get_option("server.port"),
            tls=bool(get_option("server.sslCertFile")),
            prefix=f"/{get_option('server.baseUrlPath').strip('/')}".rstrip("/"),
            hosts=tuple(host.lower() for host in get_option("server.allowedHosts")),
        )

    @property
    def locked(self) -> bool:
        """Whether every visitor needs a link. Once others can get in, loopback proves nothing."""
        return self.students or self.private or bool(self.url) or not is_loopback(self.address)

    def knows(self, host: str) -> bool:
        """Whether this is one of our names. Another site can point its name here, but not a bare address."""
        if is_loopback(host) or host in self.hosts:
            return True
        if not self.locked:
            return False
        name = socket.gethostname().lower()
        short = name.partition(".")[0]
        names = (name, short, f"{short}.local", self.address.lower(), urlsplit(self.url).hostname)
        return bool(_ip(host)) or host in names

    def local_base(self) -> str:
        return self._base("127.0.0.1" if self.address in EVERYWHERE else self.address)

    def public_bases(self) -> list[str]:
        """Where other computers may reach the app, likeliest first."""
        if self.url:
            return [self.url]
        found = _network_addresses() if self.address in EVERYWHERE else []
        return [self._base(address) for address in found] or [self.local_base()]

    def _base(self, host: str) -> str:
        return f"http{'s' * self.tls}://{f'[{host}]' if ':' in host else host}:{self.port}{self.prefix}"


def link(base: str, key: str, page: str = "", **params: str) -> str:
    return f"{base}/{page}?{urlencode(params | {KEY: key})}"


def check_url(url: str) -> str:
    """As a browser would give it in `Origin`: lower case, and without the usual port."""
    if not url:
        return ""
    with suppress(ValueError):
        parts = urlsplit(url.strip().lower())
        usual = {"http": 80, "https": 443}.get(parts.scheme)
        extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
        if usual and parts.hostname and not extras and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.removesuffix(f':{usual}')}"
    raise NestnpError(
        f"“{url}” is not a site's address. Give one like https://class.example.org, with no path."
    )


def is_loopback(host: str) -> bool:
    return host == "localhost" or bool((ip := _ip(host)) and ip.is_loopback)


def load_keys(*, renew: bool = False) -> Keys:
    """They are kept, so that links outlast a restart. Only this user can read the file."""
    path = home() / KEYS
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if renew or not path.exists():
            keys = Keys(owner=secrets.token_hex(16), student=secrets.token_hex(8))
            with atomic(path) as draft:
                draft.touch(0o600)
                draft.write_text(keys.model_dump_json(), encoding="utf-8")
    try:
        return Keys.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError("The links' keys cannot be read. Start with --new-links.", str(path)) from None


def _ip(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        ip = ip_address(host)
        return getattr(ip, "ipv4_mapped", None) or ip
    return None


def _network_addresses() -> list[str]:
    """Read from the interfaces, so nothing is sent anywhere. Those of containers and VPNs come last."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    virtual = ("docker", "br", "veth", "vir", "vm", "vbox", "tun", "utun", "tailscale", "wg")
    found = [
        (name.lower().startswith(virtual), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up
        and entry.family == socket.AF_INET
        and not entry.address.startswith(("127.", "169.254."))
    ]
    return [address for _, address in sorted(found, key=lambda pair: pair[0])]
