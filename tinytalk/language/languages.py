"""Which language a text is in. English is told by its words alone, so the detector loads only for other text."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from threading import Lock
from typing import TYPE_CHECKING

from tinytalk.language.lexicon import word_class
from tinytalk.language.words import STOP_WORDS, ranks, stems

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

ENGLISH = "en"
FULLY_SUPPORTED = ("es", "de", "fr", "pt", "ru", "zh")
NAMES = {
    "en": "English", "es": "Spanish", "de": "German", "fr": "French", "pt": "Portuguese", "ru": "Russian",
    "zh": "Chinese", "ar": "Arabic", "bg": "Bulgarian", "bn": "Bengali", "ca": "Catalan", "cs": "Czech", "da": "Danish",
    "el": "Greek", "fa": "Persian", "fi": "Finnish", "he": "Hebrew", "hi": "Hindi", "hu": "Hungarian",
    "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "no": "Norwegian",
    "pl": "Polish", "ro": "Romanian", "sv": "Swedish", "ta": "Tamil", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian",
    "ur": "Urdu", "vi": "Vietnamese",
}  # fmt: skip
"""By their ISO 639-1 codes. Text in any other language is taken for the nearest of these."""

_CHARACTERS_READ = 600
_BEFORE_A_PASTE = re.compile(r"[^\n:：\"“«„「]{0,600}")
_FURTHEST_BACK = 4
_NOT_PROSE = re.compile(
    r"```.*?(?:```|$)|`[^`\n]*`|(?a:[\w./:-]*(?:[_=@\\{}<>]|://|\w[.(][a-zA-Z\"']|/\w+/)[!-~]*)", re.S
)
_WORD = re.compile(r"[^\W\d_]+")
_LAST_LATIN, _FIRST_SYLLABLE = "\u1eff", "\u3040"
_AMONG_LATIN = {ENGLISH: 11.0, "es": 8.0, "de": 8.0, "fr": 8.0, "pt": 8.0}
_AMONG_OTHERS = {"ru": 16.0, "zh": 8.0}
"""Head starts, in log odds. A few words fit several neighbouring languages about as well."""
_ENGLISH_SMALL_WORDS = (
    STOP_WORDS | word_class("grammar/chat words") | {"im", "ive", "dont", "go", "ok", "hi", "oh", "dr"}
)
_RARE, _A_PHRASE = 1500, 4
_loading = Lock()


@lru_cache(maxsize=4096)
def language_of(text: str) -> str:
    """One of the codes in `NAMES`. Code, names, figures and anything in doubt are English."""
    prose = _NOT_PROSE.sub(" ", text[:_CHARACTERS_READ])
    found = _WORD.findall(prose)
    if in_another_script := _in_another_script(found):
        return _detected(in_another_script, _AMONG_OTHERS)
    return _detected(prose, _AMONG_LATIN) if _may_not_be_english(found) else ENGLISH


def is_english(text: str) -> bool:
    return language_of(text) == ENGLISH


def is_plainly_english(text: str) -> bool:
    """And not only for want of any other sign, as "ok" and "hola" are."""
    found = _WORD.findall(_NOT_PROSE.sub(" ", text[:_CHARACTERS_READ]).lower())
    known = sum(word in STOP_WORDS or stem in ranks() for word, stem in zip(found, stems(found), strict=True))
    return len(found) > 1 and 3 * known >= 2 * len(found) and is_english(text)


def spoken_in(message: str, earlier: Sequence[str]) -> str | None:
    """The language of a message or, if it shows none, of those before it."""
    return next(filter(None, map(_written_in, [message, *reversed(earlier[-_FURTHEST_BACK:])])), None)


def _written_in(message: str) -> str | None:
    """By the person's own words, which stand before a paste or ask about it afterwards. None for "ok" or a figure."""
    lead = _BEFORE_A_PASTE.findall(message[:600].lstrip())[0]
    last = message.rstrip().rpartition("\n")[2]
    for text in (last if last.endswith(("?", "？")) and last != message.rstrip() else "", lead, message):
        too_few_words = text.isascii() and len(text.split()) < 3
        if is_plainly_english(text) or not (too_few_words or is_english(text)):
            return language_of(text)
    return None


@cache
def stop_words(language: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


def _in_another_script(found: list[str]) -> str:
    """Those words, if they are most of the text. Two characters of Chinese, Japanese or Korean count as a word."""
    others = [word for word in found if not word.isascii() and any(map(_is_of_another_script, word))]
    size = sum(max(sum(letter >= _FIRST_SYLLABLE for letter in word) / 2, 1) for word in others)
    return " ".join(others) if size >= len(found) - len(others) and sum(map(len, others)) > 1 else ""


def _is_of_another_script(letter: str) -> bool:
    return "\u0370" <= letter < "\u1e00" or letter > _LAST_LATIN


def _has_an_accent(word: str) -> bool:
    return not (word.isascii() or _is_of_another_script(word[0]))


def _may_not_be_english(found: list[str]) -> bool:
    """Whether accents and other languages' small words outweigh the English ones. A capital may open a name."""
    plain = list({word.lower() for at, word in enumerate(found) if word == "I" or not (at and word.istitle())})
    known = _english_ranks(plain)
    if len(found) < 2 or all(map(str.istitle, found)) or 4 * len(known) > 3 * len(plain):
        return False
    shared = _small_words().intersection(plain) - {"i"}
    rare = {word for word in shared if len(word) > 1 and known.get(word, _RARE) >= _RARE}
    marked = rare | set(filter(_has_an_accent, plain))
    english = sum(0.3 if word in shared else 1 for word in known.keys() - marked)
    # One word of two letters beside an English one is as likely borrowed: "pain au chocolat".
    borrowed = [len(word) for word in marked] == [2] and english >= 1 and len(plain) <= _A_PHRASE
    return bool(marked) and not borrowed and len(marked) + len(set(plain) - known.keys() - marked) / 2 > english + 0.25


def _english_ranks(plain: list[str]) -> dict[str, int]:
    """Of those words that are common in English. The list has "de" and "la", so the shortest are looked up apart."""
    longer = {word: stem for word, stem in zip(plain, stems(plain), strict=True) if len(word) > 2}
    known = {word: ranks()[stem] for word, stem in longer.items() if stem in ranks()}
    return known | dict.fromkeys(_ENGLISH_SMALL_WORDS.intersection(plain), 0)


@cache
def _small_words() -> frozenset[str]:
    in_latin_letters = ("es", "de", "fr", "pt", "it", "nl", "pl", "sv", "tr", "id")
    return frozenset().union(*map(stop_words, in_latin_letters))


def _detected(prose: str, head_starts: dict[str, float]) -> str:
    with _loading:
        scores = _detector().rank(prose.lower())
    language: str = max(scores, key=lambda each: each[1] + head_starts.get(each[0], 0))[0]
    return language


@cache
def _detector() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE)
    detector.set_languages(list(NAMES))
    return detector
