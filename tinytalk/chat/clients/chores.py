"""A client's own chore, such as a title: it goes straight to the model, with nothing read from the vault or kept."""

from dataclasses import replace
from threading import Event

from tinytalk.chat.clients.footer import without_footer
from tinytalk.chat.clients.request import ClientRequest
from tinytalk.chat.result import AnsweredBy, Listener, Prepared, Timing, Turn
from tinytalk.models.backend import ChatModel, Ending, Finished, Message, Role, Words
from tinytalk.prompt.budget import Budget, Part
from tinytalk.prompt.fitting import TooLargeError


def do_chore(request: ClientRequest, model: ChatModel, reserve: int, listen: Listener, stop: Event) -> Turn:
    messages = [Message(Role.SYSTEM, request.instructions)]
    for exchange in request.history:
        messages += [Message(Role.USER, exchange.message), Message(Role.ASSISTANT, without_footer(exchange.reply))]
    prompt, window = model.render([*messages, Message(Role.USER, request.message)], brief=True), model.info.window
    if prompt.tokens + reserve > window:
        raise TooLargeError(
            f"This takes {prompt.tokens:,} tokens and {reserve:,} for the reply, and the model's window is "
            f"{window:,}. Send less, or raise --window."
        )
    budget = Budget(window, prompt.tokens, reserve, {Part.MESSAGE: prompt.tokens})
    turn = Turn(answered_by=AnsweredBy.MODEL, prompt=prompt.text, budget=budget, model=model.info.name)
    listen(Prepared(turn))
    reply, finished = "", Finished(Ending.FAILED, 0, 0)
    for happening in model.generate(prompt, reserve, stop=stop, schema=request.schema, temperature=request.temperature):
        if isinstance(happening, Finished):
            finished = happening
        else:
            reply += happening.text if isinstance(happening, Words) else ""
            listen(happening)
    timing = Timing(evaluated_tokens=finished.evaluated_tokens, written_tokens=finished.written_tokens)
    return replace(turn, reply=reply, ending=finished.ending, warnings=finished.warnings, timing=timing)
