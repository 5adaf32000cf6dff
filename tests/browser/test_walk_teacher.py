"""A teacher's walk through a shared app: present, flip, export, hand out a set, and see the results."""

import re
from xml.etree import ElementTree

from playwright.sync_api import expect

from nestnp.core.merge import Constraints
from nestnp.core.oracle import oracle_steps
from nestnp.core.workspace import exercises as store
from nestnp.pages.sharing import load_keys

TELESCOPE = "I saw the man with the telescope"
ATTACHED = (2, 7)  # "the man with the telescope"
TREES = """[S [NP The kettle] boiled]
[S [NP The <b> tag] [VP hid [NP the *T*-1]]]
[S [NP [NP The roof] [PP of [NP the barn]]] leaks]
[S [NP [NP Ben ’s] sister] sang]"""


def press(page, name):
    page.get_by_role("button", name=name).click()


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value


def export(tab, figure, *formats):
    tab.settle()
    press(tab.page, "Export figure")
    tab.page.get_by_role("radio", name=figure, exact=True).click()
    expect(tab.page.get_by_role("button", name=formats[-1])).to_be_visible()
    tab.settle()
    files = [download(tab.page, format) for format in formats]
    tab.page.keyboard.press("Escape")
    return files


def nps_in(file):
    return list(ElementTree.parse(file.path()).getroot().itertext()).count("NP")


def flip(parser):
    """A step and a tag for the pipe before "with" that give the other reading, whichever the model has."""
    (own,) = parser.parse(TELESCOPE)
    for number, step in reversed(list(enumerate(own.steps))):
        for tag in ("NP", "D", "R") if any(start == 4 for start, _ in step.segments) else ():
            other = parser.reparse(own, Constraints(pipes={(number, 4): tag}))
            if other.multiword_nps ^ own.multiword_nps == {ATTACHED}:
                return number, tag, ATTACHED in other.multiword_nps
    raise AssertionError("No single choice flips the attachment.")


def present_and_flip(teacher, parser):
    page, (step, tag, attaches) = teacher.page, flip(parser)
    (before,) = export(teacher, "Tree", "SVG")
    press(page, "Present")
    expect(page.locator(".stage:fullscreen")).to_be_visible()
    for key in ["Home", *["ArrowRight"] * step]:
        page.keyboard.press(key)
    page.locator('.pipe[data-pipe="4"] .name').click()
    page.get_by_role("menuitemradio").filter(has=page.locator(f".chip.{tag}")).click()
    expect(page.locator(".stage:fullscreen .note")).to_contain_text(
        f"{'New' if attaches else 'Lost'}: “the man with the telescope”"
    )
    press(page, "Exit")
    after, latex = export(teacher, "Tree", "SVG", "LaTeX")
    assert nps_in(after) - nps_in(before) == (1 if attaches else -1)
    assert latex.path().read_text(encoding="utf-8").count("{NP}") == nps_in(after)


def make_set(teacher):
    page = teacher.page
    press(page, "Make exercises")
    page.get_by_label("Sentences, one a line").fill(TREES)
    press(page, "Add to the set")
    expect(page.get_by_label("Note to the student")).to_have_count(5)
    page.get_by_label("Title").fill("Attachment")
    page.get_by_text("I have checked").click()
    teacher.settle()
    press(page, "Save the set of 5")
    link = page.get_by_test_id("stCode").filter(has_text="set=")
    return link.inner_text().strip()


def join(tab, link, name):
    tab.page.goto(link)
    tab.page.get_by_label("Your name").fill(name)
    press(tab.page, "Start")
    expect(tab.page.locator(".board .bar")).to_contain_text("Step 1")
    return tab.page


def solve(page, answer):
    """By keyboard."""
    expect(page.locator(".board .form")).to_have_text(list(answer.words))
    for number, step in enumerate(oracle_steps(answer), 1):
        expect(page.locator(".board .bar > b")).to_have_text(f"Step {number}")
        page.locator(".board .pipe").first.focus()
        for tag in step.pipes:
            page.keyboard.type(tag[0].lower())
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
    expect(page.locator(".board .bar > b")).to_have_text("Finished")


def test_a_teacher_presents_exports_shares_and_sees_the_results(
    start_app, new_tab, en, tmp_path, monkeypatch
):
    monkeypatch.setenv("NESTNP_HOME", str(tmp_path))
    with start_app(tmp_path, "--share", "--address", "127.0.0.1") as url:
        teacher = new_tab(url)
        teacher.page.set_default_timeout(180_000)  # this server has yet to load the model
        teacher.open(text=TELESCOPE, key=load_keys().owner)
        present_and_flip(teacher, en)
        _, offline = export(teacher, "All steps", "PDF", "HTML player")
        offline.save_as(tmp_path / "player.html")
        link = make_set(teacher)
        (set_id,) = store.list_sets()
        answers = [exercise.answer for exercise in store.get_set(set_id).exercises]

        kim = join(new_tab(url, color_scheme="dark"), link, "Kim")
        kim.locator('.board [data-pipe="2"] .name').click()
        press(kim, "Check this step")
        expect(kim.locator(".feedback")).to_contain_text("“kettle boiled” cuts across the NP “The kettle”")
        press(kim, "Hint")
        expect(kim.locator(".feedback")).to_contain_text("An NP about “kettle” can be built now.")
        kim.reload()  # the same student, at the same place
        expect(kim.get_by_role("button", name="Show me")).to_be_visible()
        for answer in answers:
            solve(kim, answer)
            if answer is not answers[-1]:
                press(kim, "Next exercise")
        expect(kim.get_by_text("You have finished the set")).to_be_visible()
        expect(kim.get_by_test_id("stMetricLabel")).to_have_text(["You", "Model en"] * 2)

        # Kim's address, opened by a classmate, holds none of Kim's work and none of the teacher's views.
        copied = kim.url.replace("view=exercises", "view=results") + f"&key={load_keys().student}"
        other = join(new_tab(url), copied, "Bo")
        expect(other.get_by_role("radio")).to_have_text(["Lesson", "Exercises", "1", "2", "3", "4", "5"])
        assert "Kim" not in other.locator("body").inner_text()

        row = teacher.page.locator(".learn-table.grid tbody tr").first.locator("td")
        expect(row).to_have_text(["Kim", re.compile(r"^9\d%"), "1", "1", "0%", *["100%"] * 4])

    other.goto((tmp_path / "player.html").as_uri())
    expect(other.locator(".word .form")).to_have_text(TELESCOPE.split())
    other.keyboard.press("ArrowRight")
    expect(other.locator(".counter")).to_contain_text("Step 2 of")
