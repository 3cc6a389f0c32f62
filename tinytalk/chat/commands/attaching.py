"""Commands for the files that go with this conversation."""

from tinytalk.chat.attachments import paths
from tinytalk.chat.attachments.attachment import Attachment
from tinytalk.chat.commands.call import Call
from tinytalk.chat.result import Turn
from tinytalk.errors import TinyTalkError
from tinytalk.text import counted, excerpt, quoted


def attach(call: Call) -> Turn:
    attachments = call.session.conversation.attachments
    if not call.text:
        lines = [f"- {_described(file)}  ({excerpt(str(file.path), 300)})" for file in attachments.files]
        return Turn(reply="\n".join(["Attached:", *lines]) if lines else "Nothing is attached. Type /attach PATH.")
    new = attachments.attach(paths.matching(call.text))
    return Turn(
        reply=f"Attached {', '.join(map(_described, new))}, for this conversation only. Nothing becomes a memory.",
        warnings=tuple(remark for file in new for remark in file.remarks),
    )


def detach(call: Call) -> Turn:
    if not (gone := call.session.conversation.attachments.detach(call.text)):
        which = f"No attached file is called {quoted(call.text)}. /attach lists them."
        raise TinyTalkError(which if call.text else "Nothing is attached.")
    call.session.models.forget()
    names = ", ".join(excerpt(file.path.name) for file in gone)
    return Turn(reply=f"Detached {names}. What earlier replies quoted stays in the conversation.")


def _described(file: Attachment) -> str:
    return f"{excerpt(file.path.name)} ({counted(len(file.text), 'character')})"
