"""How much of each attached file goes on a page."""

from collections.abc import Sequence

from tinytalk.chat.attachments.attachment import Attachment
from tinytalk.language.intents.files import asks_about_the_whole
from tinytalk.models.backend import ChatModel, Embedder
from tinytalk.prompt.attached import Attached, Extent, Seen, all_text

_MOST_KEPT_FREE = 400
_SHARE_FOR_PASSAGES = 0.7
_MOST_PASSAGES = 8
_HEADING = 60


def whole_ones(files: Sequence[Attachment], room: int, model: ChatModel) -> list[Attachment]:
    """The shortest first. Some room is left over for memories, the last turn and the passages of the others."""
    left, whole = room - min(room // 6, _MOST_KEPT_FREE), []
    for file in sorted(files, key=lambda file: len(file.text)):
        if file.fits(left - _HEADING, model):
            left -= file.tokens(model) + _HEADING
            whole.append(file)
    return whole


def left_for_each(files: Sequence[Attachment], whole: Sequence[Attachment], room: int, model: ChatModel) -> int:
    """Tokens for each file that does not go whole."""
    left = room - sum(file.tokens(model) + _HEADING for file in whole)
    return int(left * _SHARE_FOR_PASSAGES) // max(len(files) - len(whole), 1)


def place(
    files: Sequence[Attachment], message: str, before: str, room: int, model: ChatModel, embedder: Embedder | None
) -> tuple[Attached, ...]:
    """`room` is what the window has left after the parts that are never dropped. With no message, only whole files."""
    whole = whole_ones(files, room, model)
    share = left_for_each(files, whole, room, model)
    summary = asks_about_the_whole(message)

    def placed(file: Attachment) -> Attached:
        if file in whole:
            return Attached(Seen(str(file.path), Extent.WHOLE), file.text)
        if summary and file.summary:
            notes = Attached(Seen(str(file.path), Extent.SUMMARY, len(file.parts), len(file.parts)), file.summary)
            if model.count(all_text([notes])) <= share:
                return notes
        count = len(file.passages)
        spread = [at * count // _MOST_PASSAGES for at in (0, 4, 2, 6, 1, 5, 3, 7)]
        best = list(dict.fromkeys(spread)) if summary else file.passages.bearing_on(message, before, embedder)
        tries = (_passages(file, best[:taken]) for taken in range(min(len(best), _MOST_PASSAGES), 0, -1))
        return next((one for one in tries if model.count(all_text([one])) <= share), _passages(file, []))

    return tuple(placed(file) for file in files if message or file in whole)


def _passages(file: Attachment, chosen: Sequence[int]) -> Attached:
    passages = file.passages
    seen = Seen(str(file.path), Extent.PASSAGES, len(chosen), len(passages), passages.percent(chosen))
    return Attached(seen, passages.quote(chosen))
