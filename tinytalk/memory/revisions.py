"""A new figure for something remembered, told so casually that only the vault shows it to matter."""

import re

from tinytalk.domain.memory import Memory
from tinytalk.language.polarity import topic
from tinytalk.language.reader.kinds import Effect
from tinytalk.language.reader.reader import ClauseReader

_FIGURE = re.compile(r"(?<![\w.])\d+(?:[,.:]\d+)*")
_OUTDATES = 0.5


def revises(sentence: str, memory: Memory, reader: ClauseReader) -> bool:
    """ "Just opened the Visa statement and it's 3100" revises "I owe 2400 on the Visa"."""
    new, old = (set(_FIGURE.findall(text.replace(",", ""))) for text in (sentence, memory.text))
    comparable = any(abs(len(one) - len(other)) < 2 for one in new - old for other in old - new)
    if not comparable or not any(term.isalpha() for term in topic(sentence) & topic(memory.text)):
        return False
    return reader.effects([memory.text], [sentence])[0][Effect.OUTDATES] >= _OUTDATES
