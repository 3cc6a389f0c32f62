"""What is said when a request to forget deletes nothing, and its way into the inbox."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tinytalk.domain.memory import Memory
from tinytalk.domain.receipt import Outcome, Receipt
from tinytalk.memory.naming import names_offer
from tinytalk.memory.receipts import receipt
from tinytalk.memory.service import MemoryService
from tinytalk.text import counted, quoted

_MOST_SHOWN = 8
_WHOLE = 600


def question(opening: str, memories: Sequence[Memory]) -> Receipt:
    """Asks whether to forget them. A yes reaches only those that are shown."""
    shown = memories[:_MOST_SHOWN]
    each = [f"{quoted(memory.text, _WHOLE)} ({memory.id})" for memory in shown]
    if len(shown) == 1:
        asked = f"Forget {each[0]}? Say yes, or use /forget with its id."
    else:
        listed = "; ".join(f"{number}. {one}" for number, one in enumerate(each, 1))
        asked = f"Forget these? {listed}. Say yes for all {len(shown)}, or the numbers of those to forget."
    more = f" {len(memories) - len(shown):,} more match too." if len(memories) > len(shown) else ""
    made = receipt(Outcome.NOT_SAVED, f"{opening} {asked}{more}", private=any(memory.private for memory in shown))
    return replace(made, asks_about={memory.id: memory.text for memory in shown})


def withdraw(words: str, memory: MemoryService, unwritten: Iterable[str] = ()) -> list[str]:
    """Take the offers that the words name out of the inbox. `unwritten` are those of an unsaved conversation."""
    offers = dict.fromkeys([*(offer.text for offer in memory.inbox.waiting()), *unwritten])
    named = [offer for offer in offers if names_offer(words, offer)]
    memory.inbox.erase(named)
    return named


def withdrawn(offers: Sequence[str]) -> str:
    return f"the offer of {', '.join(map(quoted, offers))} is withdrawn."


def only_hinted(words: str, memory: MemoryService, offers: Sequence[str] = ()) -> Receipt:
    """Where a yes could as well be an answer to the model's reply, it takes a command to delete."""
    nearest, waiting = memory.nearest(words), len(memory.inbox.waiting())
    said = [
        f"{withdrawn(offers)} No memory was forgotten." if offers else "nothing was forgotten, and nothing was saved.",
        f"/forget {nearest.id} removes {quoted(nearest.text)}." if nearest else "/memory lists what there is.",
        *[f"/inbox has {counted(waiting, 'offer')}."] * bool(waiting),
    ]
    return receipt(Outcome.NOT_SAVED, " ".join(said), private=bool(nearest and nearest.private))
