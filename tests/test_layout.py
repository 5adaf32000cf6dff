import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BANNED = {
    "core": (
        "nestnp.models",
        "nestnp.training",
        "nestnp.pages",
        "nestnp.cli",
        "nestnp.app",
        "streamlit",
        "torch",
    ),
    "models": ("nestnp.training", "nestnp.pages", "nestnp.cli", "nestnp.app", "streamlit"),
    "training": ("nestnp.pages", "nestnp.cli", "nestnp.app", "streamlit"),
    "pages": ("nestnp.cli", "nestnp.app"),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import."
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", BANNED)
def test_imports_point_one_way(part):
    found = [(path.name, name) for path in (ROOT / part).rglob("*.py") for name in imports(path)]
    banned = tuple(f"{name}." for name in BANNED[part])
    assert found
    assert [(file, name) for file, name in found if f"{name}.".startswith(banned)] == []


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "nestnp", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "parse" in done.stdout
    assert not loaded & {"torch", "streamlit", "spacy", "transformers", "pandas", "sklearn", "nltk"}
