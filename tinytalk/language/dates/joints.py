"""Where one plan ends and the next begins, in a sentence that holds several."""

from collections.abc import Sequence

from tinytalk.language.dates.names import PART_OF_DAY, pattern
from tinytalk.language.dates.tense import REMIND
from tinytalk.language.vocabulary import word_set
from tinytalk.language.words import STOP_WORDS, words

Span = tuple[int, int]

_JOINT = r"(?:[,;] (?:oh,? )?(?:and |but )?| (?:oh )?(?:and|but|plus|&) |(?<![,;]) (?=then ))(?:then |also )?"
# These tie a date to the plan before: "yoga every other week, first class on the 5th".
_GOES_ON = (
    r"\b(?:next|first|last|start(?:s|ed|ing)?|begin(?:s|ning)?|from|until|till|til|except|ends?|ending|finish\w*"
    r"|no|not|skip\w*|instead|again|one|due|back|home|return\w*|moved|changed)\b"
)
_NAMES_NOTHING = word_set("maybe possibly sometimes usually always every around either early late")


def plan_spans(text: str, days: Sequence[Span], clocks: Sequence[Span]) -> list[Span]:
    """In a lowered sentence. Each part names a day, and something that happens on it. The joints are in none."""
    masked = text
    for start, end in (*days, *clocks):
        masked = masked[:start] + ("¤" if (start, end) in days else "·") * (end - start) + masked[end:]
    joints = list(pattern(_JOINT).finditer(masked))
    spans, start = list[Span](), 0
    for joint, following in zip(joints, [*joints[1:], None], strict=False):
        left, right = masked[start : joint.start()], masked[joint.end() : following.start() if following else None]
        whole_plan = "¤" in left and _names_something(pattern(REMIND).sub("", left))
        if whole_plan and "¤" in right and _opens_a_plan(right, left):
            spans.append((start, joint.start()))
            start = joint.end()
    return [*spans, (start, len(text))]


def _opens_a_plan(right: str, left: str) -> bool:
    before, _, after = right.partition("¤")
    if pattern(_GOES_ON).search(before) or pattern(r"\W*(?:with|at|in|for|which|who)\b").match(before):
        return False
    # "Gym on Monday and on Friday at the club" is one plan; "on Monday the vet and on Friday the bank" is two.
    day_first = not _names_something(pattern(REMIND).sub("", left.partition("¤")[0]))
    own_subject = bool(pattern(r"\b(?:i|we|im|ive|is)\b").search(after))
    return _names_something(before) or ((day_first or own_subject) and _names_something(after))


def _names_something(text: str) -> bool:
    plain = (word for word in words(text) if word not in STOP_WORDS and word not in _NAMES_NOTHING)
    return any(not word.isdigit() and not pattern(PART_OF_DAY).fullmatch(word) for word in plain)
