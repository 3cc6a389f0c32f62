"""Whether two statements say the same thing in other words. It errs towards no, since yes drops one of them."""

import re
from functools import lru_cache

from tinytalk.language.instructions.kinds import FROM_NOW_ON, is_instruction
from tinytalk.language.sentences import spell_out
from tinytalk.language.vocabulary import SPELLINGS, word_set
from tinytalk.language.words import stems

_LONGEST = 600
# A sign is part of what is said: -20, .5, O-.
_WORD = re.compile(
    r"(?:(?<![\w.])\.(?=\d))?[^\W_]+(?:[.,:/@-][^\W_]+)*(?:[+#%]+|-(?![\w-]))?|-(?= ?[\d.$£€])|[^\w\s.,;:!'\"()。-]"
)
_LEAD_IN = re.compile(
    r"(?:(?:[*+>]|-(?! \d)|oh|ok|okay|yes|yeah|well|btw|fyi|actually|also|and|but|so|now|currently|by the way|please)"
    r"[,:!]? )*"
)
_EMPHASIS = word_set("a an the really very absolutely totally definitely truly actually honestly still please do does")
_ONE_WORD = SPELLINGS | {"love": "like", "enjoy": "like", "adore": "like", "dislike": "hate", "detest": "hate"}
_ORDERING = word_set("you use using give put include add any ever always me more again in your replies answers")
_FORBIDDING = word_set("never not no stop avoid")


def spelt_words(text: str) -> list[str]:
    """Each word and figure in one spelling, with its sign. "Sister's" and "sister-in-law" are not "sister"."""
    return [SPELLINGS.get(word, word) for word in _WORD.findall(spell_out(text).replace("'s", "s"))]


def telltale(text: str) -> str:
    """A few letters that any rewording of the text has too, for a quick first look through many memories."""
    unchanged = (word for word in gist(text)[-3:] if word.isascii() and word not in _ONE_WORD.values())
    return max((word[:-2] for word in unchanged if word[:-2] in text.casefold()), key=len, default="")


@lru_cache(maxsize=4096)
def gist(text: str) -> tuple[str, ...]:
    """Equal for rewordings: contractions, emphasis, spelling, and the ways of giving one order."""
    spelt = spell_out(text)
    if len(spelt) > _LONGEST:
        return (spelt,)
    order = is_instruction(text)
    spelt = re.sub(rf"\b{FROM_NOW_ON}\b", " ", _LEAD_IN.sub("", spelt, count=1)).replace("can not stand", "hate")
    words = [_ONE_WORD.get(word, word) for word in _WORD.findall(spelt.replace("'s ", "s ")) if word not in _EMPHASIS]
    if order:
        words = stems(["not" if word in _FORBIDDING else word for word in words if word not in _ORDERING])
    # A letter can be a value: a blood group, a vitamin, a flat.
    lettered = re.findall(r"(?<=\w )A\b", text)
    return (*words, *lettered) or (spelt,)
