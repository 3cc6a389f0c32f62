"""Having a server go on from the middle of a reply.

No server can bar a word at one place only. So it is asked for its likeliest next tokens, and goes on from the best one
that leads to nothing forbidden.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing

from tinytalk.models.backend import Reading, Thought, Words
from tinytalk.models.continuing import Start, judge_start

Pieces = Generator[Reading | Thought | Words, None, None]
_TRIES = 5


def go_on(
    text: str, forbidden: Sequence[str], likely_after: Callable[[str], list[str]], write_after: Callable[[str], Pieces]
) -> Pieces:
    """`likely_after` gives "" for the end of the reply. If every likely token is barred, the server writes freely."""
    # A word's token starts with its space, so a model that has read the space by itself goes on badly.
    stem = text.removesuffix(" ")
    space = text[len(stem) :]
    likely = likely_after(stem) if forbidden or space else []
    allowed = [t for t in likely if t.startswith(space) and "\ufffd" not in t]
    allowed = [token for token in allowed if judge_start(token, forbidden) is not Start.FORBIDDEN]
    for token, barred in [*((token, forbidden) for token in allowed[:_TRIES]), ("", ())]:
        with closing(write_after(stem + token)) as pieces:
            held = token
            for piece in pieces:
                if not isinstance(piece, Words):
                    yield piece
                elif judge_start(held := held + piece.text, barred) is not Start.UNDECIDED:
                    break
            if judge_start(held, barred) is not Start.FORBIDDEN:
                if held := held.removeprefix(space):
                    yield Words(held)
                yield from pieces
                return
