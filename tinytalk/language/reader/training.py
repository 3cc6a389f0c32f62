"""Fitting the reader to an embedder."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from tinytalk.language.instructions.kinds import is_instruction
from tinytalk.language.reader import cues, inputs, training_text
from tinytalk.language.reader.gaps import Gap, gaps
from tinytalk.language.reader.kinds import TELLING, ClauseKind, Effect, NameSort
from tinytalk.language.reader.network import Network, Recipe, fit
from tinytalk.language.reader.training_text import Example, Pair
from tinytalk.language.reader.weights import ReaderWeights
from tinytalk.models.backend import Embedder

_CUTS = Recipe(hidden=0, epochs=8, cue_rate=0.25, dropout=0.15)
_KINDS = Recipe(hidden=192, epochs=6, cue_rate=0.08, dropout=0.4)
_NAMES = Recipe(hidden=48, epochs=15, cue_rate=0.3, dropout=0.25)
_LEANS = Recipe(hidden=32, epochs=12, cue_rate=0.15, dropout=0.35)
_PAIRS = Recipe(hidden=96, epochs=12, cue_rate=0.05, dropout=0.35, blind=0)
_VAULT, _ANOTHER_SUBJECT = 12, 0.35
_BY_WEIGHT = (ClauseKind.CHANGE, ClauseKind.PLAN, ClauseKind.WISH, ClauseKind.FACT, ClauseKind.NOTHING)
_JOINTS = Recipe(hidden=64, epochs=8, cue_rate=0.06, dropout=0.35)


def train(
    embedder: Embedder, examples: Sequence[Example], pairs: Sequence[Pair], cuts: Network | None = None
) -> ReaderWeights:
    """`cuts` reads words alone, so one that is already fitted serves any embedder."""
    kinds, leans = fit_kinds(embedder, examples, pairs), fit_leans(embedder, examples)
    names = fit_names(embedder, examples)
    return ReaderWeights(
        cuts or fit_cuts(examples),
        fit_joints(embedder, examples),
        kinds,
        leans,
        names,
        fit_pairs(embedder, pairs, kinds),
    )


def fit_cuts(examples: Sequence[Example]) -> Network:
    unmarked = [(gap, cut) for gap, cut in _labelled_gaps([*_messages(examples), *_run_ons(examples)]) if not gap.sides]
    seen, labels = [gap.cues for gap, _ in unmarked], [cut for _, cut in unmarked]
    return fit(seen, np.zeros((len(seen), 0), np.float32), labels, _CUTS)


def fit_joints(embedder: Embedder, examples: Sequence[Example]) -> Network:
    marked = [(gap.cues, gap.sides, cut) for gap, cut in _labelled_gaps(_messages(examples)) if gap.sides]
    seen, sides, labels = zip(*marked, strict=True)
    return fit(seen, inputs.joint_vectors(embedder, sides), labels, _JOINTS)


def fit_kinds(embedder: Embedder, examples: Sequence[Example], pairs: Sequence[Pair]) -> Network:
    labelled = [(clause.words, clause.kind) for example in examples for clause in example.clauses]
    labelled += [*_uncut(examples), *_buried(labelled)]
    labelled += {pair.earlier: ClauseKind.FACT for pair in pairs if not is_instruction(pair.earlier)}.items()
    changes = (pair.later for pair in pairs if pair.effect is Effect.OUTDATES and not is_instruction(pair.earlier))
    labelled += [(text, ClauseKind.CHANGE) for text in changes]
    texts, labels = [text for text, _ in labelled], [list(ClauseKind).index(kind) for _, kind in labelled]
    return fit([cues.clause_cues(text) for text in texts], inputs.clause_vectors(embedder, texts), labels, _KINDS)


def fit_leans(embedder: Embedder, examples: Sequence[Example]) -> Network:
    marked = [example.clauses for example in examples if example.clauses[0].leans is not None]
    messages = [[clause.words for clause in clauses] for clauses in marked]
    seen = [cues.leaning_cues(clauses, at) for clauses in messages for at in range(len(clauses))]
    placed = [(at, clause) for clauses in marked for at, clause in enumerate(clauses)]
    rows = [row for row, (at, clause) in enumerate(placed) if at and clause.kind in TELLING]
    vectors, labels = inputs.leaning_vectors(embedder, messages)[rows], [int(bool(placed[r][1].leans)) for r in rows]
    return fit([seen[row] for row in rows], vectors, labels, _LEANS)


def fit_names(embedder: Embedder, examples: Sequence[Example]) -> Network:
    sorts = dict.fromkeys(sorted(set(_ordinary_words(examples)))[::2], NameSort.OTHER) | training_text.names()
    labels = [list(NameSort).index(sort) for sort in sorts.values()]
    return fit([cues.name_cues(name) for name in sorts], inputs.name_vectors(embedder, list(sorts)), labels, _NAMES)


def fit_pairs(embedder: Embedder, pairs: Sequence[Pair], kinds: Network) -> Network:
    pairs = [*pairs, *_news_of_something_else(embedder, pairs)]
    earlier, later = [pair.earlier for pair in pairs], [pair.later for pair in pairs]
    later_kinds = kinds.chances([cues.clause_cues(text) for text in later], inputs.clause_vectors(embedder, later))
    seen = [cues.pair_cues(pair.earlier, pair.later) for pair in pairs]
    labels = [list(Effect).index(pair.effect) for pair in pairs]
    return fit(seen, inputs.pair_vectors(embedder, earlier, later, later_kinds), labels, _PAIRS)


def _ordinary_words(examples: Sequence[Example]) -> Iterator[str]:
    """Whoever gives "I" its capital gives names theirs, so what they type in lower case is no name."""
    careful = (example.message for example in examples if re.match(r"[A-Z].* I .*[.?]$", example.message))
    return (word for message in careful for word in re.findall(r"(?<= )[a-z]{3,}\b", message))


def _uncut(examples: Sequence[Example]) -> Iterator[tuple[str, ClauseKind]]:
    """Two clauses as one, as they arrive when a cut is missed."""
    for one, other in (both for example in examples for both in pairwise(example.clauses)):
        kinds = {one.kind, other.kind}
        if kinds <= {ClauseKind.NOTHING, *TELLING}:
            yield f"{one.words} {other.words}", next(kind for kind in _BY_WEIGHT if kind in kinds)


def _buried(labelled: Sequence[tuple[str, ClauseKind]]) -> Iterator[tuple[str, ClauseKind]]:
    """Clauses run together with chatter on some other subject, which must not change what they are."""
    chance = random.Random(0)
    chatter = [each for each in labelled if each[1] is ClauseKind.NOTHING]
    telling = [each for each in labelled if each[1] in TELLING]
    for _ in range(len(labelled) // 3):
        words, kind = chance.choice(chance.choice((telling, chatter)))
        first, second = chance.sample([words, chance.choice(chatter)[0]], 2)
        yield first.rstrip(".?!,") + chance.choice((", ", " ", "; ")) + second, kind


def _messages(examples: Sequence[Example]) -> list[list[str]]:
    return [[clause.words for clause in example.clauses] for example in examples]


def _labelled_gaps(messages: Sequence[Sequence[str]]) -> Iterator[tuple[Gap, int]]:
    for clauses in messages:
        starts = set(accumulate(len(words) + 1 for words in clauses))
        yield from ((gap, int(gap.at in starts)) for gap in gaps(" ".join(clauses)) if gap.cues)


def _run_ons(examples: Sequence[Example]) -> Iterator[list[str]]:
    """Two of one person's messages, typed as one."""
    for one, other in pairwise(examples[::3]):
        first, second = one.clauses[-1], other.clauses[0]
        if one.person == other.person and first.words[-1].isalnum() and first.kind in TELLING:
            yield [first.words, second.words]


def _news_of_something_else(embedder: Embedder, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """In a real vault a statement is read against the nearest of many memories, and has nothing to do with most."""
    earlier = inputs.embed(embedder, [pair.earlier for pair in pairs])
    later = inputs.embed(embedder, [pair.later for pair in pairs])
    chance = np.random.default_rng(0)
    for at, pair in enumerate(pairs):
        others = chance.choice(len(pairs), _VAULT, replace=False)
        others = others[earlier[others] @ earlier[at] < _ANOTHER_SUBJECT]
        if len(others):
            yield Pair(pairs[others[np.argmax(earlier[others] @ later[at])]].earlier, pair.later, Effect.UNRELATED)
