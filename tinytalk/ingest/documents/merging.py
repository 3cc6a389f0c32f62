"""The memories of one document: the model's verified facts, and in the source's words the hard facts that it missed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tinytalk.ingest.documents.extraction import Extract
from tinytalk.ingest.documents.formats.layout import job_label
from tinytalk.ingest.documents.readers import SourceDocument
from tinytalk.ingest.documents.sentences import Sentence
from tinytalk.language.negation import denies
from tinytalk.language.phrases import SPEAKER, common_words, hard_facts, leans_back, terms_of, words_of

_FURTHEST_SUBJECT = 4


@dataclass(frozen=True)
class Finding:
    text: str
    sources: tuple[Sentence, ...]
    by_model: bool


def merge(document: SourceDocument, unread: Sequence[Sentence], claims: Iterable[Extract]) -> list[Finding]:
    """In the document's order. Names are matched sentence by sentence: one that recurs may be in a new fact."""
    position = {sentence.mark: at for at, sentence in reversed(list(enumerate(document.sentences)))}
    common = common_words(sentence.text for sentence in document.sentences)
    about: defaultdict[str, list[Extract]] = defaultdict(list)
    for claim in claims:
        about[claim.marks[-1]].append(claim)

    found: list[tuple[str, Finding]] = []
    told: set[tuple[str, str]] = set()
    for sentence in unread:
        for text, marks, by_model in _kept(sentence, about[sentence.mark], common):
            sources = [document.sentences[position[mark]] for mark in marks]
            if not sentence.row and (subject := _subject(text, document.sentences, position[sentence.mark])):
                text, sources = f"{subject.text} {text}", [subject, *(s for s in sources if s != subject)]
                told.add((subject.mark, subject.text))
            found.append((text, Finding(_framed(text, sentence, document), tuple(sources), by_model)))
    return [finding for text, finding in found if (finding.sources[-1].mark, text) not in told]


def _kept(
    sentence: Sentence, claims: Sequence[Extract], common: frozenset[str]
) -> list[tuple[str, tuple[str, ...], bool]]:
    """The model's claims, or the sentence itself where they fall short. Each with its marks, and whose words it is."""
    if sentence.aside:
        return []
    kept = [(claim.text, claim.marks, True) for claim in claims if claim.text]
    covered = terms_of(*(text for text, _, _ in kept), *(sentence.headings if kept else ()))
    if sentence.row or sentence.secret or (claims and not kept) or hard_facts(sentence.text, common) - covered:
        # The whole sentence says all that its parts did.
        return [entry for entry in kept if len(entry[1]) > 1] + [(sentence.text, (sentence.mark,), False)]
    return kept


def _subject(text: str, sentences: Sequence[Sentence], at: int) -> Sentence | None:
    """For a text that opens with "It" or "She", the nearest sentence of its paragraph that says who is meant."""
    if not leans_back(text):
        return None
    before = reversed(sentences[max(0, at - _FURTHEST_SUBJECT) : at])
    return next((s for s in before if s.block == sentences[at].block and not leans_back(s.text)), None)


def _framed(text: str, sentence: Sentence, document: SourceDocument) -> str:
    """With the headings that the text does not name itself, and never as if the user had said it."""
    terms, headings = terms_of(text), sentence.headings[-2:]
    lacking = [h for h in headings if not terms_of(h) <= terms or any(denies(w.plain) for w in words_of(h))]
    frame = " › ".join(lacking) if headings and headings[-1] in lacking else ""
    if any(word.plain in SPEAKER for word in words_of(f"{frame} {text}")):
        name = document.file.name.encode(errors="replace").decode()
        return f"{name} says{f' under {frame}' if frame else ''}: “{text}”"
    return job_label(sentence.headings, sentence.text) + (f"{frame}: {text}" if frame else text)
