"""Whether a client's tools go to the model, and telling the person once when they do not."""

from dataclasses import replace

from tinytalk.chat.result import AnsweredBy, Turn
from tinytalk.errors import TinyTalkError
from tinytalk.models.backend import ChatModel
from tinytalk.models.tools import NO_TOOLS, Tools
from tinytalk.prompt.tools import tokens_for


class NoToolsError(TinyTalkError):
    """The client will take nothing but a call, and the model cannot make one."""


class Offering:
    """Some clients offer their tools with every message, so a warning in each conversation would only nag."""

    def __init__(self) -> None:
        self._told: set[int] = set()

    def passed(self, tools: Tools, model: ChatModel | None) -> Tools | None:
        """The results of earlier calls reach any model."""
        if model and _obstacle(tools, model):
            tools = Tools(used=tools.used)
        return tools if tools.offered or tools.used else None

    def insist(self, tools: Tools, model: ChatModel | None) -> None:
        if why := _obstacle(tools, model) if model and tools.offered else "this request has none that can be called":
            raise NoToolsError(f"tool_choice demands a call to one of the tools, but {why}.")

    def told(self, turn: Turn, tools: Tools, model: ChatModel | None) -> Turn:
        if model is None or turn.answered_by is not AnsweredBy.MODEL:
            return turn
        others = tuple(warning for warning in turn.warnings if not warning.startswith(NO_TOOLS))
        if (these := hash(tools.described())) in self._told:
            return replace(turn, warnings=others)
        if why := _obstacle(tools, model):
            turn = replace(turn, warnings=(*others, f"{NO_TOOLS}: {why}. This is said only once."))
        if turn.warnings != others:
            self._told.add(these)
        return turn


def _obstacle(tools: Tools, model: ChatModel) -> str | None:
    if tools.offered and not model.info.calls_tools:
        return f"{model.info.name} cannot call them here; a model that is made for tools can, on Ollama or a server"
    if (tokens := tokens_for(tools, model)) > model.info.window // 2:
        return f"they would take {tokens:,} tokens of a window of {model.info.window:,}; offer fewer, or raise --window"
    return None
