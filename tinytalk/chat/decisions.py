"""Keeping what the assistant said: the option that the person chose, or a whole reply that they asked to have saved."""

from collections.abc import Sequence

from tinytalk.chat.own_answers import ALSO_TOLD, NO_EVIDENCE
from tinytalk.domain.transcript import ACKNOWLEDGEMENT
from tinytalk.language.intents.follow_ups import leans, own_words
from tinytalk.language.options import DECISION, chosen_from, options_in, places_in
from tinytalk.language.reading import LIKELY, Kind, Reading, Stretch
from tinytalk.language.secrets import holds_secret
from tinytalk.language.statements import Statement
from tinytalk.prompt.page import Exchange
from tinytalk.text import excerpt, quoted

_FURTHEST_BACK = 3
_LONGEST_PURPOSE, _LONGEST_OPTION, _LONGEST_TITLE = 160, 200, 80
_MAY_DECIDE = 0.35


def with_the_choice(told: Sequence[Statement], reading: Reading, history: Sequence[Exchange]) -> list[Statement]:
    """ "The second one" is offered as that option, with what it was for. If that cannot be told, it is not offered."""
    if not ((deciding := _deciding(reading)) and history):
        return list(told)
    choice = " ".join(stretch.words for stretch in deciding)
    points = bool(places_in(choice, 0)) and any(stretch.leans >= LIKELY for stretch in deciding)
    agrees = not points and own_words(choice) <= 2 and all(stretch.leans >= LIKELY for stretch in deciding)
    others = [each for each in told if not any(stretch.words.strip(".!, ") in each.text for stretch in deciding)]
    if decided := _decided(choice, history, agrees=agrees):
        return [*others, decided]
    return others if points else list(told)


def with_the_option_named(reading: Reading, history: Sequence[Exchange]) -> str:
    """The message as the model is to get it. Told only "the last one", a small model gives its list again."""
    choice = " ".join(stretch.words for stretch in _deciding(reading))
    options = _last_options(history)[0] if places_in(choice, 0) else []
    if option := chosen_from(options, choice):
        return f"{reading.text}\n\n(I choose {quoted(option, _LONGEST_OPTION)}. Go on with that one alone.)"
    return reading.text


def _deciding(reading: Reading) -> list[Stretch]:
    return [stretch for stretch in reading.stretches if stretch.chances[Kind.DECISION] >= _MAY_DECIDE]


def _last_options(history: Sequence[Exchange]) -> tuple[list[str], Sequence[Exchange]]:
    """With the turns up to the one that set them out. What TinyTalk quotes as evidence is no list of options."""
    for at in range(len(history))[: -_FURTHEST_BACK - 1 : -1]:
        if history[at].reply.startswith(NO_EVIDENCE):
            break
        if options := options_in(history[at].reply.partition(ALSO_TOLD)[0]):
            return options, history[: at + 1]
    return [], history


def _decided(choice: str, history: Sequence[Exchange], *, agrees: bool) -> Statement | None:
    """One of the last options that were set out or, with none, a short reply that the person only `agrees` to."""
    options, up_to_them = _last_options(history)
    if options:
        option = chosen_from(options, choice)
        return _decision(option, up_to_them) if option else None
    reply = history[-1].reply
    proposes = len(reply) <= _LONGEST_OPTION and not reply.startswith((ACKNOWLEDGEMENT, *NO_EVIDENCE))
    return _decision(reply, history) if agrees and proposes else None


def saved_reply(history: Sequence[Exchange]) -> str:
    """The last reply, word for word, under a title."""
    return f"The assistant's reply to {quoted(_purpose(history), _LONGEST_TITLE)}:\n\n{history[-1].reply.strip()}"


def _decision(option: str, history: Sequence[Exchange]) -> Statement:
    chosen, purpose = excerpt(option, _LONGEST_OPTION).rstrip("."), quoted(_purpose(history), _LONGEST_PURPOSE)
    text = f"{DECISION}{chosen}. Chosen for {purpose}"
    return Statement(text, secret=holds_secret(text))


def _purpose(history: Sequence[Exchange]) -> str:
    """The last message that has a subject of its own, as "three more" and "shorter" have not."""
    messages = [exchange.message for exchange in reversed(history)]
    return next((message for message in messages if own_words(message) > 1 and not leans(message)), messages[0])
