import subprocess
import sys

import pytest

from tinytalk.language.languages import language_of

ENGLISH = [
    "flights to LA", "We met at the Café Zoë.", "my son is in Los Angeles", "What does спасибо mean?", "soy milk",
    "pain au chocolat recipe", "I am a vet", "im vegan", "no eggs", "We live in Kautokeino.", "ok", "", "???", "42",
    "Maëlys Le Goff",
    "for x in range(10): print(x)", "fix this ```\nde = la + el\n```", "https://example.es/de/la/casa", "π is 3.14",
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("soy vegetariano", "es"),
        ("dame una receta fácil", "es"),
        ("El 2 de marzo me operan de la rodilla.", "es"),
        ("¿por qué falla `user.save()` en mi código?", "es"),
        ("Wo ist mein Schlüssel?", "de"),
        ("was koche ich heute", "de"),
        ("où est la clé", "fr"),
        ("j'habite à Lyon", "fr"),
        ("tenho dois gatos", "pt"),
        ("Где ключи?", "ru"),
        ("у меня сервер на postgres 14", "ru"),
        ("钥匙在哪里", "zh"),
        ("我用Python写代码", "zh"),
        ("ik heb een hond", "nl"),
        ("猫を飼っています", "ja"),
        ("Де мої ключі від квартири?", "uk"),
        *((text, "en") for text in ENGLISH),
    ],
)
def test_the_language_of_a_message_is_found(text, language):
    assert language_of(text) == language


def test_english_never_loads_the_detector():
    code = (
        "import sys; from tinytalk.language.languages import language_of; "
        f"[language_of(text) for text in {ENGLISH!r}]; print('py3langid' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
