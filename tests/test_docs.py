"""Every `sh` and `python` example in the docs runs, and every link leads somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from nestnp.models import registry

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture
def folder(tmp_path, tiny_path, tiny_fast, monkeypatch):
    """What the examples expect to find. `en` is a tiny model there."""
    shutil.copy(tiny_path, tmp_path / "gold.mrg")
    (tmp_path / "story.txt").write_text("The old fox slept.\nThe roof of the barn leaked.\n")
    shutil.copytree(tiny_fast, tmp_path / "bundled" / "en")
    shutil.copytree(registry.BUNDLED / "en-chunker", tmp_path / "bundled" / "en-chunker")
    monkeypatch.setattr(registry, "BUNDLED", tmp_path / "bundled")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, folder, run):
    names = {}
    for language, code in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in code.splitlines():
            words, typed = shlex.split(line, comments=True), ""
            if words[0] == "echo":
                typed, words = words[1], words[3:]
            assert words[0] == "nestnp"
            result = run(*words[1:], input=typed)
            assert result.code == 0, f"{line}: {result.err}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
