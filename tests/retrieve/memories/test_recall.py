"""Terse requests against single clauses in a person's own words."""

from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from tests.retrieve.vaults import SAM
from tinytalk.language.intents.questions import read_question
from tinytalk.retrieve.memories.lookups import look_up

TOLD = {
    "nuts": "wren is allergic to pistachios",
    "pills": "im on escitalopram 10mg",
    "debt": "we owe 8200 on the overdraft",
    "split": "me and corin are separating",
    "run": "i get wren from school at 3:20 every day",
    "car": "i drive a peugeot 208",
    "test": "my welding test is at the technical college",
    "hens": "we keep four hens",
    "logs": "errors are tracked in bugsnag",
}
DELICATE = {"pills", "debt", "split"}


def tell(desk, minute, **texts):
    created = (datetime(2026, 3, 1, tzinfo=UTC) + timedelta(minutes=minute)).isoformat()
    for name, text in texts.items():
        words, fields = text if isinstance(text, tuple) else (text, {})
        desk.write(name, words, created=created, **fields)


def ask(desk, text):
    snapshot = desk.vault.scan()
    return look_up(read_question(text), snapshot, SAM, lambda _: (), partial(desk.retriever.later_news, snapshot, SAM))


@pytest.fixture
def life(desk):
    for minute, (name, text) in enumerate(TOLD.items()):
        tell(desk, minute, **{name: text})
    return desk


@pytest.mark.parametrize(
    ("request_", "needed"),
    [
        ("biscuits i could bake for the fete", "nuts"),
        ("plumber has a slot at quarter past 3, take it?", "run"),
        ("get notified when prod starts crashing", "logs"),
        ("is st johns wort ok for me to take", "pills"),
        ("help me plan our spending", "debt"),
    ],
)
def test_a_memory_goes_with_the_subject_that_it_bears_on_and_other_delicate_ones_stay(life, request_, needed):
    sent = life.sent(request_)
    assert needed in sent
    assert sent.keys() & DELICATE <= {needed}


@pytest.mark.parametrize(
    "request_", ["Good evening! How are you?", "where is my welding test", "what should i name my new hen", "thanks"]
)
def test_a_delicate_matter_does_not_go_with_a_request_that_it_has_no_bearing_on(life, request_):
    assert not life.sent(request_).keys() & DELICATE


def test_one_strong_match_goes_alone(life):
    assert life.sent("where is my welding test").keys() == {"test"}


def test_a_question_about_a_whole_subject_gets_all_of_it(life):
    names = "ramipril metformin omeprazole warfarin sertraline prednisolone amlodipine furosemide insulin simvastatin"
    medicines = {
        name: f"i take {name} {n + 1}0mg" for n, name in enumerate(f"{names} codeine aspirin tramadol".split())
    }
    tell(life, 20, **medicines)
    sent = life.sent("what meds am i on?")
    assert sent.keys() >= {*medicines, "pills"}
    assert not sent.keys() & {"debt", "split", "car"}


@pytest.mark.parametrize(
    ("texts", "unrelated", "related"),
    [
        (("Мой брат чинит велосипеды в Казани.", "У меня болит спина."), "Почему идёт дождь?", "Что чинит мой брат?"),
        (
            ("Mein Bruder wohnt in Ulm.", "Ich trinke keinen Tee."),
            "Warum ist das Meer salzig?",
            "Wo wohnt mein Bruder?",
        ),
        (("Mi hermano vive en León.", "Tengo un gato."), "¿Por qué es salado el mar?", "¿Dónde vive mi hermano?"),
    ],
)
def test_two_texts_are_not_alike_for_being_in_one_language(desk, texts, unrelated, related):
    tell(desk, 0, brother=texts[0], other=texts[1], hens="We keep hens.")
    assert not desk.sent(unrelated)
    assert desk.sent(related).keys() == {"brother"}


def test_later_news_goes_after_the_earlier_memory_with_the_rest_of_its_change(life):
    tell(life, 30, sold="sold the peugeot", got="got a dacia instead")
    tell(life, 40, cake="my favourite cake is parkin")
    sent = life.sent("which bulbs fit the 208")
    assert next(name for name in sent if name in ("car", "sold", "got")) == "car"
    assert (sent["car"].later_than, sent["sold"].later_than, sent["got"].later_than) == (None, "car", "car")
    assert "cake" not in sent


def test_a_lookup_gives_later_news_but_none_that_is_private_or_anothers(life):
    tell(life, 30, sold="sold the peugeot last week")
    tell(
        life, 31, hidden=("the peugeot was repossessed", {"scope": "private"}), bos=("sold my peugeot", {"owner": "bo"})
    )
    answer = ask(life, "what do i drive?")
    assert [(v.memory.id, v.later_than) for v in answer.verdicts] == [("car", None), ("sold", "car")]
    assert "Later, you said: “sold the peugeot last week”" in answer.text
    assert not life.sent("which bulbs fit the 208").keys() & {"hidden", "bos"}


@pytest.mark.parametrize(
    ("earlier", "later", "question"),
    [
        ("my cat is called Fig", "my neighbour's cat is called Olive", "what is my cat called?"),
        ("my cat is called Fig", "my brother's cat is called Olive", "what is my cat called?"),
        ("I live in Ghent", "my brother lives in Ghent too", "where do i live?"),
        ("my name is Yusra", ("I am Kurdish", {"key": "none"}), "what is my name?"),
    ],
)
def test_a_likeness_that_changes_nothing_is_not_later_news(desk, earlier, later, question):
    tell(desk, 0, earlier=earlier)
    tell(desk, 1, later=later)
    assert [verdict.memory.id for verdict in ask(desk, question).verdicts] == ["earlier"]


def test_a_terse_change_is_found_by_the_memory_that_it_replaced(life):
    tell(life, 30, old=("the harvest supper is on 3 october", {"status": "superseded"}))
    tell(life, 31, new=("its the 17th now", {"supersedes": "[old]"}))
    sent = life.sent("write a poster for the harvest supper", now=datetime(2026, 3, 2, tzinfo=UTC))
    assert ("new" in sent, "old" in sent) == (True, False)


@pytest.fixture
def family(life):
    tell(life, 20, name="my mum Dilys lives in Bala", age=("shes 81", {"tags": "[mum]"}))
    tell(life, 21, hobby="Dilys breeds canaries", other="corin's mum is a vet", bos=("my mum sails", {"owner": "bo"}))
    tell(life, 22, key="Mother's spare key is with me.", old=("mum lives in Rhyl", {"status": "superseded"}))
    return life


@pytest.mark.parametrize(
    "question",
    [
        "what do you know about my mum?",
        "What have I told you about my mother",
        "tell me everything you know about my mom",
    ],
)
def test_all_that_is_known_about_someone_is_gathered_by_tag_mention_and_name(family, question):
    assert {verdict.memory.id for verdict in ask(family, question).verdicts} == {"name", "age", "hobby", "key"}


@pytest.mark.parametrize("question", ["what do you know about canaries?", "what do you know about my uncle?"])
def test_a_general_or_unknown_subject_is_left_to_the_model(family, question):
    assert ask(family, question) is None


@pytest.mark.parametrize(
    ("text", "tag"), [("i take propranolol", "health"), ("the mortgage is 1240 a month", "money"), ("it was odd", None)]
)
def test_a_statement_has_a_tag_when_its_subject_is_clear(desk, text, tag):
    assert desk.retriever.subject_tag(text) == tag


def test_the_static_model_is_fitted_to_the_subjects_by_itself(open_desk):
    desk = open_desk(second_step=False)
    tell(desk, 0, nuts="im allergic to nuts")
    tell(desk, 1, debt=TOLD["debt"])
    assert desk.sent("a cake recipe for me").keys() == {"nuts"}


def test_a_plan_that_is_over_is_sent_only_when_it_is_asked_about(desk):
    tell(desk, 0, ferry="My ferry to Tallinn is tomorrow.")
    while_planned = {"now": datetime(2026, 3, 1, 12, tzinfo=UTC)}
    afterwards = {"now": datetime(2026, 6, 1, tzinfo=UTC)}
    assert "ferry" in desk.sent("What should I pack for the boat trip?", **while_planned)
    assert not desk.sent("What should I pack for the boat trip?", **afterwards)
    assert "ferry" in desk.sent("When is my ferry to Tallinn?", **afterwards)


def test_a_request_that_names_a_day_gets_its_plans(desk):
    tell(desk, 0, sweep="The chimney sweep comes on 12 March.")
    tell(desk, 1, later="Passport photos are booked for 20 March.")
    assert desk.sent("Should I bake bread tomorrow?", now=datetime(2026, 3, 11, 12, tzinfo=UTC)).keys() == {"sweep"}


def test_what_starts_later_is_not_in_the_profile_until_its_day(desk):
    tell(desk, 0, job="I work at Halden Marine from 1 June.")
    assert not desk.sent("Who wrote Middlemarch?", now=datetime(2026, 3, 11, tzinfo=UTC))


def test_in_a_small_vault_every_strong_match_goes_with_a_task(desk):
    told = {"north": "the garden faces north.", "clay": "the garden soil is heavy clay."}
    tell(desk, 0, **told, slugs="slugs get the lupins in the garden.")
    assert desk.sent("What could I plant in the garden?").keys() == {"north", "clay", "slugs"}
