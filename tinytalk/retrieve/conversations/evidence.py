"""From the messages that a search found to the few sentences that answer a question."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from tinytalk.domain.transcript import ASSISTANT
from tinytalk.domain.verdict import Scores, Verdict
from tinytalk.language.intents.looking_back import OPENS_A_QUESTION, LookingBack, looks_back
from tinytalk.language.intents.search_query import Query
from tinytalk.language.reading import LIKELY, Context, Kind, Reader, Reading, Stretch
from tinytalk.language.vocabulary import NUMBERS
from tinytalk.language.words import words
from tinytalk.models.backend import Embedder
from tinytalk.retrieve.conversations.passage import joined, units
from tinytalk.retrieve.conversations.rank import Wording

FLOOR = 0.38
"""Of a text's own score. Below it, the text is about something else."""
NEAR, _IN_DOUBT, _ON_A_LIST = 0.3, 0.65, 0.25
_WORDS, _WORDS_ALONE = 0.5, 1.2
"""What all of a question's words are worth, beside a cosine and without one."""
_ITS_MESSAGE, _ITS_DAY, _A_QUESTION, _A_NEW_WORD = 0.25, 0.25, 0.15, 0.1
_ITS_FORM = 0.18
"""For a sentence that has a figure where one is asked for, or the question's own words for the day."""
_REPLIES = 0.6
"""The share of the way that a reply's sentence is lifted towards the score of the message that it answers."""
_MARGIN, _MARGIN_TO_GATHER, _BELOW_A_MEMORY = 0.42, 0.7, 0.3
_MOST_ENCODED = 56
_FOLLOWED_ON, _LEADING = 3, 3
_ROOM, _ROOM_TO_GATHER, _ROOM_FOR_ONE, _A_LABEL = 1900, 2400, 1200, 40
_LEFT_FOR_MORE, _LEFT_FOR_A_REPLY = 350, 1100
"""In characters."""
_OPENING_READ = 160
_PART_NOT_THEIRS = 0.35
_WOULD_BE_OFFERED = 0.35
_A_SEQUEL, _MOST_SEQUELS = 0.42, 2
"""The cosine at which a later sentence may carry on from the best evidence, though it has no word of the question."""
_AN_ITEMS_NUMBER = re.compile(r"(?<!\S)\d\d?[.)]\s")
_NUMBER_WORDS = NUMBERS - {"one"}
_SURELY_LOOKS_BACK = 0.85
_FOR_A_DELICATE_ONE = 0.5
NOT_THEIR_WORD = "pasted or invented"


@dataclass(frozen=True)
class Hit:
    """A whole message that may hold evidence."""

    row: int
    verdict: Verdict
    share: float
    """Its score in the search, as a share of the best."""
    on_the_day: float
    earlier: tuple[str, ...]
    """The speaker's messages that say most of whether this one is role-play: their first, and their last before it."""
    answers: int | None = None
    """The place among the hits of the message that it replies to."""
    here: bool = False
    """It is of the open conversation, where a story or a pasted text is still the matter in hand."""


@dataclass(frozen=True)
class Scorer:
    """How well a short text answers a question. Memories and sentences are scored alike, so they can be compared."""

    query: Query
    wording: Wording
    static: Embedder | None
    encoder: Embedder | None
    _vectors: dict[tuple[str, str], np.ndarray] = field(default_factory=dict)

    @property
    def margin(self) -> float:
        """How far below the best a text may be."""
        return _MARGIN_TO_GATHER if self.query.gathers else _MARGIN

    def scores(self, texts: Sequence[str], favoured: Sequence[float] | None = None) -> list[float]:
        """The encoder takes most of the time, so it reads only the likeliest."""
        if self.query.vague or not texts:
            return [0.0] * len(texts)
        held = np.array([self.wording.share_in(text) for text in texts])
        if self.encoder is None:
            return list(_WORDS_ALONE * held)
        likely = held + (favoured or 0) + (self._cosines(self.static, texts) if self.static else 0)
        read, scores = np.argsort(-likely)[:_MOST_ENCODED], _WORDS * held
        scores[read] += self._cosines(self.encoder, [texts[at] for at in read])
        return list(scores.tolist())

    def _cosines(self, embedder: Embedder, texts: Sequence[str]) -> np.ndarray:
        vectors = self._embedded(embedder, [self.query.sentence, " ".join(self.query.words.values()), *texts])
        return np.asarray((vectors[2:] @ vectors[:2].T).max(axis=1))

    def likeness(self, text: str, others: Sequence[str]) -> list[float]:
        """Zero for any that the encoder has not read."""
        if self.encoder is None:
            return [0.0] * len(others)
        [vector] = self._embedded(self.encoder, [text])
        read = (self._vectors.get((self.encoder.name, other)) for other in others)
        return [0.0 if other is None else float(other @ vector) for other in read]

    def _embedded(self, embedder: Embedder, texts: Sequence[str]) -> np.ndarray:
        new = [text for text in dict.fromkeys(texts) if (embedder.name, text) not in self._vectors]
        self._vectors.update(zip(((embedder.name, text) for text in new), embedder.embed(new), strict=True))
        return np.array([self._vectors[embedder.name, text] for text in texts])


@dataclass(frozen=True)
class _Sentence:
    hit: int
    span: tuple[int, int]
    own: float
    """Its score without that of its message in the search."""
    total: float
    asks: bool
    has_the_form: bool


class Evidence:
    def __init__(self, hits: Sequence[Hit], scorer: Scorer, asked: LookingBack, reader: Reader) -> None:
        self.scorer = scorer
        self._hits, self._asked, self._reader = hits, asked, reader
        self._sentences = sorted(self._scored(), key=lambda sentence: -sentence.total)

    def _by_message(self, taken: list[_Sentence]) -> list[Verdict]:
        return [self._verdict([s for s in taken if s.hit == hit]) for hit in dict.fromkeys(s.hit for s in taken)]

    def _read_on(self, on_it: list[_Sentence], taken: list[_Sentence]) -> list[_Sentence]:
        """The last word on the subject, and what follows the sentences that were taken."""
        # A memory may hold the first sentence of a message, and lack the rest of the list.
        rest = [s for s in self._following(on_it[:_FOLLOWED_ON]) if self.scorer.query.gathers and self._may_add(s)]
        figures = [s for s in self._sentences if s.has_the_form and any(_comes_next(s, other) for other in on_it)]
        figures = [s for s in figures if any(s.hit == other.hit for other in taken)]
        return [*self._last_word(on_it), *figures[:_FOLLOWED_ON], *self._following(taken[:_FOLLOWED_ON]), *rest]

    def _may_add(self, sentence: _Sentence) -> bool:
        return sentence.own >= _ON_A_LIST or self._part(sentence, lambda part: part.telling >= NEAR) > LIKELY

    def chosen(self, wanted: Callable[[Verdict], bool], to_beat: float = 0.0) -> list[Verdict]:
        """A verdict for each message that has some, best first. `to_beat` is the score of the best memory."""
        if self._asked.doubtful and not any(s.own >= _IN_DOUBT and self._passes(s, wanted) for s in self._sentences):
            return []
        least, taken = to_beat - _BELOW_A_MEMORY, list[_Sentence]()
        room = _ROOM_TO_GATHER if self.scorer.query.gathers else _ROOM

        def take(sentence: _Sentence, room: int) -> bool:
            beside = [other for other in taken if other.hit == sentence.hit]
            fits = _length([*taken, sentence]) <= room and _length([*beside, sentence]) <= _ROOM_FOR_ONE
            if is_taken := fits and sentence not in taken and self._passes(sentence, wanted):
                taken.append(sentence)
            return is_taken

        on_it = [sentence for sentence in self._sentences if sentence.own >= FLOOR]
        left = _LEFT_FOR_A_REPLY if any(hit.answers is not None for hit in self._hits) else _LEFT_FOR_MORE
        # After the very best, one sentence of each message comes first, so that a long reply cannot crowd others out.
        for sentence in on_it:
            is_new = len(taken) < _LEADING or all(other.hit != sentence.hit for other in taken)
            if is_new and sentence.total >= least and take(sentence, room - left):
                least = max(least, sentence.total - self.scorer.margin)
        for sentence in self._read_on(on_it, taken):
            take(sentence, room)
        for sentence in self._besides([s for s in on_it if s.total >= least], taken):
            take(sentence, room)
        return self._by_message(taken)

    def sequels(self, to: Verdict, wanted: Callable[[Verdict], bool]) -> list[Verdict]:
        """What was said later of the same thing: "moved it all to Tangerine" has no word of "which bank am I with?"."""
        later = [s for s in self._sentences if self._hits[s.hit].verdict.memory.created_at >= to.memory.created_at - 1]
        alike = self.scorer.likeness(to.text, [self._words(sentence) for sentence in later])
        best = sorted(zip(alike, later, strict=True), key=lambda pair: -pair[0])
        told = (s for like, s in best if like >= _A_SEQUEL and self._passes(s, wanted))
        taken = list(islice(told, _MOST_SEQUELS))
        # "The club has left the Victoria" is followed by where it has gone.
        goes_on = (s for s in self._following(taken) if s not in taken and self._tells_a_change(s))
        return self._by_message([*taken, *(s for s in goes_on if self._passes(s, wanted))])

    def _tells_a_change(self, sentence: _Sentence) -> bool:
        return self._part(sentence, lambda part: part.kind is Kind.CHANGE) > LIKELY

    def _words(self, sentence: _Sentence) -> str:
        return self._hits[sentence.hit].verdict.memory.text[slice(*sentence.span)]

    def nearest(self, wanted: Callable[[Verdict], bool]) -> Iterator[Verdict]:
        near = (sentence for sentence in self._sentences if sentence.own >= NEAR and not sentence.asks)
        told = (sentence for sentence in near if self._part(sentence, lambda part: part.telling >= NEAR) >= NEAR)
        return (self._verdict([sentence]) for sentence in told if self._passes(sentence, wanted))

    def _last_word(self, on_it: Sequence[_Sentence]) -> list[_Sentence]:
        """Where a talk got to is in its last exchange on the subject, though the first usually names that best."""
        best = {sentence.hit: sentence for sentence in reversed(on_it)}
        latest = sorted(
            best.values(), key=lambda s: (self._hits[s.hit].verdict.memory.created_at, self._hits[s.hit].row)
        )
        return latest[-2:] if self._asked.talk and self.scorer.query.broad else []

    def _besides(self, good: Sequence[_Sentence], taken: Sequence[_Sentence]) -> list[_Sentence]:
        """More of the same messages. A list's opening names the subject, and the wanted item has the other words."""
        first = {sentence.hit: self._shared(sentence) for sentence in reversed(taken)}
        more = [sentence for sentence in good if sentence.hit in first]
        return sorted(more, key=lambda s: -s.total - _A_NEW_WORD * len(self._shared(s) - first[s.hit]))

    def _shared(self, sentence: _Sentence) -> set[str]:
        return set(self.scorer.query.shared_with(self._words(sentence)))

    def _following(self, leading: Sequence[_Sentence]) -> Iterator[_Sentence]:
        """The subject is often named in one sentence, and the answer given in the next."""
        for sentence in leading:
            later = (other for other in self._sentences if other.hit == sentence.hit and other.span > sentence.span)
            if (following := min(later, key=lambda other: other.span, default=None)) and not following.asks:
                yield following

    def _scored(self) -> Iterator[_Sentence]:
        hits, scorer = self._hits, self.scorer
        places = [(at, span) for at, hit in enumerate(hits) for span in units(hit.verdict.memory.text)]
        texts = [hits[at].verdict.memory.text[slice(*span)] for at, span in places]
        scores = scorer.scores(texts, [hits[at].share for at, _ in places])
        best: dict[int | None, float] = defaultdict(float)
        for (at, _), score in zip(places, scores, strict=True):
            best[at] = max(best[at], score)
        for (at, span), text, score in zip(places, texts, scores, strict=True):
            lift = max(0.0, _REPLIES * (best[hits[at].answers] - score))
            own = FLOOR if scorer.query.vague else score + lift + _ITS_DAY * hits[at].on_the_day
            asks = text.endswith("?")
            fits = _has_the_form(text, scorer.query)
            total = own + _ITS_MESSAGE * hits[at].share + _ITS_FORM * fits - _A_QUESTION * asks
            yield _Sentence(at, span, own, total, asks, fits)

    def _passes(self, sentence: _Sentence, wanted: Callable[[Verdict], bool]) -> bool:
        """An earlier question about the past is no answer to this one, and nor is what was replied to it."""
        hit = self._hits[sentence.hit]
        if not wanted(replace(hit.verdict, passage=self._words(sentence))):
            return False
        if hit.verdict.memory.origin == ASSISTANT:
            asking = self._reading(self._hits[hit.answers]).stretches if hit.answers is not None else ()
            return not any(looks_back(stretch) >= _SURELY_LOOKS_BACK for stretch in asking)
        if self._part(sentence, lambda stretch: looks_back(stretch) >= LIKELY) > LIKELY:
            return False
        if not self._asked.talk and self._only_asks(sentence):
            return False
        if sentence.own < _FOR_A_DELICATE_ONE and self._part(
            sentence, lambda part: part.telling * part.delicacy >= NEAR
        ):
            return False
        return self._asked.talk or hit.here or self._is_their_word(sentence)

    def _only_asks(self, sentence: _Sentence) -> bool:
        """People tell a thing and ask about it in one sentence."""
        words = self._words(sentence)
        asks = OPENS_A_QUESTION.match(words) or (sentence.asks and ", " not in words)
        return bool(asks) and self._part(sentence, lambda part: part.telling >= NEAR) == 0

    def _is_their_word(self, sentence: _Sentence) -> bool:
        """The middle of a very long message is in no stretch, and is taken for a paste."""
        theirs = self._part(sentence, lambda stretch: stretch.own_voice or stretch.telling >= _WOULD_BE_OFFERED)
        return theirs > 1 - _PART_NOT_THEIRS

    def _part(self, sentence: _Sentence, holds: Callable[[Stretch], bool]) -> float:
        start, end = sentence.span
        stretches = filter(holds, self._reading(self._hits[sentence.hit]).stretches)
        return sum(max(0, min(end, stretch.end) - max(start, stretch.start)) for stretch in stretches) / (end - start)

    def _reading(self, hit: Hit) -> Reading:
        context = Context()
        for message in hit.earlier:
            context = context.after(self._reader.read(message[:_OPENING_READ], context))
        return self._reader.read(hit.verdict.memory.text, context)

    def _verdict(self, sentences: list[_Sentence]) -> Verdict:
        hit, best = self._hits[sentences[0].hit], sentences[0]
        memory = hit.verdict.memory
        if memory.origin != ASSISTANT and not all(map(self._is_their_word, sentences)):
            memory = replace(memory, tags=(NOT_THEIR_WORD,))
        text = joined(memory.text, sorted(sentence.span for sentence in sentences))
        parts = {"sentence": best.own, "its message": best.total - best.own}
        scores = Scores(best.total, FLOOR, parts, self.scorer.query.shared_with(text))
        return replace(hit.verdict, memory=memory, scores=scores, passage=None if text == memory.text else text)


def _comes_next(sentence: _Sentence, other: _Sentence) -> bool:
    return sentence.hit == other.hit and 0 <= sentence.span[0] - other.span[1] <= len("\n\n")


def _has_the_form(sentence: str, query: Query) -> bool:
    said = set(words(_AN_ITEMS_NUMBER.sub("", sentence)))
    has_a_figure = any(word[0].isdigit() or word in _NUMBER_WORDS for word in said)
    return (query.wants_a_figure and has_a_figure) or (bool(query.date_words) and query.date_words <= said)


def _length(sentences: Sequence[_Sentence]) -> int:
    labels = _A_LABEL * len({sentence.hit for sentence in sentences})
    return labels + sum(end - start for start, end in (sentence.span for sentence in sentences))
