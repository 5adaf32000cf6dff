"""A job's folder: what was asked for, how it stands, its data and its log."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import psutil
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from nestnp.core.atomic import atomic
from nestnp.core.errors import InputError, NestnpError
from nestnp.core.home import home
from nestnp.training.jobs import process
from nestnp.training.progress import PROGRESS, Event, read_events

FORMAT = 1
RECORD = "job.json"
LOG = "log.txt"
TRAIN, DEV, DRAFT = "train", "dev", "draft"  # subfolders; a finished job needs none of them
LOG_BYTES = 20_000  # how much of the log's end is shown
LOW_BYTES = 100 << 20  # with less memory or disk than this, a silent death is put down to it

State = Literal["queued", "running", "done", "failed", "cancelled"]


class Plan(BaseModel, frozen=True):
    """What a job does. It never changes, so a resumed job has the same data and settings."""

    name: str  # the model's
    kind: Literal["parser", "chunker"] = "parser"
    settings: dict[str, Any]
    device: str = "auto"
    data: tuple[str, ...]
    dev: tuple[str, ...] = ()
    sentences: int
    words: int
    words_read: int = 0  # over all epochs
    cost: float = 0  # of one word; see `estimate.py`


class Record(BaseModel, frozen=True):
    format: int = FORMAT
    plan: Plan
    created: float
    state: State = "queued"
    reason: str = ""  # why it failed
    notes: str = ""  # what training reported, such as how it made a dev set
    model: str = ""  # the name that the finished model got
    ticket: int = 0  # its place in the queue
    pid: int = 0
    token: str = ""
    beat: float = 0  # when the process last reported, and then:
    memory_used: int = 0
    memory_free: int = 0


@dataclass(frozen=True)
class Job:
    id: int
    record: Record

    @property
    def plan(self) -> Plan:
        return self.record.plan

    @property
    def state(self) -> State:
        return self.record.state

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def folder(self) -> Path:
        return job_folder(self.id)

    @property
    def draft(self) -> Path:
        """Where the model is trained. It moves among the workspace's models only once it is whole."""
        return self.folder / DRAFT / self.plan.name

    @property
    def has_checkpoint(self) -> bool:
        return any(self.draft.glob("*.safetensors"))

    def events(self) -> list[Event]:
        """The loss and dev scores so far."""
        with suppress(FileNotFoundError):  # the model has just moved
            if (self.draft / PROGRESS).exists():
                return read_events(self.draft)
        return read_events(self.folder)

    def log(self) -> str:
        with suppress(FileNotFoundError), (self.folder / LOG).open("rb") as file:
            file.seek(max(0, file.seek(0, 2) - LOG_BYTES))
            return file.read().decode(errors="replace").strip()
        return ""


def jobs_folder() -> Path:
    return home() / "jobs"


def job_folder(id: int) -> Path:
    return jobs_folder() / str(id)


def lock() -> FileLock:
    """Held, briefly, for every look at a record and every change. A thread may take it again."""
    jobs_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(jobs_folder().resolve() / "queue.lock", is_singleton=True)


def list_jobs() -> list[Job]:
    """Newest first. A job whose record is damaged says so when it is asked for by number."""
    jobs = []
    with lock():
        for id in sorted(job_ids(), reverse=True):
            with suppress(NestnpError):
                jobs.append(get_job(id))
    return jobs


def job_ids() -> list[int]:
    return [int(path.name) for path in jobs_folder().iterdir() if path.name.isdecimal()]


def get_job(id: int) -> Job:
    """The job as it really stands: one whose process is gone has failed, whatever it last wrote."""
    with lock():
        job = Job(id, _read(id))
        if job.active and not process.find(job.record.pid, job.record.token):
            if job.record.model and not job.draft.exists():
                return _changed(job, state="done")
            return _changed(job, state="failed", reason=_cause_of_death(job))
        return job


def ahead_of(job: Job) -> list[Job]:
    """The jobs that this one waits for."""
    return [other for other in list_jobs() if other.active and other.record.ticket < job.record.ticket]


def update(id: int, **changes: Any) -> Job:
    with lock():
        job = _changed(Job(id, _read(id)), **changes)
        write_record(job.folder, job.record)
        return job


def write_record(folder: Path, record: Record) -> None:
    with atomic(folder / RECORD) as draft:
        draft.write_text(record.model_dump_json(), encoding="utf-8")


def _changed(job: Job, **changes: Any) -> Job:
    return Job(job.id, job.record.model_copy(update=changes))


def _read(id: int) -> Record:
    path = job_folder(id) / RECORD
    try:
        record = Record.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        raise NestnpError(f"There is no job {id}. `nestnp jobs list` shows them all.") from None
    except ValidationError as error:
        raise InputError("This job's record is damaged. Delete its folder.", str(path)) from error
    if record.format > FORMAT:
        raise InputError("A newer nestnp started this job. Upgrade nestnp to open it.", str(path))
    return record


def _cause_of_death(job: Job) -> str:
    """For a process that had no chance to say."""
    record = job.record
    if psutil.boot_time() > record.beat:
        return "The computer was shut down or restarted."
    if shutil.disk_usage(job.folder).free < LOW_BYTES:
        return "The disk is full. Free some space."
    if "Fatal Python error" in job.log().rpartition("--- ")[2]:
        return "Its process crashed. The log shows where."
    if not record.memory_used:
        return "Its process was killed, or could not start."
    memory = f"It was using {record.memory_used / 1e9:.1f} GB, with {record.memory_free / 1e9:.1f} GB free."
    if record.memory_free < max(LOW_BYTES, record.memory_used / 2):
        return f"Its process was killed, probably because memory ran out. {memory} Close other programs."
    return f"Its process was killed, by a person or by a limit on memory or time. {memory}"
