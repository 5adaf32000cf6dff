"""A job in words, for the page and the terminal alike."""

from nestnp.training.jobs.estimate import in_words, progress
from nestnp.training.jobs.store import Job, ahead_of


def standing(job: Job) -> str:
    """How the job stands, and what can be done about it."""
    done, left = progress(job)
    if job.state == "queued":
        ahead = ahead_of(job)
        return (
            f"Waiting for job {max(ahead, key=lambda job: job.record.ticket).id}." if ahead else "Starting."
        )
    if job.state == "running":
        if left is None:
            return "Getting ready: reading the data and loading the base."
        return "Scoring and saving the model." if done >= 1 else f"{done:.0%} done, {in_words(left)} left."
    if job.state == "done":
        return f"The model “{job.record.model}” is ready."
    again = "Resuming goes on from its last checkpoint." if job.has_checkpoint else "Resuming starts it over."
    return f"Cancelled at {done:.0%}. {again}" if job.state == "cancelled" else f"{job.record.reason} {again}"


def recipe(job: Job) -> str:
    plan = job.plan
    what = (
        f"{plan.settings['engine']} parser from {plan.settings['base']}"
        if plan.kind == "parser"
        else "chunker"
    )
    dev = f", with {', '.join(plan.dev)} as dev set" if plan.dev else ""
    return f"A {what}, on {plan.sentences:,} sentences of {', '.join(plan.data)}{dev}."


def dev_score(job: Job) -> tuple[str, float] | None:
    """The headline metric, and the F1 of the epoch that is kept."""
    metric = "multiword" if job.plan.kind == "parser" else "chunks"
    scores = [event.dev[metric] for event in job.events() if event.kept and event.dev and metric in event.dev]
    return (metric, scores[-1]) if scores else None
