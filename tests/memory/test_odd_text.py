"""Every reader of English takes any text at all."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.household import reader, suggest
from tinytalk.domain.memory import Memory
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.language.facts.keys import normal_key
from tinytalk.language.facts.statements import read_facts
from tinytalk.language.instructions.kinds import is_about_every_reply, task_of_instruction
from tinytalk.language.intents.forget_requests import read_forget
from tinytalk.language.intents.memory_talk import promises_to_remember
from tinytalk.language.intents.questions import asks_about_past, read_question
from tinytalk.language.intents.save_requests import read_request
from tinytalk.language.statements import split
from tinytalk.memory.change import Words, compare
from tinytalk.prompt.holding import Hold
from tinytalk.prompt.rules import rules_for

PIECES = (
    "remember|this|that|:|privately|until|never|always|I|I'm|my|the|is|not|now|and|but|a|of|name|called|what|used to"
    "|no longer|love|goats|Dr.|5|.|,|?|\"|'|’s|\n|İ|ß|ﬁ|\u0301|\x00|\u2028"
)


def held(rule, reply):
    memory = Memory(id="m", path="", text=rule, owner="sam")
    Hold(rules_for([Verdict(memory, Reason.MATCH)], reply), can_go_back=False).take(reply, ended=True)


def read_every_way(text):
    for fact in read_facts(text):
        assert fact.subject and fact.relation and fact.value
    assert all(statement.strip() and statement[-1] in text for statement in suggest(text))
    if request := read_request(text):
        assert request.statement or request.vague
    assert not (is_about_every_reply(text) and task_of_instruction(text))
    for read in (read_question, asks_about_past, read_forget, promises_to_remember, normal_key):
        read(text)
    held(text, text)
    held("Never say delve, and no emoji.", text)
    compare(Words(text[::-1][:600]), Words(text[:600]), reader())
    assert not text.strip() or all(each.text.strip() for each in split(text.strip(), reader()))


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map(" ".join) | st.text(max_size=40))
def test_no_text_breaks_a_reader(text):
    read_every_way(text)


@pytest.mark.parametrize("opening", ["", "Remember this", "Remember that I"])
@pytest.mark.parametrize("filler", [" ", ".", "\n", " my a", "'", " did i"])
def test_a_huge_message_is_read_without_a_hang(opening, filler):
    read_every_way(opening + filler * (50_000 // len(filler)))
