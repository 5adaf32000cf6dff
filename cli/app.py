"""`nestnp app`."""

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
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Start the web app, for this computer only."""
    from streamlit.web.cli import main as streamlit

    options = [*([f"--server.port={port}"] if port else []), *([] if browser else ["--server.headless=true"])]
    streamlit(["run", str(APP), *options], prog_name="streamlit")
