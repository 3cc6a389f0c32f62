import pytest

from tinytalk.language.learned import multilingual
from tinytalk.models.backend import ModelError

TOLD = {
    "dog": "Mi perra se llama Canela y tiene diez años.",
    "car": "Ich fahre einen alten Volvo mit Dieselmotor.",
    "piano": "Je joue du piano depuis mon enfance.",
    "garden": "Я выращиваю помидоры в теплице.",
    "key": "备用钥匙在花盆下面。",
    "bank": "My savings are with the Nationwide bank.",
}


@pytest.mark.parametrize(
    ("request_", "wanted"),
    [
        ("How old is my dog?", "dog"),
        ("Which car do I drive?", "car"),
        ("Qual instrumento de música eu toco?", "piano"),
        ("Welches Gemüse baue ich im Garten an?", "garden"),
        ("Where is the spare key?", "key"),
        ("В каком банке лежат мои деньги?", "bank"),
    ],
)
def test_a_fact_told_in_one_language_serves_a_request_in_another(desk, request_, wanted):
    for number, text in enumerate(TOLD.values()):
        desk.write(f"m{number}", text)
    assert [verdict.text for verdict in desk.sent(request_).values()][:1] == [TOLD[wanted]]


def test_the_static_model_alone_crosses_languages_too(open_desk):
    desk = open_desk(second_step=False)
    for number, text in enumerate(TOLD.values()):
        desk.write(f"m{number}", text)
    for request, wanted in (("Where is the spare key?", "key"), ("В каком банке лежат мои деньги?", "bank")):
        assert [verdict.text for verdict in desk.sent(request).values()][:1] == [TOLD[wanted]]


@pytest.mark.parametrize(
    ("told", "request_"),
    [
        ("Tengo dos bicicletas.", "¿dónde está la bicicleta?"),
        ("Meine Katzen fressen Thunfisch.", "Was mag die Katze?"),
        ("Сестра живёт в Омске.", "Что подарить сестре?"),
        ("我的猫叫团子。", "猫能吃鱼吗"),
        ("Mi tortuga se llama Cleta.", "Who is Cleta?"),
        ("Cleta is a tortoise.", "¿Qué le doy de comer a Cleta?"),
    ],
)
def test_words_alone_match_other_forms_of_a_word_and_a_name_in_any_language(desk, told, request_):
    desk.write("a", told)
    desk.write("b", "La oficina está en el centro.")
    desk.restart(load=False)
    assert desk.sent(request_).keys() == {"a"}


def test_a_delicate_matter_is_held_back_in_another_language_too(desk):
    desk.write("debt", "Le debo doce mil euros al banco y no puedo pagar la deuda.")
    assert not desk.sent("¿Qué nombre le pongo a mi gallina?")
    assert desk.sent("¿Debería pedir otro préstamo?")


def test_a_model_that_did_not_load_is_a_warning_and_leaves_nothing_in_the_index(desk, monkeypatch):
    def refuse(_):
        raise ModelError("There is no network.")

    desk.write("a", TOLD["dog"])
    with monkeypatch.context() as patch:
        patch.setattr(multilingual, "_network", refuse)
        desk.restart()
        [warning] = desk.select("How old is my dog?").warnings
        assert "no network" in warning
    desk.restart()
    assert desk.sent("How old is my dog?")
