"""`nestnp jobs`."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nestnp.cli.options import Changes, Device, parse_changes, read_paths, warn
from nestnp.cli.table import print_table
from nestnp.core.errors import NestnpError

if TYPE_CHECKING:
    from nestnp.training.jobs.control import Data

commands = typer.Typer()
jobs = typer.Typer(help="Train in the background, as the Train page does.", no_args_is_help=True)
commands.add_typer(jobs, name="jobs")

Id = Annotated[int, typer.Argument(metavar="JOB", help="The job's number.")]
Wait = Annotated[bool, typer.Option("--wait", help="Follow the job to its end.")]


@jobs.command()
def start(
    corpora: Annotated[list[str], typer.Argument(metavar="CORPUS...", help="Workspace corpora, or paths.")],
    name: Annotated[str | None, typer.Option(help="The new model's. By default, one that is free.")] = None,
    dev: Annotated[list[str] | None, typer.Option(help="A dev corpus. By default one is split off.")] = None,
    base: Annotated[str | None, typer.Option(help="A nestnp model or a Hugging Face encoder.")] = None,
    engine: Annotated[
        Literal["fast", "paper", "chunker"] | None, typer.Option(help="By default, the base's.")
    ] = None,
    preset: Annotated[str, typer.Option(help="As for `nestnp train`.")] = "default",
    language: Annotated[str | None, typer.Option(help="Picks the tokeniser. By default, the base's.")] = None,
    epochs: Annotated[float | None, typer.Option(help="By default, more for a smaller corpus.")] = None,
    seed: Annotated[int | None, typer.Option(help="By default, 0.")] = None,
    changes: Changes = None,
    device: Device = "auto",
    wait: Wait = False,
) -> None:
    """Queue a job on the corpora's gold sentences, and print its number."""
    from nestnp.training.jobs.choices import job_settings, suggest_name
    from nestnp.training.jobs.control import submit

    named = {"base": base, "engine": engine, "language": language, "epochs": epochs, "seed": seed}
    settings = job_settings(preset, **named | parse_changes(changes))
    train, held_out = [_data(corpus) for corpus in corpora], [_data(corpus) for corpus in dev or ()]
    job = submit(name or suggest_name(settings, train[0].name), train, settings, dev=held_out, device=device)
    typer.echo(job.id)
    warn(f"Job {job.id} will train “{job.plan.name}”. It goes on if you close this terminal.")
    if wait:
        follow(job.id)


@jobs.command("list")
def list_all() -> None:
    """List the jobs, newest first."""
    from nestnp.training.jobs.store import list_jobs
    from nestnp.training.jobs.summary import standing

    if rows := [(job.id, job.plan.name, job.state, standing(job)) for job in list_jobs()]:
        print_table(("JOB", "MODEL", "STATE", ""), rows)
    else:
        warn("There are no jobs. Start one with `nestnp jobs start CORPUS`.")


@jobs.command()
def show(id: Id) -> None:
    """Show how a job stands, with its loss and dev scores."""
    from nestnp.training.jobs.store import get_job
    from nestnp.training.jobs.summary import recipe, standing

    job = get_job(id)
    typer.echo(
        f"Job {job.id} ({job.plan.name}): {job.state}\n{recipe(job)} {job.record.notes}\n{standing(job)}"
    )
    epochs: dict[int, dict[str, str]] = {}
    for event in job.events():  # a row for each epoch, with its latest figures
        row = epochs.setdefault(math.ceil(event.epoch), {})
        row |= {"epoch": f"{event.epoch:.3g}"} | ({} if event.loss is None else {"loss": f"{event.loss:.4f}"})
        row |= {metric: f"{f1:.1f}" for metric, f1 in (event.dev or {}).items()}
    if columns := list(dict.fromkeys(column for row in epochs.values() for column in row)):
        typer.echo()
        print_table(columns, [[row.get(column, "") for column in columns] for row in epochs.values()])


@jobs.command()
def log(id: Id) -> None:
    """Print the end of a job's log."""
    from nestnp.training.jobs.store import get_job

    typer.echo(get_job(id).log())


@jobs.command("wait")
def follow(id: Id) -> None:
    """Follow a job to its end, and fail if it does. Ctrl-C leaves the job running."""
    from nestnp.training.jobs.store import get_job
    from nestnp.training.jobs.summary import standing

    said = ""
    while (job := get_job(id)).active:
        if (now := standing(job)) != said:
            warn(said := now)
        time.sleep(0.5)
    if job.state != "done":
        raise NestnpError(f"Job {id} did not finish. {standing(job)}")
    warn(standing(job))


@jobs.command()
def cancel(id: Id) -> None:
    """Stop a job. It keeps its last checkpoint."""
    from nestnp.training.jobs import control
    from nestnp.training.jobs.summary import standing

    warn(standing(control.cancel(id)))


@jobs.command()
def resume(id: Id, wait: Wait = False) -> None:
    """Queue a cancelled or failed job again, to go on from its last checkpoint."""
    from nestnp.training.jobs import control

    control.resume(id)
    warn(f"Job {id} is queued again.")
    if wait:
        follow(id)


@jobs.command()
def delete(id: Id) -> None:
    """Remove a job that has ended, with its log and checkpoint. Its model stays."""
    from nestnp.training.jobs import control

    control.delete(id)
    warn(f"Deleted job {id}.")


def _data(name: str) -> "Data":
    from nestnp.core.workspace.corpora import get_corpus
    from nestnp.core.workspace.entries import NotFound
    from nestnp.training.jobs.control import Data

    try:
        return Data.of(get_corpus(name))
    except NotFound:
        if not Path(name).exists():
            raise
        return Data(Path(name).resolve().name, read_paths([Path(name)]))
