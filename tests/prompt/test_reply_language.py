import pytest

from tinytalk.prompt.reply_language import reply_language

LETTER = "Estimada vecina, le escribo para avisarle de que mañana cortarán el agua en todo el edificio."


@pytest.mark.parametrize(
    ("message", "earlier", "memories", "language"),
    [
        ("Was soll ich heute kochen?", [], [], "German"),
        ("今晚吃什么？", ["What can I cook?"], [], "Chinese"),
        ("ok", ["Что приготовить на ужин?"], [], "Russian"),
        ("What can I cook tonight?", [], ["soy vegetariano y no como huevo"], "English"),
        ("¿Qué significa esto? «I live on the third floor and the lift has been broken for a week»", [], [], "Spanish"),
        ("What can I cook tonight?", ["¿Qué ceno hoy?"], ["I am vegetarian"], None),
        ("um so", ["What can I cook?"], [], None),
        ("hola", [], ["soy vegetariano y no como huevo"], None),
        (f"Sum this up: {LETTER}", [], [], None),
        (f"{LETTER}\n\nWhat does she want?", [], [], None),
    ],
)
def test_the_language_is_that_of_the_persons_own_words(message, earlier, memories, language):
    line = reply_language(message, earlier, memories, "")
    assert line.startswith(f"Reply in {language},") if language else not line


def test_a_standing_wish_for_a_language_is_not_overruled():
    assert not reply_language("Was soll ich heute kochen?", [], [], "Always answer in English.")
