"""More examples from the written ones: the same words in another voice, context or manner. Each pass draws anew."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from reader_training.text import Circumstance, Message, Pair, Part, afterthoughts, frames, states, tastes
from tinytalk.language.learned.labels import About, Effect, Kind, Mark, Slot
from tinytalk.language.preferences import is_firm
from tinytalk.language.vocabulary import KIN
from tinytalk.language.words import terms

_TIMES_A_PASS = {
    "clauses": 0.15,
    "telling": 0.35,
    "contrasts": 0.6,
    "asking": 0.8,
    "long": 1.2,
    "rambling": 1.0,
    "woven": 0.9,
    "mending": 3.5,
    "wishing": 2.5,
}
"""By source, so that the mix is nearer to real traffic than what was written is."""
_OF_A_CONVERSATION = {Kind.FICTION, Kind.OPENS_A_SCENE, Kind.ENDS_A_SCENE, Kind.CORRECTION, Kind.DECISION}
_A_PLAIN_STATEMENT = re.compile(r"(?:i|i'?m|we|my \w+ (?:is|has|lives|works)) [^.,\n]{6,50}[., ]*", re.I)
_OPENS_A_SENTENCE = re.compile(r"(?:[iI]|[wW]e|My|Our|Every|Since|Last|The)\b")
_BETWEEN_SENTENCES = re.compile(r"(?<=[a-z][.!?] )(?=[A-Z])")
_A_WHOLE_SENTENCE = re.compile(r"^(?:([Mm]y \w+(?: \w+)? )is (?:called )?(?=[A-Z])|[iI](?:'?m| am| have) )")
_HANDS_OVER_THEIR_OWN = re.compile(r"\b(?:my|mine|i|me)\b", re.I)


def one_pass(written: Sequence[Message], chance: Random) -> Iterator[Message]:
    full = [m for m in written if not m.kinds_only and m.source != "wishing"]
    free = [m for m in full if not (m.leans or m.kinds & _OF_A_CONVERSATION or m.before)]
    for message in (m for m in written for _ in range(int(_TIMES_A_PASS.get(m.source, 1) + m.leans + chance.random()))):
        # People change the subject, so what came before is often beside the point.
        if not (message.before or message.leans) and chance.random() < 0.25:
            other = chance.choice(full)
            message = message if Kind.OPENS_A_SCENE in other.kinds else replace(message, before=other.text)
        yield _untidy(_in_quotation_marks(_with_less_talk(message, chance), chance), chance)
    told = [m for m in free if m.parts[0].tells and all(p.tells or len(p.words) < 12 for p in m.parts)]
    yield from _in_other_voices(full, told, chance, len(full) // 35)
    yield from _in_scenes(full, free, told, chance, len(full) // 35)
    yield from _with_another_paste(full, told, chance, len(full) // 60)
    yield from _in_one_breath(free, chance, len(full) // 70)
    yield from _amid_talk(free, chance, len(full) // 16)
    yield from _with_an_afterthought(free, chance, len(full) // 12)
    yield from _in_frames(free, chance, len(full) // 10)
    yield from _after_a_long_paste(full, free, chance, len(full) // 300)
    yield from _as_memories(full, chance, len(full) // 10)


def circumstances_of_one_pass(
    written: Sequence[Circumstance], messages: Sequence[Message], chance: Random
) -> list[Circumstance]:
    """With ordinary facts beside them. Few of those that are neither delicate nor a denial rule anything out."""
    facts = (part for m in messages if not m.kinds_only for part in m.parts if part.kind is Kind.FACT)
    plain = [p.words.strip() for p in facts if p.notes <= set(About) and not is_firm(p.words)]
    ordinary = (Circumstance(text, limits=False) for text in chance.sample(plain, len(written)))
    return [*written, *written, *written, *ordinary]


def pairs_of_one_pass(written: Sequence[Pair], chance: Random) -> Iterator[Pair]:
    """Most memories that a statement is compared with have nothing to do with it."""
    yield from chance.sample(written, 2 * len(written) // 3)
    for state in states():
        for news, effect in (("ends", Effect.OUTDATES), ("stays", Effect.BOTH_TRUE)):
            for later in state[news]:
                yield from (Pair(earlier, later, effect) for earlier in chance.sample(state["was"], 2))
    for at in chance.choices(range(len(written)), k=len(written) // 12):
        other = written[(at + chance.randint(60, 200)) % len(written)]
        yield Pair(written[at].earlier, other.later, Effect.UNRELATED)


def pairs_of_memories(written: Sequence[Message], pairs: Sequence[Pair], chance: Random, count: int) -> Iterator[Pair]:
    """Memories are stretches, often fragments, and a new one meets dozens that it has nothing to do with."""
    told = [part for message in written for part in message.parts if part.tells and len(part.words) < 160]
    changes = [part for part in told if part.kind is Kind.CHANGE]
    delicate = [part for part in told if Mark.DELICATE in part.notes]
    short = [part for part in told if len(part.words) < 36]
    outdating = [pair for pair in pairs if pair.effect is Effect.OUTDATES]
    before, after = ([Part(getattr(pair, side), Kind.FACT) for pair in outdating] for side in ("earlier", "later"))
    sources = [(told, changes), (short, changes), (short, told), (told, after), (short, after), (before, changes)]
    for olds, news in chance.choices([*sources, (delicate, delicate), (told, short)], k=count):
        old, new = chance.choice(olds), chance.choice(news)
        one_slot = old.slot is new.slot is not Slot.NONE
        if not one_slot and set(terms(old.words)).isdisjoint(terms(new.words)):
            yield Pair(_as_kept(old), _as_kept(new), Effect.UNRELATED)
    # So that a fragment is not taken for something that nothing can outdate.
    for pair in chance.sample(pairs, len(pairs) // 3):
        if (fragment := _A_WHOLE_SENTENCE.sub(lambda found: found[1] or "", pair.earlier)) != pair.earlier:
            yield replace(pair, earlier=fragment.rstrip("."))


def _as_kept(part: Part) -> str:
    words = part.words.rstrip(" \n,;")
    return f"{part.slot}: {words}" if re.fullmatch(r"⟦[^⟦]*⟧\W*", part.marked) else words


def tastes_amid_talk(written: Sequence[Message], chance: Random, count: int) -> Iterator[Message | Pair]:
    """A change of taste outdates a memory only if it is about the very same thing, whatever is said around it."""
    ways = tastes()
    talk = [m.text for m in written if m.kinds_only and m.kinds == {Kind.NOTHING} and m.text.endswith((".", "!"))]
    talk = [text for text in talk if 15 < len(text) < 70]

    def said(way: str, thing: str, other: str) -> Message:
        words = chance.choice(ways[way]).format(thing, other=other)
        part = Part(words, Kind.CHANGE if "turned" in way else Kind.FACT)
        return Message((Part(f"{chance.choice(talk)} ", Kind.NOTHING), part) if chance.random() < 0.4 else (part,))

    for _ in range(count):
        thing, rival, third, fourth = chance.sample(chance.choice(ways["things"]).split("; "), 4)
        was = chance.choice(("for", "for", "turned for", "against", "turned against"))
        turn = "turned against" if was.endswith("for") else "turned for"
        earlier = said(was, thing, rival).text
        yield Pair(earlier, (later := said(chance.choice((turn, turn, turn[7:])), thing, third)).text, Effect.OUTDATES)
        if was == "for" and chance.random() < 0.5:
            yield Pair(earlier, said("still for", thing, third).text, Effect.BOTH_TRUE)
        yield Pair(earlier, said(chance.choice((turn, turn, "for", "against")), third, fourth).text, Effect.UNRELATED)
        if chance.random() < 0.3 and "used to" in later.text:
            yield later


def _with_less_talk(message: Message, chance: Random) -> Message:
    """So that a long message is not learnt by heart. What stands next to another stretch may explain it, and stays."""

    def shorter(part: Part) -> Part:
        first, *rest = _BETWEEN_SENTENCES.split(part.marked)
        kept = [first, *(each for each in rest[:-1] if chance.random() < 0.6), *rest[-1:]]
        return replace(part, marked="".join(kept)) if part.kind is Kind.NOTHING else part

    return replace(message, parts=tuple(map(shorter, message.parts)))


def _amid_talk(free: list[Message], chance: Random, count: int) -> Iterator[Message]:
    """A fact counts wherever it stands in a story."""
    stories = [m for m in free if m.source == "rambling" and m.parts[0].kind is Kind.NOTHING]
    facts = [
        p for m in free for p in m.parts if p.tells and 25 < len(p.words) < 160 and _OPENS_A_SENTENCE.match(p.words)
    ]
    for story in chance.choices(stories, k=count):
        parts = [
            replace(part, marked=words)
            for part in _with_less_talk(story, chance).parts
            for words in (_BETWEEN_SENTENCES.split(part.marked) if part.kind is Kind.NOTHING else [part.marked])
        ]
        gaps = [at for at in range(1, len(parts)) if parts[at - 1].marked.endswith((". ", "! ", "? "))]
        gaps = [at for at in gaps if parts[at].kind is Kind.NOTHING and parts[at - 1].kind is not Kind.QUOTED]
        fact = chance.choice(facts)
        words = re.sub(r"\w", lambda letter: letter[0].upper(), fact.marked.rstrip(" \n,;.!"), count=1)
        parts.insert(chance.choice([0, *gaps]), replace(fact, marked=f"{words}. "))
        yield _untidy(Message(tuple(parts)), chance)


def _with_an_afterthought(free: list[Message], chance: Random, count: int) -> Iterator[Message]:
    """What is taken back in the same breath tells nothing."""
    ways = afterthoughts()
    told = [p for m in free for p in m.parts if p.tells and len(p.words) < 110 and _OPENS_A_SENTENCE.match(p.words)]
    plans, short = [p for p in told if p.kind is Kind.PLAN], [m for m in free if len(m.text) < 110]
    for _ in range(count):
        said, way = chance.choice(chance.choice((plans, told))), chance.choice(list(ways))
        said = replace(said, marked=said.marked.rstrip(" \n,;.!") + chance.choice((", ", ". ", " ")))
        aside = Part(chance.choice(ways[way]) + chance.choice((", ", ". ")), Kind.NOTHING)
        rest = chance.choice(short).parts if chance.random() < 0.75 else ()
        opening = said if way == "keep" else Part(said.marked, Kind.NOTHING)
        yield _untidy(Message((opening, aside, *rest)), chance)


def _in_quotation_marks(message: Message, chance: Random) -> Message:
    """Some people put marks round what they paste, and some do not."""
    pasted = [part for part in message.parts if part.kind is Kind.QUOTED]
    if len(pasted) != 1 or len(message.parts) == 1 or chance.random() > 0.3:
        return message
    words = pasted[0].marked.rstrip()
    gap, (opening, closing) = pasted[0].marked[len(words) :], chance.choice(('""', '""', '""', "“”", "''"))
    other = opening + words + closing if words[:1].isalnum() else words.strip('"') if "\n" in gap else words
    marked = replace(pasted[0], marked=other + gap)
    return replace(message, parts=tuple(marked if part is pasted[0] else part for part in message.parts))


def _untidy(message: Message, chance: Random) -> Message:
    roll = chance.random()
    if roll < 0.1:
        return replace(message, parts=tuple(replace(p, marked=p.marked.lower()) for p in message.parts))
    first, last = message.parts[0], message.parts[-1]
    if roll < 0.25:
        capital = replace(first, marked=re.sub(r"\w", lambda letter: letter[0].upper(), first.marked, count=1))
        return replace(message, parts=(capital, *message.parts[1:]))
    if roll < 0.45:
        words = last.marked.rstrip()
        ending = words[:-1] if words.endswith(".") else words + "." * words[-1:].isalnum()
        return replace(message, parts=(*message.parts[:-1], replace(last, marked=ending)))
    return message


def _in_other_voices(full: list[Message], told: list[Message], chance: Random, count: int) -> Iterator[Message]:
    """An instruction that hands over someone's text, round words that elsewhere are the writer's own."""
    frames = [m for m in full if _hands_over_a_text(m)]
    for frame in chance.choices(frames, k=count):
        text = " ".join(m.text.strip() for m in chance.choices(told, k=chance.randint(1, 3)))
        yield Message(tuple(_filled(p, text) if p.kind is Kind.QUOTED else p for p in frame.parts))


def _with_another_paste(full: list[Message], told: list[Message], chance: Random, count: int) -> Iterator[Message]:
    """What a quotation in the middle of a message says must not matter, however like a fact of one's own it is."""

    def is_quoted(part: Part) -> bool:
        return part.kind is Kind.QUOTED and len(part.words) > 60 and part.words[0] == part.words.rstrip()[-1] == '"'

    for frame in chance.choices([m for m in full if len(m.parts) > 2 and any(map(is_quoted, m.parts))], k=count):
        text = " ".join(m.text.strip() for m in chance.choices(told, k=chance.randint(1, 3)))
        yield Message(tuple(_filled(p, text) if is_quoted(p) else p for p in frame.parts))


def _hands_over_a_text(message: Message) -> bool:
    if len(message.parts) != 2 or message.kinds != {Kind.NOTHING, Kind.QUOTED}:
        return False
    order, text = sorted(message.parts, key=lambda part: part.kind is Kind.QUOTED)
    return len(text.words) > 60 and not _HANDS_OVER_THEIR_OWN.search(order.words)


def _filled(part: Part, text: str) -> Part:
    """Another text inside the same quotation marks."""
    opening, closing = (re.search(edge, part.words) for edge in (r"\A\W*", r"(?:[\"”]?\s*)\Z"))
    assert opening and closing
    return Part(opening[0] + text + closing[0], Kind.QUOTED)


def _in_frames(free: list[Message], chance: Random, count: int) -> Iterator[Message]:
    """One plain statement as a quotation, a supposition, a thing for later, or a fact beside others."""
    parts = (part for message in free for part in message.parts if part.kind is Kind.FACT)
    plain = [part for part in parts if _A_PLAIN_STATEMENT.fullmatch(part.words) and Mark.NOT_NOW not in part.notes]
    # The profile's slots count twice, since a wrong one is in every prompt.
    plain += [part for part in plain if Mark.VALUE in part.marked]

    told = [part for message in free for part in message.parts if part.tells]
    values = {
        slot.value: [value for part in told if part.slot is slot for value in re.findall("⟦(.{1,24}?)⟧", part.marked)]
        for slot in (Slot.HOME, Slot.JOB, Slot.AGE)
    } | {"relative": sorted(KIN | {"dad", "mum"})}

    def filled(frame: Part) -> Part:
        inner = chance.choices(plain, k=frame.marked.count("{}"))
        ending = "." * (not frame.tells and "{} " in frame.marked)
        words = [(each.marked if frame.tells else each.words).rstrip(" ,.") + ending for each in inner]
        notes = inner[0].notes if inner and frame.tells else frozenset()
        return Part(
            frame.marked.format(*words, **{name: chance.choice(some) for name, some in values.items()}),
            frame.kind,
            frame.notes | notes,
        )

    for frame in chance.choices(frames(), k=count):
        yield _untidy(Message(tuple(map(filled, frame))), chance)


def _after_a_long_paste(full: list[Message], free: list[Message], chance: Random, count: int) -> Iterator[Message]:
    pasted = [
        part.words.strip() for m in full for part in m.parts if part.kind is Kind.QUOTED and len(part.words) > 200
    ]
    for message in chance.sample([m for m in free if Kind.QUOTED not in m.kinds and len(m.text) < 150], count):
        paste = Part("\n\n".join([*chance.choices(pasted, k=chance.randint(3, 7)), ""]), Kind.QUOTED)
        yield Message((Part("Sum this up:\n\n", Kind.NOTHING), paste, *message.parts))


def _in_scenes(
    full: list[Message], free: list[Message], told: list[Message], chance: Random, count: int
) -> Iterator[Message]:
    """In a role-play a bare statement is in character, and a new task is not."""
    openers = [m.text for m in full if Kind.OPENS_A_SCENE in m.kinds]
    facts = [m for m in told if m.parts[0].kind is Kind.FACT]
    tasks = [m for m in free if m.parts[0].kind is Kind.NOTHING and len(m.parts[0].words) > 30]
    for before in chance.choices(openers, k=count):
        if chance.random() < 0.6:
            yield Message((Part(chance.choice(facts).text, Kind.FICTION),), before)
        else:
            yield replace(chance.choice(tasks), before=before)


def _in_one_breath(free: list[Message], chance: Random, count: int) -> Iterator[Message]:
    """Several messages as one, since real ones run longer than written ones."""
    own = [m for m in free if Kind.QUOTED not in m.kinds and len(m.text) > 30]
    for _ in range(count):
        joint, parts = chance.choice((" ", " ", "\n", "\n\n")), []
        for message in chance.choices(own, k=chance.choice((2, 2, 3, 5))):
            words = message.parts[-1].marked.rstrip()
            ending = "." * (joint == " " and words[-1:] not in ".!?") + joint
            parts += [*message.parts[:-1], replace(message.parts[-1], marked=words + ending)]
        yield Message(tuple(parts))


def _as_memories(full: list[Message], chance: Random, count: int) -> Iterator[Message]:
    """A stretch as it is read once it has been kept: alone, behind its label."""
    kept = [(m, at) for m in full if len(m.parts) > 1 for at, part in enumerate(m.parts) if part.tells]
    for message, at in chance.sample(kept, min(count, len(kept))):
        part = message.parts[at]
        words, subjects = (
            part.marked.rstrip(" \n,;"),
            re.findall("‹.*?›", "".join(p.marked for p in message.parts[:at])),
        )
        if Mark.LEANS in part.notes and subjects:
            yield Message((Part(f"{subjects[-1]}: {words}", part.kind, part.notes - {Mark.LEANS}),))
        elif Mark.LEANS not in part.notes:
            label = f"{part.slot}: " * bool(re.fullmatch(r"⟦[^⟦]*⟧\.?", words))
            yield Message((replace(part, marked=label + words),))
