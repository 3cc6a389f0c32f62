"""Telling text in another language from English, which is the only one that the embedders know."""

from tinytalk.language.vocabulary import word_set
from tinytalk.language.words import STOP_WORDS, fold, words

# Without accents, and without any that is also an everyday English word.
FOREIGN_STOP_WORDS = word_set("""
    der das den dem ein eine einen einem ich du wir sie ist sind nicht kein keine keinen und oder mit fur von zu auf
    mein meine meinen meiner habe haben wie wo warum wer wann welche bitte auch nach bei aus zum zur kann gibt
    le les une des je tu il elle nous vous est sont suis pas et avec dans sur mon mes qui que quoi quel quelle
    pourquoi ou au aux ce cette ne ai fait de la un en
    el los las una yo es soy esta estoy por para del mi mis tengo tiene como donde cual cuando quien muy pero se
    os uma eu nao sou meu minha tenho tem onde qual quando quem em da na voce
    lo gli io sono che di della mio mia ho perche cosa dov nel
    het een ik niet mijn heb heeft wat waar waarom hoe voor zijn naar
    jag och inte ar att jeg og ikke hva hvad hvor varfor mitt
    nie jest sie moj moja jak gdzie dlaczego czy jestem
    bir ve bu icin benim nedir neden nerede saya yang tidak apa dengan
    и в во не на я ты он она мы вы что как где почему когда кто у меня мне мои моя мое с со по из за это а но для
    """)
_LAST_LATIN = "\u024f"
_CHARACTERS_READ = 600


def is_foreign(text: str) -> bool:
    """By its script or, in Latin letters, by having more of another language's small words than of English ones."""
    text = text[:_CHARACTERS_READ]
    found = set(words(text))
    english, foreign = len(found & STOP_WORDS), len(found & FOREIGN_STOP_WORDS)
    if not text.isascii():
        letters = [letter for letter in fold(text) if letter.isalpha()]
        if 2 * sum(letter > _LAST_LATIN for letter in letters) > len(letters):
            return True
    accented = any(letter.isalpha() and not letter.isascii() for letter in text)
    return foreign > english and foreign + accented > 1
