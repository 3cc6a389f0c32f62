"""A request to keep what is said off the record."""

import re
from dataclasses import dataclass

from tinytalk.language.lexicon import word_class
from tinytalk.language.sentences import both_ends, spell_out
from tinytalk.language.words import content_words, words

_ENDS = r"(?= ?(?:[^\w\s']|$)| (?:please|pls|thanks|lol|btw|but|and|because|though|tho|ok|okay|i|my|we)\b)"
_NOT_STORE = (
    r"(?:(?<!\bi )(?<!we )(?<!they )(?<!you )(?:do not|never)"
    r"|(?:rather|prefer) (?:that )?you (?:did |do )?not|(?:do not want|ask) you (?:not )?to)"
    r" (?:\w+ or )?(?:store|save|record|log|keep|remember|retain|write|note)(?: down)?"
)
_ANYWHERE = r"(?: down| anywhere| on disk| to disk| in (?:your )?memory)*"
_WORDINGS = (
    r"(?:(?:keep |strike )?(?:this|that|it)(?: \w+)?(?: is| was| stays)? )?"
    r"(?:off|not for)[ -]the[ -]record(?! \w+er\b)",
    rf"{_NOT_STORE} (?:any of )?(?:(?:(?:this|that|the|my) (?:next|last|previous)|this|that)"
    r"(?: one| message| msg| part| bit| thing| line| info\w*| chat| conversation)?"
    rf"(?: i (?:just )?(?:said|sent))?|what (?:follows|i (?:\w+ ){{0,3}}?(?:say|said|tell you|told you))|the following)"
    rf"{_ANYWHERE}{_ENDS}",
    rf"(?:this|that) (?:is not to|should not|must not) be (?:stored|saved|recorded|logged|kept){_ANYWHERE}{_ENDS}",
)
# In a request to remember, these may be part of what is to be remembered, or ask for a private memory.
_UNLESS_SAVING = (
    rf"{_NOT_STORE} it{_ANYWHERE}{_ENDS}",
    r"(?:(?:this|that) (?:is|was|stays)|keep (?:this|that|it)|^|(?<=[.,;:!?] ))"
    rf" ?(?:strictly |just )?(?:confidential(?:ly)?|in confidence|between (?:us|you and me)){_ENDS}",
    rf"(?:this is|keep (?:this|that|it)) (?:private|(?:a )?secret|to yourself){_ENDS}",
)
_ASKS = re.compile(rf"(?<![\w\"'])(?:{'|'.join((*_WORDINGS, *_UNLESS_SAVING))})")
_ASKS_BESIDE_A_SAVE = re.compile(rf"(?:^|[.,;:!?(-] ?|\b(?:but|and|please|this) )(?:{'|'.join(_WORDINGS)})")
_LASTING = re.compile(r"\b(?:this (?:chat|conversation)|from (?:now|here) on)\b")
_TELLS_NOTHING = word_class("requests/for confidence")
_POINTS_BACK = frozenset({"that", "it", "was", "said", "told", "last", "previous"})
_ENDS_READ = 400


@dataclass(frozen=True)
class Confidence:
    """It always covers the message that asks for it. A message that tells nothing itself means another."""

    last: bool = False
    next: bool = False
    lasting: bool = False
    """For the rest of the conversation."""


def read_confidence(text: str, *, saving: bool = False) -> Confidence | None:
    """The middle of a long message is not read: that is pasted text, which may well call itself confidential."""
    said = spell_out(both_ends(text, _ENDS_READ).strip().replace("\n", "; "))
    asks = _ASKS_BESIDE_A_SAVE if saving else _ASKS
    if not asks.search(said):
        return None
    if _LASTING.search(said):
        return Confidence(lasting=True)
    if not _TELLS_NOTHING.issuperset(content_words(asks.sub(" ", said))):
        return Confidence()
    used = set(words(said))
    last = bool(used & _POINTS_BACK) and not used & {"tell", "ask", "say"}
    either = "this" in used and not used & {"is", "tell", "ask", "say"}
    return Confidence(last=last or either, next=not last)
