"""`nestnp app`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()

APP = Path(__file__).parent.parent / "app.py"


@commands.command()
def app(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default 8501, or the next free one.")
    ] = None,
    share: Annotated[
        bool, typer.Option("--share", help="Serve other computers: one link for you, one for students.")
    ] = False,
    private: Annotated[
        bool,
        typer.Option("--private", help="Ask for your link even here: for a computer that others log in to."),
    ] = False,
    url: Annotated[
        str, typer.Option(help="The address of a proxy in front, such as https://class.example.org.")
    ] = "",
    address: Annotated[
        str | None,
        typer.Option(help="Where to listen. By default loopback, or with --share and no --url, everywhere."),
    ] = None,
    new_links: Annotated[
        bool, typer.Option("--new-links", help="Make new links; the old ones stop working.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Start the web app. By default it serves this computer only."""
    from streamlit.web.cli import main as streamlit

    from nestnp.pages.sharing import check_url, load_keys

    if url := check_url(url or os.environ.get("NESTNP_URL", "")):
        os.environ["NESTNP_URL"] = url
    if share or private:
        os.environ["NESTNP_SHARE"] = "students" if share else "owner"
    if share or private or url or address or new_links:
        load_keys(renew=new_links)
    if browser and _has_screen():
        os.environ["NESTNP_BROWSER"] = "1"
    address = address or ("0.0.0.0" if share and not url else "127.0.0.1")
    options = [f"--server.address={address}", *([f"--server.port={port}"] if port else [])]
    streamlit(["run", str(APP), *options], prog_name="streamlit")


def _has_screen() -> bool:
    """Without one, a text browser would take over the terminal."""
    desktop = sys.platform in ("win32", "darwin") and "SSH_CONNECTION" not in os.environ
    return desktop or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
