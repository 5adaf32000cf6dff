"""The package as pip installs it from a git URL, which builds a wheel, used from outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PARTS = ["core", "models", "training", "pages", "cli", ".streamlit", "app.py", "__init__.py", "__main__.py"]
USE = """
import nestnp
from streamlit.testing.v1 import AppTest

print(nestnp.__file__)
print(nestnp.load("en", "cpu").parse("The old barn leaked.")[0].noun_phrases[0].text)
app = AppTest.from_string("from nestnp.app import main; main()", default_timeout=300).run()
print([each.value for each in (*app.exception, *app.error)], bool(app.text_area))
"""


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="This is not a git checkout.")
def test_the_installed_package_is_whole_and_parses_and_shows_the_app(tmp_path):
    target = tmp_path / "site"
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-compile",
        "--target",
        target,
    ]
    subprocess.run([*install, f"git+{ROOT.as_uri()}"], check=True)
    listed = subprocess.check_output(
        ["git", "ls-tree", "-r", "--name-only", "HEAD", *PARTS], cwd=ROOT, text=True
    )
    assert [name for name in listed.splitlines() if not (target / "nestnp" / name).exists()] == []

    environment = os.environ | {"PYTHONPATH": str(target)}
    done = subprocess.run(
        [sys.executable, "-c", USE], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == [str(target / "nestnp" / "__init__.py"), "The old barn", "[] True"], (
        done.stderr
    )
