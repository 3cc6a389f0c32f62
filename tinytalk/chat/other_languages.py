"""Requests in other languages than English. No pattern knows their wordings, so the reader's kinds alone decide."""

import re
from dataclasses import replace

from tinytalk.chat.hearing import asks_to_forget
from tinytalk.language import dates
from tinytalk.language.dates.asking import AgendaQuestion
from tinytalk.language.dates.other_languages import in_english
from tinytalk.language.intents.confidences import Confidence
from tinytalk.language.intents.forget_requests import ForgetRequest
from tinytalk.language.intents.intent import Intent
from tinytalk.language.intents.save_options import SaveRequest, asks_for_privacy
from tinytalk.language.languages import is_english
from tinytalk.language.reading import LIKELY, Context, Kind, Reading, Stretch
from tinytalk.language.stemming import telling_terms, telling_words
from tinytalk.memory.service import MemoryService

_MAY_TELL, _SURE, _SURE_BESIDE_A_SUBJECT = 0.3, 0.85, 0.99
_ENDS_THE_REQUEST = re.compile(r"\w+[,:]")
_A_COURTESY = 12
"""So few characters beside a request only say please, or join it to the next words."""
_LOOSE_ENDS = " \n,;:，、；："


def is_for_the_reader(intent: Intent) -> bool:
    """English words that ask for something count in any message: "Remember this: vivo en Lugo"."""
    return intent.own_words and not (intent.save or intent.forget or intent.command or is_english(intent.text))


def understood(intent: Intent, reading: Reading, context: Context, memory: MemoryService) -> Intent:
    if context.in_a_scene:
        return intent
    if reading.has(Kind.OFF_THE_RECORD):
        alone = not _besides(reading, Kind.OFF_THE_RECORD)
        # By itself it may mean the last message or the next. The last is struck only if it told something.
        last = alone and memory.reader().read(context.before).telling >= LIKELY
        return replace(intent, confidence=Confidence(last=last, next=alone))
    if reading.has(Kind.FORGET):
        return replace(intent, forget=_to_forget(reading))
    if reading.has(Kind.SAVE) and not asks_to_forget(reading, memory.reader()) and (save := _to_save(reading)):
        return Intent(text=intent.text, save=save, asked=save.rest)
    if reading.has(Kind.AGENDA) and not _besides(reading, Kind.AGENDA):
        return replace(intent, agenda=_agenda_question(reading, memory))
    return intent


def _besides(reading: Reading, kind: Kind) -> list[Stretch]:
    return [s for s in reading.stretches if s.chances[kind] < LIKELY and (s.telling >= LIKELY or _says_something(s))]


def _says_something(stretch: Stretch) -> bool:
    return len(stretch.words.encode(errors="replace")) > _A_COURTESY


def _to_forget(reading: Reading) -> ForgetRequest:
    """Words beside the request that tell something say what is meant. Any others are for the model."""
    if all(each.telling >= LIKELY for each in _besides(reading, Kind.FORGET)):
        return ForgetRequest(reading.text, guessed=True)
    words = " ".join(each.words for each in reading.stretches if each.chances[Kind.FORGET] >= LIKELY)
    return ForgetRequest(words, whole=False, guessed=True)


def _to_save(reading: Reading) -> SaveRequest | None:
    """From the first words that tell something to the last, so that no condition between them is lost."""
    besides = _besides(reading, Kind.SAVE)
    told = [each for each in besides if each.telling >= _MAY_TELL]
    if not told:
        return None if besides else SaveRequest("", vague=True)
    # "Remind me on Thursday that…" has its day in the request.
    dated = [s for s in reading.stretches if s.chances[Kind.SAVE] >= LIKELY and in_english(s.words, reading.text).days]
    start, end = min(s.start for s in (*told, *dated)), max(s.end for s in (*told, *dated))
    rest = " ".join(each.words for each in besides if not start <= each.start < end)
    # The reader may cut a word early, as in "Запомни по | секрету, что…".
    clipped = _ENDS_THE_REQUEST.match(reading.text, start) if start else None
    private = asks_for_privacy(reading.text[: clipped.end() if clipped else start])
    return SaveRequest(reading.text[start:end].strip(_LOOSE_ENDS), rest=rest or None, private=private)


def _agenda_question(reading: Reading, memory: MemoryService) -> AgendaQuestion | None:
    """ "When does the farrier come?" is left to the model, if a memory speaks of him."""
    text = reading.text
    days = dates.days_named(text, memory.audience.now, longest=None)
    # A word beside the day may be "plans", but also "cook". In doubt the model answers, and gets that day's plans.
    if reading.chance(Kind.AGENDA) < (_SURE_BESIDE_A_SUBJECT if days and len(telling_words(text)) > 1 else _SURE):
        return None
    if days:
        return AgendaQuestion(tuple(days))
    nearest = memory.nearest(text)
    return None if nearest and telling_terms(text).keys() & telling_terms(nearest.text).keys() else AgendaQuestion()
