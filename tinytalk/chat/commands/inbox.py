"""Commands that answer offers."""

import re
from dataclasses import replace

from tinytalk.chat import inbox as offered
from tinytalk.chat import saving
from tinytalk.chat.commands.call import Call
from tinytalk.chat.result import Turn
from tinytalk.errors import TinyTalkError
from tinytalk.language import dates
from tinytalk.language.statements import Statement
from tinytalk.settings import store_setting
from tinytalk.text import counted, excerpt, quoted

_NUMBERS = re.compile(r"\d{1,4}(?:[ ,]+\d{1,4})*")
_REWORDED = re.compile(r"(\d{1,4}):\s*(\S.*)", re.S)


def inbox(call: Call) -> Turn:
    waiting = call.session.memory.inbox.waiting()
    call.session.conversation.offers = {number: offer.text for number, offer in enumerate(waiting, 1)}
    if not waiting:
        return Turn(reply="No offer is waiting.")
    lines = [_listed(number, offer) for number, offer in enumerate(waiting, 1)]
    how = "/keep or /dismiss answers all of them, or those whose numbers follow. /keep 1: TEXT rewords one."
    return Turn(reply="\n".join([f"{counted(len(waiting), 'offer is', 'offers are')} waiting:", *lines, how]))


def _listed(number: int, offer: Statement) -> str:
    day = f"  ({dates.day(offer.said)})" if offer.said else ""
    source = f"\n   from {quoted(offer.message, 160)}" if offer.message else ""
    return f"{number}. {excerpt(offer.text, 400)}{day}{source}"


def keep(call: Call) -> Turn:
    reworded = _REWORDED.fullmatch(call.text)
    chosen = _chosen(call, reworded[1] if reworded else call.text)
    return saving.turn_for(offered.keep(call.session, chosen, reworded[2] if reworded else None, call.listen))


def dismiss(call: Call) -> Turn:
    chosen = _chosen(call, call.text)
    offered.dismiss(call.session, chosen)
    return Turn(reply=f"Dismissed {', '.join(map(quoted, chosen))}. It will not be offered again.")


def autosave(call: Call) -> Turn:
    session, word = call.session, call.text.lower()
    if word not in ("", "on", "off"):
        raise TinyTalkError("Type it like this: /autosave on, or /autosave off")
    if word:
        store_setting("auto_save", word == "on")
        session.settings = replace(session.settings, auto_save=word == "on")
    does = "saves what it notices by itself, as inferred" if session.settings.auto_save else "offers what it notices"
    return Turn(reply=f"TinyTalk {does}.")


def _chosen(call: Call, which: str) -> list[str]:
    """Numbers are those last shown, under a reply or by /inbox."""
    offers = call.session.conversation.offers
    if which.lower() in ("", "all") and offers:
        return list(offers.values())
    numbers = [int(number) for number in re.findall(r"\d+", which)] if _NUMBERS.fullmatch(which) else []
    if numbers and offers.keys() >= set(numbers):
        return [offers[number] for number in dict.fromkeys(numbers)]
    numbered = f" ({', '.join(map(str, offers))})" if 0 < len(offers) <= 20 else ""
    raise TinyTalkError(
        f"There is no such offer: {counted(len(offers), 'is', 'are')} open{numbered}. /inbox lists all that wait."
    )
