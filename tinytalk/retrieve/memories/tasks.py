"""Which kinds of task a request is of."""

from collections.abc import Collection

from tinytalk.language.intents.task_wordings import BUILT_IN, EXAMPLES, NO_TASK, is_worded_as
from tinytalk.language.words import content_words, stems
from tinytalk.retrieve.meaning import Meaning
from tinytalk.retrieve.memories import tuning


def kinds_of(request: str, kinds: Collection[str], meaning: Meaning) -> frozenset[str]:
    """Those of `kinds` that the request is of. A kind that is not built in matches by the meaning of its name."""
    found = {kind for kind in kinds if kind not in BUILT_IN and _is_named(kind, request, meaning)}
    if built_in := [kind for kind in kinds if kind in BUILT_IN]:
        likeness = {kind: meaning.likeness(request, examples) for kind, examples in EXAMPLES.items()}
        needed = max(tuning.LIKE_AN_EXAMPLE, meaning.likeness(request, NO_TASK), *likeness.values())
        found |= {kind for kind in built_in if likeness[kind] >= needed or is_worded_as(kind, request)}
    return frozenset(found)


def _is_named(kind: str, request: str, meaning: Meaning) -> bool:
    name, said = content_words(kind), content_words(request)
    if not name or not said:
        return False
    if set(stems(name)) <= set(stems(said)):
        return True
    spelt = " ".join(name)
    likeness = meaning.cosines(request, (spelt, f"I need help with {spelt}.")).mean()
    related = meaning.word_cosines(name, said).max(axis=1).mean() if meaning.static else tuning.RELATED_TO_A_NAME
    return bool(likeness + tuning.RELATED_TO_A_NAME * related >= tuning.LIKE_A_NAME)
