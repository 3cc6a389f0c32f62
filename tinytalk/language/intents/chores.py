"""Messages that a chat client writes for itself, such as to get a title, tags or a choice of tool."""

import re

_OPENING = 1500
_TEMPLATE = re.compile(r"\s*(?:#{1,4} ?task ?:|your task is to reflect |you have been provided with a set of )", re.I)
_FIRST_TAG = re.compile(r"<(?:(?P<retrieved>context|source|documents?)|chat_history|conversation|text)\b", re.I)
_CHAT_TAG = re.compile(r"<(?:chat_history|conversation|transcript)>", re.I)
_PERSON = re.compile(r"^\W{0,6}(?:user|human)\W{0,3}:", re.I | re.M)
_MODEL = re.compile(r"^\W{0,6}(?:assistant|ai|response)\W{0,3}:", re.I | re.M)
_LABEL = r"(?:titles?|tags|follow[- ]?ups?(?: questions)?|search quer(?:y|ies)|topic name)"
_CHAT = r"(?:chat|conversation|dialogue?|thread)s?"
_LABELS_A_CHAT = re.compile(
    rf"\b{_LABEL}\b[^.\n]{{0,80}}\b(?:this|the|following|our|above) {_CHAT}\b"
    rf"|\b(?:this|the|following|our|above) {_CHAT}\b[^.\n]{{0,80}}\b{_LABEL}\b",
    re.I,
)
_SET_TO_TITLE = re.compile(rf"\btitles? (?:for|of|from|based on) (?:\w+ ){{1,3}}{_CHAT}\b", re.I)
_CHOOSES_A_TOOL = re.compile(r"\s*available tools ?:", re.I)


def is_a_chore(message: str, instructions: str = "") -> bool:
    """`instructions` is the client's system message."""
    if _TEMPLATE.match(message):
        # A retrieved source may quote a chat, and a chat may quote a source. The outer one opens first.
        return not ((first := _FIRST_TAG.search(message)) and first["retrieved"])
    if _CHOOSES_A_TOOL.match(instructions) and message.startswith(("Query:", "History:")):
        return True
    order, _, material = message.strip().partition("\n\n")
    if material and "\n" not in order and _SET_TO_TITLE.search(order[:_OPENING]):
        return True
    ends = f"{instructions[:_OPENING]}\n{message[:_OPENING]}\n{message[-_OPENING:]}"
    if (_CHAT_TAG.search(message) or _PERSON.search(message)) and _LABELS_A_CHAT.search(ends):
        return True
    return len(instructions) < _OPENING and bool(_SET_TO_TITLE.search(instructions))


def quotes_a_chat(message: str) -> bool:
    return bool(_CHAT_TAG.search(message) or (_PERSON.search(message) and _MODEL.search(message)))
