"""The workspace as one zip file: the database and the fine-tuned models."""

import filecmp
import shutil
import sqlite3
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from nestnp.core.atomic import atomic
from nestnp.core.errors import InputError, NestnpError
from nestnp.core.home import home
from nestnp.core.workspace.corpora import sweep
from nestnp.core.workspace.database import FILE_NAME, Damaged, check_version, connection, database_path

MODELS = "models"
REBUILDABLE = "DELETE FROM predictions; DELETE FROM index_blocks; DELETE FROM corpora WHERE name IS NULL;"


def back_up(path: Path) -> None:
    """Write a consistent backup, even while the app is in use. The file appears only once it is whole."""
    if path.resolve() == database_path().resolve():
        raise NestnpError(f"{path} is the workspace itself. Choose another file.")
    with connection() as db, TemporaryDirectory(dir=home()) as folder:
        db.execute("VACUUM INTO ?", (str(snapshot := Path(folder, FILE_NAME)),))
        with closing(sqlite3.connect(snapshot)) as copy:
            copy.executescript(f"PRAGMA foreign_keys = ON; {REBUILDABLE} VACUUM;")
        models = sorted(file for file in home().glob(f"{MODELS}/[!.]*/**/*") if file.is_file())
        with atomic(path) as draft, zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            archive.write(snapshot, FILE_NAME, zipfile.ZIP_DEFLATED, compresslevel=1)
            for model_file in models:
                archive.write(model_file, model_file.relative_to(home()))


def restore(path: Path) -> list[str]:
    """Make the backup's database the workspace's, and add its models. Returns what the user should know.

    Nothing is lost: the present workspace is backed up first, and no model is overwritten.
    """
    home().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=home()) as folder:
        _unpack(path, Path(folder))
        notes = _keep_present() if database_path().exists() else []
        with closing(sqlite3.connect(Path(folder, FILE_NAME))) as copy, connection() as db:
            copy.backup(db)  # one transaction, which other processes see whole
        for model in sorted(Path(folder).glob(f"{MODELS}/*/")):
            notes += _add_model(model)
    return notes


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            size = archive.getinfo(FILE_NAME).file_size + sum(item.file_size for item in archive.infolist())
            if size > shutil.disk_usage(folder).free:
                raise InputError(f"Restoring it needs {size >> 20:,} MiB. Free some space.", str(path))
            archive.extractall(folder)  # it keeps every name inside the folder
        with closing(sqlite3.connect(folder / FILE_NAME)) as db:
            if not check_version(db, path) or db.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, sqlite3.DatabaseError):
        raise InputError("This is not a whole backup made by `nestnp corpus backup`.", str(path)) from None


def _keep_present() -> list[str]:
    kept = home() / "backups" / f"before-restore-{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() % 10**6}"
    kept.parent.mkdir(exist_ok=True)
    try:
        sweep()
        with connection() as db:
            if db.execute("SELECT 1 FROM corpora WHERE name IS NULL").fetchone():
                raise NestnpError("A corpus is being imported. Restore when that has finished.")
        back_up(kept.with_suffix(".zip"))
    except Damaged:
        kept.mkdir()
        for file in home().glob(f"{FILE_NAME}*"):
            file.rename(kept / file.name)
        return [f"The damaged database was moved to {kept}."]
    return [f"The workspace as it was is in {kept}.zip."]


def _add_model(model: Path) -> list[str]:
    target = home() / MODELS / model.name
    files = [str(file.relative_to(model)) for file in model.rglob("*") if file.is_file()]
    notes = []
    while target.exists():
        if filecmp.cmpfiles(model, target, files, shallow=False)[0] == files:
            return []
        target = target.with_name(f"{target.name}-restored")
        notes = [f"Another model is called “{model.name}”, so the backup's is now “{target.name}”."]
    target.parent.mkdir(exist_ok=True)
    model.rename(target)
    return notes
