"""The built-in exercises and the lesson's sentence. Their trees are model-labelled, in Penn's conventions."""

import re
from dataclasses import replace
from functools import cache

from nestnp.core.exercise_sets import Exercise, ExerciseSet
from nestnp.core.formats import read_string
from nestnp.core.sentence import Sentence

LESSON = """(S (NP (NNP Alice) (CC and) (NNP Ben))
    (VP (VBD took) (NP (NP (DT the) (NN bus)) (PP (TO to) (NP (NNP York))))))"""

# Each note, and its tree.
PRACTICE = {
    "Two of these words make an NP. Build it, then join what is left with R.": """
    (S (NP (DT The) (NN kettle)) (VP (VBD boiled)))""",
    "A determiner, its adjectives and the noun make one flat NP: remove all its pipes in one step.": """
    (S (NP (DT A) (JJ grey) (NN cat)) (VP (VBD watched) (NP (DT the) (NNS pigeons))))""",
    "A preposition stays outside its NP. Here it says where she left them, so it belongs to the verb.": """
    (S (NP (PRP She))
       (VP (VBD left) (NP (PRP$ her) (NNS keys)) (PP (IN on) (NP (DT the) (NN table)))))""",
    "Your first nested NP. Build the small ones before the one around them.": """
    (S (NP (NP (DT The) (NN roof)) (PP (IN of) (NP (DT the) (NN barn)))) (VP (VBZ leaks)))""",
    "Two NPs joined by “and” make a larger one.": """
    (S (NP (NP (DT The) (NN baker)) (CC and) (NP (PRP$ her) (NN apprentice)))
       (VP (VBP start) (ADVP (RB early))))""",
    "An owner is an NP, and the ’s is its last word.": """
    (S (NP (NP (PRP$ My) (NN sister) (POS 's)) (NN bicycle))
       (VP (VBZ has) (NP (DT a) (JJ flat) (NN tyre))))""",
    "Does “with …” describe the noodles, or the eating?": """
    (S (NP (PRP We))
       (VP (VBD ate) (NP (DT the) (NNS noodles)) (PP (IN with) (NP (JJ wooden) (NNS chopsticks)))))""",
    "The same question, with another ending.": """
    (S (NP (PRP We))
       (VP (VBD ate) (NP (NP (DT the) (NNS noodles)) (PP (IN with) (NP (NN peanut) (NN sauce))))))""",
    "A second description of the same person is part of the NP, with both its commas.": """
    (S (NP (NP (NNP Nadia)) (, ,) (NP (PRP$ our) (JJ new) (NN neighbour)) (, ,))
       (VP (VBZ repairs) (NP (JJ old) (NNS clocks))))""",
    "A relative clause belongs to the NP that it describes, and can hold NPs of its own.": """
    (S (NP (NP (DT The) (NN letter))
           (SBAR (WHNP (WDT that)) (S (NP (DT the) (NN postman)) (VP (VBD brought)))))
       (VP (VBD was) (ADJP (JJ wet))))""",
    "Three levels. Which noun does “of the cellar” describe?": """
    (S (NP (NP (DT The) (NN key))
           (PP (TO to) (NP (NP (DT the) (NN door)) (PP (IN of) (NP (DT the) (NN cellar))))))
       (VP (VBD vanished)))""",
    "All of it at once. It was the dog that did the chasing.": """
    (S (NP (NP (DT The) (NN owner))
           (PP (IN of) (NP (NP (DT the) (NN dog))
               (SBAR (WHNP (WDT that))
                     (S (VP (VBD chased) (NP (NP (PRP$ my) (NN aunt) (POS 's)) (NN goat))))))))
       (VP (VBD mended) (NP (NP (DT the) (NN fence)) (CC and) (NP (DT the) (NN gate)))))""",
}


@cache
def lesson_sentence() -> Sentence:
    return _read(LESSON)


@cache
def practice_set() -> ExerciseSet:
    return ExerciseSet("Practice", tuple(Exercise(_read(tree), note) for note, tree in PRACTICE.items()))


def _read(tree: str) -> Sentence:
    (sentence,) = read_string(" ".join(tree.split()), "penn")
    return replace(sentence, text=re.sub(" (?='s|,)", "", " ".join(sentence.words)), offsets=())
