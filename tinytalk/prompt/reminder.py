"""What the model is told beside the message, of the rules that bind its reply."""

from collections.abc import Iterator, Sequence

from tinytalk.language.instructions.binding import person
from tinytalk.language.instructions.glossary import word_for
from tinytalk.language.instructions.groups import Area, Group
from tinytalk.language.instructions.watches.length import LengthWatch
from tinytalk.language.instructions.watches.translated import TranslatedWatch
from tinytalk.prompt.limiting import MOST_QUOTED
from tinytalk.prompt.rules import Rule
from tinytalk.text import in_a_row, one_line

_MOST_REMINDED = 3
_EXAMPLES = 3


def reminder(rules: Sequence[Rule]) -> str:
    """The line after the message. It is read after Enter, so it holds only what steering alone does badly."""
    lengths = [rule.asks for rule in rules if isinstance(rule.watch, LengthWatch)]
    unsafe = [(member, rule.ban) for rule in rules if rule.ban for member in rule.unsafe]
    parts = [
        *(f"Note that {member} is unsafe with {ban.cause}. Tell me so plainly." for member, ban in unsafe[:1]),
        *_named_bans(rules),
        f"Answer in {lengths[0]}." if lengths else "",
        *(rule.tells for rule in rules),
    ]
    return " ".join(" ".join(parts).split())


def _named_bans(rules: Sequence[Rule]) -> Iterator[str]:
    """The diets to keep to, and then the things to leave out, allergens first."""
    bans = [rule.ban for rule in rules if rule.reminds and rule.ban and not rule.ban.because]
    if ways := list(dict.fromkeys(ban.suits for ban in bans if ban.suits)):
        yield f"It must be {in_a_row(ways[:_MOST_REMINDED])}."
    language = next((rule.watch.language for rule in rules if isinstance(rule.watch, TranslatedWatch)), None)
    things = (ban.group for ban in sorted(bans, key=lambda ban: not ban.allergy) if not ban.suits)
    if names := list(dict.fromkeys(_named(group, language) for group in things)):
        yield f"{_without(rules)} {in_a_row(names[:_MOST_REMINDED], 'or')}."


def _without(rules: Sequence[Rule]) -> str:
    if any(rule.blind for rule in rules):
        return "If food or medicine comes up, leave out"
    return "Give a version without" if any(rule.as_a_version for rule in rules) else "Without"


def _named(group: Group, language: str | None) -> str:
    """A small model may mistranslate the very thing that it is to leave out."""
    word = word_for(group.name.split()[-1], language) if language else ""
    return f"{group.name} ({word})" if word else group.name


def of_circumstances(rules: Sequence[Rule]) -> str:
    """Among the other memories, a small model takes a circumstance for background, and gives its usual answer."""
    rules = [rule for rule in rules if rule.reminds and rule.is_of_a_circumstance]
    rules = sorted([rule for rule in rules if rule.ban] or rules, key=lambda rule: not rule.vital)
    told = list(dict.fromkeys(_as_told(rule) for rule in rules))[:_MOST_REMINDED]
    groups = list(dict.fromkeys(rule.ban.group for rule in rules if rule.ban))[: _MOST_REMINDED + 1]
    names = [_with_examples(group) for group in groups if group.members]
    if not groups:
        return f"If it matters here, suggest only what is possible given this: {' '.join(told)}" * bool(told)
    parts = [
        f"Keep in mind: {' '.join(told)}",
        f"That rules out {in_a_row(names)}{_for_whom(rules)}." * bool(names),
        *(group.instead for group in groups),
        "Suggest only what is possible and safe given that, even if the usual advice is different.",
    ]
    return " ".join(filter(None, parts))


def _for_whom(rules: Sequence[Rule]) -> str:
    """Or a model says "given your pregnancy" to the husband."""
    whose, *others = {rule.ban.whose for rule in rules if rule.ban}
    return f" for {person(whose[0]).replace('your ', 'my ')}" if whose and not others else ""


def _as_told(rule: Rule) -> str:
    text = one_line(rule.memory.text)
    return f"“{text}”" if len(text) <= MOST_QUOTED or not rule.ban else f"{rule.ban.because}."


def _with_examples(group: Group) -> str:
    """A model knows what takes two hands. It may not know which medicines are in a class."""
    examples = f" ({', '.join(group.members[:_EXAMPLES])})"
    return group.name + examples * (Area.MEDICINE in group.areas and group.name != group.members[0])
