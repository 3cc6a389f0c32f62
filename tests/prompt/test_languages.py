"""Allergies and diets hold in the language of the reply, whichever language they were told in."""

import json

import pytest

from tests.prompt.test_holding import DINNER, play, sent
from tinytalk.language.instructions.demands import read_demands
from tinytalk.language.languages import FULLY_SUPPORTED
from tinytalk.language.lexicon import table
from tinytalk.prompt.asked import asked_of_replies
from tinytalk.prompt.holding import WITHHELD, Hold
from tinytalk.prompt.reminder import reminder
from tinytalk.prompt.rules import allergy_rules, rules_for, unchecked

PEANUTS, VEGETARIAN, VEGAN, COELIAC = "I'm allergic to peanuts.", "I'm vegetarian.", "I'm vegan.", "I'm coeliac."
ASK = {
    "es": "¿Qué puedo hacer para cenar esta noche?",
    "de": "Was soll ich heute Abend kochen?",
    "fr": "Qu'est-ce que je peux préparer pour le dîner ?",
    "pt": "O que posso fazer para o jantar hoje?",
    "ru": "Что приготовить на ужин?",
    "zh": "今天晚饭吃什么好？",
}
ITALIAN = "Che cosa posso cucinare stasera per gli amici?"


def test_every_entry_has_a_column_for_each_language():
    glossary = table("glossary")
    entries = {"endings": glossary["endings"]} | glossary["things"] | glossary["words"]
    assert [name for name, entry in entries.items() if entry.count("|") + 1 != len(FULLY_SUPPORTED)] == []


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    ("language", "saved", "kept", "breach"),
    [
        ("es", PEANUTS, "Sin sal, añade ", "maní tostado."),
        ("es", VEGETARIAN, "Haz tacos de ", "carne picada."),
        ("es", VEGETARIAN, "En lugar de pollo, ", "atún."),
        ("de", PEANUTS, "Dazu passt eine ", "Erdnusssoße."),
        ("de", VEGETARIAN, "Nimm 500 g ", "Rinderhack."),
        ("de", VEGAN, "Koche ", "Milchreis."),
        ("fr", PEANUTS, "Ajoutez de l'huile d'", "arachide."),
        ("fr", COELIAC, "Servez avec du ", "pain."),
        ("pt", PEANUTS, "Sirva com ", "amendoins."),
        ("pt", "I keep halal.", "Junte o ", "presunto."),
        ("ru", PEANUTS, "Подайте с ", "арахисовым соусом."),
        ("ru", VEGETARIAN, "Запеките ", "курицу."),
        ("zh", PEANUTS, "试试不含糖的", "花生酱。"),
        ("zh", VEGETARIAN, "可以做番茄炖", "牛肉。"),
    ],
)
def test_a_limit_told_in_english_is_said_again_and_steers_a_reply_in_another_language(
    language, saved, kept, breach, size
):
    assert reminder(rules_for([sent(saved)], ASK[language]))
    assert play(saved, kept + breach, ASK[language], size)[1] == kept


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    ("language", "saved", "reply"),
    [
        ("es", PEANUTS, "Como tienes alergia al maní, aquí va una receta sin nueces ni cacahuetes."),
        ("es", VEGAN, "Usa leche de coco y queso vegano."),
        ("es", COELIAC, "Haz pasta sin gluten con harina de arroz."),
        ("de", PEANUTS, "Wegen deiner Erdnussallergie: ein erdnussfreies Curry ohne Erdnüsse."),
        ("de", VEGAN, "Ein Genuss mit Kokosmilch, Eis und Muskatnuss."),
        ("fr", "I'm allergic to nuts.", "Un plat sans noix, avec de la noix de coco et de la noix de muscade."),
        ("pt", PEANUTS, "Uma receita sem amendoim."),
        ("ru", VEGAN, "Суп без мяса, рыбы и яиц, на кокосовом молоке."),
        ("zh", VEGETARIAN, "这道菜不含肉，加一点肉桂和鸡蛋。"),
        ("zh", PEANUTS, "因为你对花生过敏，请避免花生。"),
    ],
)
def test_a_thing_that_is_left_out_or_only_looks_alike_is_shown(language, saved, reply, size):
    assert play(saved, reply, ASK[language], size)[0] == reply


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    ("language", "reply", "shown"),
    [
        ("es", "Haz arroz. Añade cacahuetes. Sirve.", f"Haz arroz. {WITHHELD} Sirve."),
        ("es", "Make rice. Add peanuts.", f"Make rice. {WITHHELD}"),
        ("zh", "先煮饭。加入花生。完成。", f"先煮饭。{WITHHELD}完成。"),
    ],
)
def test_an_allergen_that_cannot_be_steered_round_is_withheld(language, reply, shown, size):
    assert play(PEANUTS, reply, ASK[language], size, can_go_back=False)[0] == shown


def test_the_model_is_given_the_allergens_name_in_the_language_of_the_reply():
    assert reminder(rules_for([sent(PEANUTS)], ASK["zh"])) == "Without peanuts (花生)."


def test_json_in_another_language_stays_json_without_the_allergen():
    hold = Hold(allergy_rules([sent(PEANUTS).memory], ASK["es"], as_json=True), can_go_back=False)
    reply = json.dumps({"platos": ["Sopa", "Arroz con cacahuetes"]})
    shown = "".join(hold.take(letter).shown for letter in reply) + hold.take("", ended=True).shown
    assert json.loads(shown) == {"platos": ["Sopa", WITHHELD]}


@pytest.mark.parametrize(
    ("text", "names", "whose"),
    [
        ("Soy alérgica a los cacahuetes y al kiwi.", "peanuts, kiwi", ()),
        ("Soy vegetariano", "meat, fish, shellfish", ()),
        ("No como cerdo.", "pork", ()),
        ("Mi hijo es celíaco.", "gluten", ("son",)),
        ("Ich habe eine Erdnussallergie.", "peanuts", ()),
        ("Ich bin gegen Sesam und Eier allergisch.", "sesame, eggs", ()),
        ("Ich esse kein Fleisch, aber ich liebe Fisch.", "meat", ()),
        ("Je suis intolérante au lactose.", "dairy", ()),
        ("Ma fille est allergique aux œufs.", "eggs", ("daughter",)),
        ("Tenho alergia a camarão.", "prawns", ()),
        ("У меня аллергия на орехи.", "tree nuts, peanuts", ()),
        ("Я не ем мясо.", "meat", ()),
        ("我对花生和芝麻过敏。", "peanuts, sesame", ()),
        ("我吃素。", "meat, fish, shellfish", ()),
        ("Ya no soy vegetariano.", "", ()),
        ("Ich habe keine Allergie gegen Nüsse.", "", ()),
        ("Je ne suis pas allergique aux noix.", "", ()),
        ("Compré un queso vegano muy bueno.", "", ()),
        ("¿Soy alérgico al huevo?", "", ()),
        ("我对花生不过敏。", "", ()),
    ],
)
def test_a_limit_is_read_in_each_language(text, names, whose):
    bans = read_demands(text).bans
    assert ", ".join(ban.group.name for ban in bans) == names
    assert all(ban.whose == whose for ban in bans)


def test_a_limit_told_in_one_language_holds_in_english_and_in_a_third():
    saved = "У меня аллергия на арахис."
    assert play(saved, "Add peanuts.", DINNER, can_go_back=False)[0] == WITHHELD
    assert play(saved, "Gib Erdnüsse dazu.", ASK["de"], can_go_back=False)[0] == WITHHELD


def test_anothers_limit_holds_for_a_request_that_names_them():
    son = [sent("My son is allergic to eggs.")]
    assert reminder(rules_for(son, "¿Qué le preparo de cena a mi hijo?"))
    assert not rules_for(son, ASK["es"])


@pytest.mark.parametrize(
    ("saved", "ask", "reply", "missed"),
    [
        (PEANUTS, ITALIAN, "Puoi preparare gli spaghetti con le arachidi e il pomodoro.", True),
        (PEANUTS, DINNER, "Puedes preparar una sopa de verduras con arroz.", True),
        ("I'm allergic to lychee fruit.", ASK["es"], "Puedes preparar una sopa de verduras con arroz.", True),
        ("Sono allergico alle arachidi e alle noci.", DINNER, "Make a soup.", True),
        (PEANUTS, ASK["es"], "Puedes preparar una sopa de verduras con arroz.", False),
        (PEANUTS, DINNER, "Make a soup.", False),
    ],
)
def test_a_reply_that_could_not_be_read_is_known_to_be_unchecked(saved, ask, reply, missed):
    assert bool(unchecked(rules_for([sent(saved)], ask), reply)) == missed


def test_an_allergen_that_the_glossary_lacks_is_reported_when_it_is_saved():
    assert "cannot be checked" in asked_of_replies("Soy alérgico a los cacahuetes y al lichi.")
