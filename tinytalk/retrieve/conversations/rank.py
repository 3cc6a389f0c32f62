"""How well each saved message answers a search.

A message in a chat seldom stands alone: its subject is often named in the question before it, or a few lines up.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tinytalk.domain.verdict import Scores
from tinytalk.language.intents.search_query import FIRST_PERSON, TELLS_WHEN, Query
from tinytalk.language.words import terms, words
from tinytalk.models.backend import Embedder
from tinytalk.retrieve.conversations.index import Table
from tinytalk.retrieve.conversations.likeness import Likeness
from tinytalk.retrieve.conversations.passage import passage
from tinytalk.retrieve.keywords import Mask, Numbers, Rows

_WEIGHTS = {
    "words": 0.5,
    "words nearby": 4.0,
    "answers a question": 1.5,
    "conversation": 2.5,
    "speaker": 2.5,
    "date": 5.0,
    "length": 0.5,
    "opens the conversation": 0.5,
    "tells when": 2.0,
    "first person": 0.5,
    "meaning": 2.0,
    "meaning, second step": 6.0,
}
_FLOOR = 0.3
"""The share of the request, by the rarity of its words, that some message and its neighbours must hold."""
_FLOOR_WITH_MEANING = 0.6
"""With the second step, that share and the best cosine together. The share alone may then be half of its floor."""

_NEIGHBOURS = {1: 0.8, 2: 0.6, 3: 0.4, -1: 0.6, -2: 0.3}
"""What a word counts for when it was said this many messages earlier."""
_LEAST_SHARE = 0.25
_UNSEEN = 20
"""Messages imagined beside the real ones, since a handful says little about which words are rare."""
_SHORTLIST = 100
_FINALISTS = 30
_CHARACTERS_ENCODED = 2000
_ENCODED_OF_ONE = 400
_CHARACTERS_READ = 4000
_FULL_LENGTH = 40

_Signals = dict[str, NDArray[np.floating]]


@dataclass(frozen=True)
class Wording:
    """For each word of a request: how rare it is, and the terms that may stand for it."""

    wanted: Sequence[tuple[float, Mapping[str, float]]] = ()

    @classmethod
    def of(cls, query: Query) -> "Wording":
        """With no archive to say which words are rare or alike."""
        return cls([(1.0, {term: 1.0}) for term in query.words])

    def share_in(self, text: str) -> float:
        held = set(terms(text))
        found = sum(rarity * max(map(like.__getitem__, held & like.keys()), default=0) for rarity, like in self.wanted)
        return found / (sum(rarity for rarity, _ in self.wanted) or 1)


@dataclass(frozen=True)
class _Words:
    own: Numbers
    nearby: Numbers
    held: float
    """The best share of the request that is found in one place."""
    wording: Wording


def rank(
    table: Table,
    query: Query,
    among: Mask,
    likeness: Likeness | None,
    encoder: Embedder | None,
    limit: int,
    *,
    terse: bool,
) -> list[tuple[int, Scores]]:
    """Three rounds, each dearer for a message than the last, and each over fewer messages.

    A `terse` request is words to find, not a question whose answer may lie some lines away from them.
    """
    found = _match(table, query, among, likeness)
    if query.words and found.held < (_FLOOR / 2 if encoder or query.periods else _FLOOR):
        return []
    if terse and query.words and not query.periods:
        among = among & _with_replies(table, found.own >= _LEAST_SHARE)
    rows, signals = _first_rounds(table, query, among, found, likeness, max(limit, _FINALISTS))
    if encoder and query.words and len(rows):
        cosines = _second_step([table.messages[row].text for row in rows], query, encoder)
        if not query.periods and found.held + cosines.max() < _FLOOR_WITH_MEANING:
            return []
        # Those that were not read count as the least of those that were, so they cannot overtake them for that.
        signals["meaning, second step"] = np.pad(cosines, (0, len(rows) - len(cosines)), mode="minimum")
    return _scored(table, query, *_best(rows, signals, limit))


def shortlist(
    table: Table, query: Query, among: Mask, wanted: Mask, likeness: Likeness | None, limit: int
) -> tuple[list[tuple[int, Scores]], Wording]:
    """The likeliest of the `wanted` messages, with no floor. The others `among` them still say what a talk is about."""
    found = _match(table, query, among, likeness)
    return _scored(table, query, *_first_rounds(table, query, wanted, found, likeness, limit)), found.wording


def on_the_day(scores: Scores) -> float:
    return scores.parts.get("date", 0.0) / _WEIGHTS["date"]


def _first_rounds(
    table: Table, query: Query, among: Mask, found: _Words, likeness: Likeness | None, limit: int
) -> tuple[Rows, _Signals]:
    rows, signals = _best(*_from_index(table, query, among, found), max(limit, _SHORTLIST))
    signals |= _from_text([table.messages[row].text[:_CHARACTERS_READ].lower() for row in rows], query, likeness)
    return _best(rows, signals, limit)


def _scored(table: Table, query: Query, rows: Rows, signals: _Signals) -> list[tuple[int, Scores]]:
    ranked = []
    for at, row in enumerate(rows.tolist()):
        parts = {name: float(_WEIGHTS[name] * signal[at]) for name, signal in signals.items() if signal[at]}
        ranked.append((row, Scores(sum(parts.values()), 0.0, parts, query.shared_with(table.messages[row].text))))
    return ranked


def _second_step(texts: list[str], query: Query, encoder: Embedder) -> Numbers:
    """The cosines of the first few. The encoder takes most of a search's time, so it reads only so much."""
    passages: list[str] = []
    for text in texts:
        if sum(map(len, passages)) >= _CHARACTERS_ENCODED:
            break
        passages.append((passage(text, query) or text)[:_ENCODED_OF_ONE])
    vectors = encoder.embed([query.sentence, *passages])
    cosines: Numbers = vectors[1:] @ vectors[0]
    return cosines


def _with_replies(table: Table, chosen: Mask) -> Mask:
    replies = (np.diff(table.conversation) == 0) & (np.diff(table.speaker) != 0) & chosen[:-1]
    found: Mask = chosen | np.concatenate([[False], replies])
    return found


def _best(rows: Rows, signals: _Signals, most: int) -> tuple[Rows, _Signals]:
    totals = sum((_WEIGHTS[name] * signal for name, signal in signals.items()), np.zeros(len(rows)))
    # Of equals, the later message comes first.
    best = np.lexsort((-rows, -totals))[:most]
    return rows[best], {name: signal[best] for name, signal in signals.items()}


def _from_index(table: Table, query: Query, among: Mask, found: _Words) -> tuple[Rows, _Signals]:
    dates = _dates(table, query)
    on_subject = (found.nearby >= _LEAST_SHARE) | (dates >= (0.5 if query.words else 1))
    place = np.arange(len(among)) - table.starts[table.conversation]
    signals: _Signals = {
        "words": found.own,
        "words nearby": found.nearby,
        "answers a question": _answers(table, found.own),
        "conversation": np.maximum.reduceat(found.own, table.starts)[table.conversation],
        "speaker": _speaker(table, query, among),
        "date": dates,
        "length": np.log1p(np.minimum(table.terms, _FULL_LENGTH)),
        "opens the conversation": 2 / (2 + place),
    }
    rows = np.flatnonzero(on_subject & among)
    return rows, {name: signal[rows] for name, signal in signals.items()}


def _from_text(texts: list[str], query: Query, likeness: Likeness | None) -> _Signals:
    signals: _Signals = {
        "tells when": np.array([query.asks_when and bool(TELLS_WHEN.search(text)) for text in texts], float),
        "first person": np.array([bool(FIRST_PERSON.search(text)) for text in texts], float),
    }
    if likeness and texts and query.words:
        vectors = likeness.embedder.embed([" ".join(query.words.values()), *texts])
        cosines = vectors[1:] @ vectors[0]
        signals["meaning"] = _scaled(cosines - cosines.min())
    return signals


def _scaled(values: Numbers) -> Numbers:
    return values / max(float(values.max()), 1e-6)


def _match(table: Table, query: Query, among: Mask, likeness: Likeness | None) -> _Words:
    size = len(among)
    own, nearby, rarities = np.zeros(size, np.float32), np.zeros(size, np.float32), list[float]()
    if not query.words:
        return _Words(own, nearby, 0.0, Wording())
    alike = likeness.alike(list(query.words.values())) if likeness else [{} for _ in query.words]
    stand_ins = [like | {term: 1.0} for term, like in zip(query.words, alike, strict=True)]
    wanted = sorted({term for like in stand_ins for term in like})
    matches = table.keywords.match(wanted, among)
    # A long message holds many words by chance.
    strength = np.sqrt(np.minimum(matches.weights, 1))
    together = {shift: np.roll(table.conversation, shift) == table.conversation for shift in _NEIGHBOURS}
    present = np.zeros(size, np.float32)
    for like in stand_ins:
        shares = np.array([like.get(term, 0.0) for term in wanted], np.float32)[matches.terms]
        hits = np.flatnonzero(shares)
        column, sure = np.zeros(size, np.float32), np.zeros(size, np.float32)
        np.maximum.at(column, matches.rows[hits], (shares * strength)[hits])
        np.maximum.at(sure, matches.rows[hits], shares[hits] ** 2)
        rarity = float(np.log((matches.searched + _UNSEEN) / (1 + sure.sum())))
        own += rarity * column
        nearby += rarity * _spread(column, together)
        present += rarity * _spread(sure, together)
        rarities.append(rarity)
    wording = Wording(list(zip(rarities, stand_ins, strict=True)))
    return _Words(_scaled(own), _scaled(nearby), float(present.max()) / sum(rarities), wording)


def _earlier(values: Numbers, shift: int, together: Mask) -> Numbers:
    moved = np.roll(values, shift) * together
    moved[slice(shift) if shift > 0 else slice(shift, None)] = 0
    return moved


def _spread(column: Numbers, together: dict[int, Mask]) -> Numbers:
    spread = column.copy()
    for shift, share in _NEIGHBOURS.items():
        np.maximum(spread, share * _earlier(column, shift, together[shift]), out=spread)
    return spread


def _answers(table: Table, own: Numbers) -> Numbers:
    """The score of another speaker's question just before. People often send several short messages in a row."""
    answers = np.zeros_like(own)
    for shift, share in _NEIGHBOURS.items():
        if shift > 0:
            reply = (np.roll(table.conversation, shift) == table.conversation) & (
                np.roll(table.speaker, shift) != table.speaker
            )
            np.maximum(answers, share / _NEIGHBOURS[1] * _earlier(own * table.asks, shift, reply), out=answers)
    return answers


def _speaker(table: Table, query: Query, among: Mask) -> Numbers:
    """Said by the person asked about or, in a conversation that they took no part in, naming them."""
    score = np.zeros(len(among), np.float32)
    for order, name in enumerate(query.speakers[:4]):
        theirs = table.speaker == table.speakers.get(name, -1)
        absent = ~np.logical_or.reduceat(theirs, table.starts)[table.conversation]
        if absent.any():
            theirs |= absent & (table.keywords.scores(" ".join(words(name)[:1]), among) > 0)
        np.maximum(score, theirs * np.float32(0.6 if order else 1), out=score)
    return score


def _dates(table: Table, query: Query) -> Numbers:
    """People tell of a day for some time afterwards, and speak of it only shortly before."""
    score = np.zeros(len(table.day), np.float32)
    for first, last in query.periods[:20]:
        early, late = np.maximum(first.toordinal() - table.day, 0), np.maximum(table.day - last.toordinal(), 0)
        near = np.where(late, 0.7 * np.exp(-late / 10), np.where(early, 0.5 * np.exp(-early / 3), 1))
        np.maximum(score, np.where(near > 0.01, near, 0), out=score)
    return score
