import csv
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import sentences

from nestnp.core.errors import InputError, NestnpError
from nestnp.core.exercise_examples import lesson_sentence, practice_set
from nestnp.core.exercise_handins import read_handin, write_handin
from nestnp.core.exercise_results import Student, hardest_rows, results_csv, rival_counts, student_rows
from nestnp.core.exercise_sets import Exercise, ExerciseSet, difficulty, unsuitable
from nestnp.core.exercises import HINT, Attempt
from nestnp.core.oracle import follow, with_steps
from nestnp.core.sentence import Phrase, Sentence
from nestnp.core.workspace import exercises as store

BUS = lesson_sentence()
SOLUTION = ["NP NP D D NP D R", "D D NP", "D R", "R"]
KETTLE = practice_set().exercises[0].answer
PAIR = ExerciseSet("Week 1", (Exercise(KETTLE), Exercise(BUS, "The bus goes to York.")))
VERSION_1 = Path(__file__).parent / "data" / "exercises-v1.json"


@given(sentences(), st.randoms(use_true_random=False))
def test_any_order_of_the_answers_merges_is_right(sentence, random):
    steps = follow(sentence, lambda ready: random.sample(ready, random.randint(1, len(ready))))
    attempt = Attempt(sentence, [" ".join(step.pipes) for step in steps])
    assert attempt.done and not attempt.mistakes and attempt.counts.score.f1 == 100


@given(sentences(), st.data())
def test_after_any_tries_the_hints_lead_to_the_answers_nps(sentence, data):
    attempt = Attempt(replace(sentence, phrases=[p for p in sentence.phrases if data.draw(st.booleans())]))
    while not attempt.done:
        pipes = len(attempt.segments) - 1
        tags = data.draw(st.lists(st.sampled_from(["D", "NP", "R"]), min_size=pipes, max_size=pipes))
        if set(tags) != {"D"}:
            attempt.play(" ".join(tags))
            if attempt.feedback.kind == "right":
                continue
        attempt.play(HINT)
        attempt.play(HINT)
        tag = "NP" if attempt.feedback.lines[0].endswith("with NP.") else "R"
        attempt.play(" ".join(tag if pipe in attempt.feedback.pipes else "D" for pipe in range(pipes)))
        assert attempt.feedback.kind == "right"
    assert attempt.sentence.multiword_nps == attempt.answer.multiword_nps


def test_a_right_step_says_why():
    assert Attempt(BUS, SOLUTION[:1]).feedback.lines == (
        "“Alice and Ben” is an NP, with “Alice” and “Ben” nested in it.",
        "“the bus” is an NP about “bus”.",
        "“to York” is a phrase (PP), but not an NP.",
    )
    assert "with “the bus” and “York” nested in it" in Attempt(BUS, SOLUTION[:2]).feedback.lines[0]


def test_a_merge_outside_the_answer_that_costs_no_np_is_accepted():
    attempt = Attempt(BUS, [*SOLUTION[:2], "R D", "R"])
    assert attempt.done and attempt.counts == (3, 3, 3)


def test_a_wrong_step_is_explained_and_not_taken():
    attempt = Attempt(BUS, ["D D D R D D D"])
    assert attempt.feedback == (
        "wrong",
        ("“took the” cuts across the NP “the bus”, which can then never be built.",),
        (3,),
    )
    assert len(attempt.segments) == 8 and not attempt.sentence.phrases


@pytest.mark.parametrize(
    ("before", "counts"),
    [
        ([HINT], (3, 3, 3)),  # a nudge is free
        ([HINT, HINT], (2, 3, 2)),  # an NP that is shown is not found
        (["NP R D D D D D"], (3, 3, 3)),  # mixed tags are a slip of notation
        (["D D D D R D D"], (2, 3, 2)),
        (["D D D D D D NP"] * 3, (3, 3, 4)),  # the same wrong NP counts once
    ],
)
def test_the_score_counts_first_tries(before, counts):
    assert Attempt(BUS, [*before, *SOLUTION]).counts == counts


@pytest.mark.parametrize("moves", [["NP"], ["D D"], ["NP X"], ["NP D", "R", HINT]])
def test_what_is_no_move_is_refused(moves):
    with pytest.raises(NestnpError):
        Attempt(KETTLE, moves)


def test_the_students_sentence_gives_nothing_of_the_answer_away():
    shown = Attempt(BUS, ["D D D D D D R"]).sentence
    assert (shown.phrases, shown.nouns, shown.tags, shown.source) == ((Phrase(6, 8, "R"),), (), (), None)


def test_practice_runs_from_easy_to_hard():
    keys = [difficulty(answer) for answer, *_ in practice_set().exercises]
    assert (keys[0], keys[-1]) == (min(keys), max(keys))
    assert (keys[0][0], keys[-1][0]) == (1, 4)


@given(sentences().filter(lambda sentence: not unsuitable(sentence)), st.text())
def test_a_set_reads_back_from_its_file(sentence, note):
    saved = ExerciseSet("Övning", (Exercise(sentence, note),), "sv")
    assert ExerciseSet.from_json(saved.to_json()) == saved


def test_a_file_of_version_1_opens():
    opened = ExerciseSet.from_json(VERSION_1.read_text(encoding="utf-8"))
    answer, note, _ = opened.exercises[1]
    assert (opened.title, note) == ("Week 1", "The bus goes to York.")
    assert answer.multiword_nps == {(0, 3), (4, 8), (4, 6)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "exercises": "new"}, "Upgrade nestnp"),
        ({"format": "other"}, "not an exercise file"),
        ({"title": None}, "title"),
        ({"exercises": []}, "1 to 50"),
        ({"exercises": [{"answer": {"words": ["a", "b"]}}]}, "Sentence 1 .* not known"),
        (
            {"exercises": [{"answer": {"words": ["a"], "phrases": [{"start": 0, "end": 5, "label": "NP"}]}}]},
            "0-5",
        ),
        ({"exercises": [{"answer": {"words": 3}}]}, "."),
    ],
)
def test_a_bad_file_is_refused_by_name(change, message):
    with pytest.raises(InputError, match=f"^week.json: .*{message}"):
        ExerciseSet.from_json(json.dumps(json.loads(PAIR.to_json()) | change), "week.json")


def test_a_cut_off_file_is_refused():
    with pytest.raises(InputError, match="damaged"):
        ExerciseSet.from_json(PAIR.to_json()[:-20])


def test_sentences_that_make_no_exercise_say_why():
    assert "no NP" in unsuitable(Sentence(("Owls", "hunt")))
    assert "limit is 60" in unsuitable(Sentence(("a",) * 61, (Phrase(0, 2, "NP"),)))
    assert "not known" in unsuitable(replace(BUS, known="minimal"))


def work(set_id, token, name, *exercises):
    store.name_student(token, name)
    for index, moves in enumerate(exercises):
        for number, move in enumerate(moves):
            store.save_move(set_id, token, index, number, move)


def test_students_with_one_name_keep_their_own_answers():
    set_id = store.add_set(PAIR)
    work(set_id, "first", "Kim", ["NP D", "R"])
    work(set_id, "second", " Kim ", [HINT])
    moves = [store.load_attempts(set_id, token)[0].moves for token in ("first", "second", "third")]
    assert moves == [["NP D", "R"], [HINT], []]
    assert [student.name for student in store.load_class(set_id)] == ["Kim", "Kim (2)"]


def test_a_move_sent_twice_counts_once_and_a_bad_one_is_not_saved():
    set_id = store.add_set(PAIR)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: store.save_move(set_id, "kim", 0, 0, "R D"), range(8)))
    with pytest.raises(NestnpError):
        store.save_move(set_id, "kim", 0, 1, "NP")
    assert store.load_attempts(set_id, "kim")[0].moves == ["R D"]


def test_the_class_results():
    set_id = store.add_set(PAIR)
    work(set_id, "b", "Åsa", ["NP D", "R"], ["D D D D R D D", *SOLUTION])
    work(set_id, "a", "=Ben", [HINT, "NP D", "R"], ["D D D D R D D"])
    students = store.load_class(set_id)
    assert [list(row.values()) for row in student_rows(students)] == [
        ["=Ben", 1, 100.0, 1, 1, 100.0, None],
        ["Åsa", 2, 85.7, 1, 0, 100.0, 80.0],
    ]
    hardest, easiest = hardest_rows(students)
    assert (hardest["Exercise"], hardest["Started"], hardest["Finished"], easiest["Exercise"]) == (2, 2, 1, 1)
    assert hardest["Commonest mistake"] == "2 × “the bus” is an NP, so its pipes are NP, not R."
    rows = list(csv.reader(results_csv(students).decode("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["Student", "'=Ben", "Åsa"]


def test_deleting_a_set_removes_its_results_and_nothing_else():
    doomed, kept = store.add_set(PAIR), store.add_set(PAIR)
    assert store.list_sets() == {kept: "Week 1 (2)", doomed: "Week 1"}
    work(doomed, "a", "Ann", [HINT])
    work(doomed, "b", "Bo", [HINT])
    work(kept, "b", "Bo", [HINT])
    store.delete_set(doomed)
    assert (store.student_name("a"), store.load_class(doomed)) == (None, [])
    assert [student.name for student in store.load_class(kept)] == ["Bo"]
    with pytest.raises(NestnpError, match="deleted"):
        store.save_move(doomed, "b", 0, 0, HINT)


def test_opening_a_file_again_finds_its_set():
    set_id = store.add_set(PAIR)
    assert store.find_set(ExerciseSet.from_json(PAIR.to_json())) == set_id
    assert store.find_set(replace(PAIR, title="Week 2")) is None


def test_only_practice_can_be_restarted():
    set_id = store.add_set(PAIR)
    for where in (set_id, store.PRACTICE):
        work(where, "a", "Ann", [HINT])
    store.restart_practice("a", 0)
    assert [store.load_attempts(where, "a")[0].moves for where in (set_id, store.PRACTICE)] == [[HINT], []]


def test_a_set_carries_the_models_parse_and_nothing_of_the_corpus():
    rival = with_steps(replace(BUS, phrases=(Phrase(0, 3, "NP"), Phrase(6, 8, "NP")), model="en"))
    text = ExerciseSet("A", (Exercise(replace(BUS, document="private"), "", rival),)).to_json()
    opened = ExerciseSet.from_json(text)
    assert "private" not in text and opened.to_json() == text
    assert opened.exercises[0].rival.steps == rival.steps
    assert rival_counts(opened.exercises) == [(1, 3, 2)]
    with pytest.raises(NestnpError, match="other words"):
        ExerciseSet("A", (Exercise(KETTLE, "", rival),))


def handin(*moves, token="secret", name="Kim"):
    attempts = [Attempt(e.answer, own) for e, own in zip(PAIR.exercises, moves, strict=True)]
    return write_handin(PAIR, Student(name, attempts, token))


def class_moves(set_id):
    return {name: [a.moves for a in attempts] for name, attempts, _ in store.load_class(set_id)}


def test_files_of_answers_join_the_class_in_any_order_and_touch_no_one_else():
    set_id = store.add_set(PAIR)
    work(set_id, "secret", "Ann", [HINT])
    early, late = handin(["NP D"], []), handin(["NP D", "R"], SOLUTION)
    for text in (early, late, early):
        store.add_handin(set_id, read_handin(PAIR, text))
    assert "secret" not in late
    assert class_moves(set_id) == {"Ann": [[HINT], []], "Kim": [["NP D", "R"], SOLUTION]}
    with pytest.raises(NestnpError, match="different answers"):
        store.add_handin(set_id, read_handin(PAIR, handin([HINT], [])))
    store.remove_student(set_id, read_handin(PAIR, late).token)
    assert list(class_moves(set_id)) == ["Ann"]


def test_answers_of_version_1_open():
    student = read_handin(PAIR, VERSION_1.with_name("answers-v1.json").read_text(encoding="utf-8"))
    assert student_rows([student])[0]["Score"] == 85.7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAIR.to_json(), "not a student’s answers file"),
        (handin([], [])[:-9], "damaged"),
        (handin(["NP D"], []).replace("NP D", "NP"), "each of its 2 pipes"),
        (write_handin(practice_set(), Student("Kim", [])), "another set, “Practice”"),
    ],
)
def test_a_bad_file_of_answers_is_refused_by_name(text, message):
    with pytest.raises(InputError, match=f"^kim.json: .*{message}"):
        read_handin(PAIR, text, "kim.json")


def test_an_exercise_that_is_only_begun_is_not_the_hardest():
    begun = Student("Kim", [Attempt(KETTLE, [HINT]), Attempt(BUS, ["D D D D R D D", *SOLUTION])])
    assert [row["Exercise"] for row in hardest_rows([begun])] == [2, 1]
