import numpy as np
import pytest

from tinytalk.language.intents.closeness import wants_all
from tinytalk.language.subjects.classifier import chances, weights_for_minilm
from tinytalk.language.subjects.topics import subjects, topics
from tinytalk.models.embedders import load_encoder


def test_every_topic_bears_only_on_subjects_that_exist():
    assert {name for topic in topics() for name in topic.bears_on} <= subjects().keys()


def test_the_weights_are_those_of_the_text_as_it_stands():
    weights = weights_for_minilm()
    for matrix, lists in ((weights.subject, subjects().values()), (weights.topic, [t.examples for t in topics()])):
        assert matrix.shape[1] == len(lists)
        means = load_encoder().embed([text for examples in lists for text in examples[:4]]).reshape(len(lists), 4, -1)
        assert (chances(matrix, means.mean(axis=1)).argmax(axis=1) == np.arange(len(lists))).mean() > 0.95


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        *(
            (text, True)
            for text in ["what meds am i on?", "List my debts", "what are my hobbies", "which days do i work"]
        ),
        *((text, False) for text in ["what is my dose", "what class do i take", "where are the keys"]),
    ],
)
def test_a_question_about_a_whole_subject_is_told_from_one_about_a_single_thing(text, wanted):
    assert wants_all(text) is wanted
