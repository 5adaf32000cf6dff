"""The Learn page without a browser: what each view says, and what a student cannot reach."""

import json
import shutil

import pytest
from streamlit.testing.v1 import AppTest

import nestnp
from nestnp.core.exercise_examples import lesson_sentence, practice_set
from nestnp.core.exercise_sets import Exercise, ExerciseSet
from nestnp.core.workspace import exercises as store
from nestnp.models.registry import models_folder
from nestnp.pages import component, learn, learn_exercises, learn_lesson
from nestnp.pages.learn_link import current_draft

SCRIPT = """
from nestnp.pages import learn, widgets
with widgets.friendly_errors():
    learn.show()
"""
MARKUP = "<b>*T*-1 ![x](y)"


@pytest.fixture(autouse=True)
def mounted(monkeypatch):
    """The data that the browser component got, by its key."""
    data = {}
    monkeypatch.setattr(component, "mount", lambda mode, sent, key, **_: data.update({key: sent}))
    return data


def visit(**query):
    app = AppTest.from_string(SCRIPT, default_timeout=120)
    app.query_params.update(query)
    return checked(app.run())


def checked(app):
    assert not app.exception
    return app


def click(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())


def html(app):
    return "\n".join(element.proto.body for element in app.get("html"))


def solved_set(title, name):
    set_id = store.add_set(ExerciseSet(title, (Exercise(lesson_sentence()),)))
    store.name_student("0" * 32, name)
    store.save_move(set_id, "0" * 32, 0, 0, "D D D D R D D")
    return set_id


def test_the_lesson_shows_that_nested_nps_clash_in_iob2():
    app = visit()
    assert "That fits" in html(app)
    assert "“the” is in more than one NP" in html(checked(app.pills[0].set_value([(4, 6), (4, 8)]).run()))


def test_the_lessons_metrics_charge_more_for_an_inner_np():
    app = visit(part="4")
    assert [metric.value for metric in app.metric] == ["92%", "77%", "0%"]
    app.pills[0].set_value([*({*app.pills[0].value, (4, 6)} - {(4, 8)})]).run()
    assert [metric.value for metric in app.metric] == ["92%", "92%", "0%"]


def test_the_lessons_loop_shows_what_the_paper_engine_read(tiny_paper, monkeypatch, mounted):
    nestnp.load(tiny_paper, "cpu")  # converted here, outside the page's time limit
    monkeypatch.setattr(learn_lesson, "MODEL", str(tiny_paper))
    visit(part="3")
    assert mounted["lesson_player"]["tracks"][0]["steps"][0]["read"].startswith("Alice | and | Ben | took")


def test_a_student_sees_no_other_set_and_no_other_student(monkeypatch, mounted):
    mine, _ = solved_set("Mine", "Classmate"), solved_set("Next week’s test", "Classmate")
    for module in (learn, learn_exercises):
        monkeypatch.setattr(module, "is_owner", lambda: False)
    for view in ("results", "new", "exercises"):
        app = visit(view=view, set=mine)
        assert app.segmented_control[0].options == ["Lesson", "Exercises"]
        assert app.selectbox[0].options == ["Practice, from easy to hard", "Mine"]
        assert "Classmate" not in html(app) and not app.file_uploader
    app.text_input[0].set_value("Classmate")
    click(app, "Start")
    board = mounted["exercise_board"]
    assert (board["moves"], board["phrases"]) == (0, []) and "NP" not in json.dumps(board | {"note": ""})


def test_a_link_to_a_deleted_set_says_so_and_offers_practice(mounted):
    assert "ask for a new link" in html(visit(set="gone"))
    assert mounted["exercise_board"]["words"] == practice_set().exercises[0].answer.words


def test_the_teacher_reads_and_removes_a_students_answers():
    set_id = solved_set(MARKUP, MARKUP)
    app = visit(view="results")
    assert "&lt;b&gt;*T*-1 ![x](y)" in html(app) and "1 × “the bus” is an NP" in html(app)
    app.selectbox[1].select("0" * 32).run()
    assert "No one has started" in html(click(app, "Remove these answers"))
    assert store.load_class(set_id) == []


def test_a_set_from_a_search_is_corrected_and_saved_with_the_models_parses(tiny_fast):
    nestnp.load(shutil.copytree(tiny_fast, models_folder() / "tiny"), "cpu")
    app = visit(view="new", source="search", model="tiny")
    app.selectbox[-1].select("NP <1 (NP <-1 POS)")
    app.number_input[1].set_value(2)
    click(app, "Add to the set")
    found = [exercise.answer for exercise in current_draft().exercises.values()]
    assert len(found) == 2 and all("POS" in sentence.tags for sentence in found)

    app = visit(view="new", model="tiny")  # a reload keeps the draft
    app.text_area[1].set_value("[NP the lid")
    app.text_input(key="set_title").set_value("Owners")
    assert "Correct or remove" in html(click(app, "Save the set of 2"))
    app.text_area[1].set_value("[NP the lid] stuck")
    click(app, "Save the set of 2")
    (set_id,) = store.list_sets()
    easiest, other = store.get_set(set_id).exercises
    assert (easiest.answer.words, other.answer.words) == (("the", "lid", "stuck"), found[1].words)
    assert easiest.rival.model == "tiny" and easiest.rival.steps and not current_draft().exercises
