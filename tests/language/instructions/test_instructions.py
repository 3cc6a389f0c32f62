import pytest

from tinytalk.domain.memory import Memory
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.language.instructions.kinds import is_about_every_reply, task_of_instruction
from tinytalk.prompt.holding import Hold
from tinytalk.prompt.rules import rules_for

EVERY = "every reply"


@pytest.mark.parametrize(
    ("text", "bears_on"),
    [
        ("No emoji, ever.", EVERY),
        ("Never put emoji in your replies.", EVERY),
        ("From now on, give weights in grams.", EVERY),
        ("Please don’t open with a compliment again.", EVERY),
        ("always answer in dutch", EVERY),
        ("Keep your answers short.", EVERY),
        ("Be concise.", EVERY),
        ("Never flatter me.", EVERY),
        ("Always push back when I'm wrong.", EVERY),
        ("From now on, no spoilers.", EVERY),
        ("Use British spelling.", EVERY),
        ("Stop apologising.", EVERY),
        ("Never use the word “delve”.", EVERY),
        ("Don't call me buddy.", EVERY),
        ("I prefer short answers.", EVERY),
        ("I don't like it when you use bullet points.", EVERY),
        ("I want you to always cite your sources.", EVERY),
        ("Answers should be under 100 words.", EVERY),
        ("When you are not sure, say so in your answer.", EVERY),
        ("Remember to use metric units.", EVERY),
        ("Never suggest dishes with fennel.", "cooking"),
        ("From now on, give recipes in grams.", "cooking"),
        ("Always add type hints to Python code.", "coding"),
        ("When you write code, use tabs.", "coding"),
        ("Sign my emails with just my initial.", "writing"),
        ("When planning trips, always leave a free day.", "planning"),
        ("Never run shell commands with sudo.", "tools"),
        ("Never recommend horror films.", None),
        ("When I ask about tax, keep it short.", None),
        ("Always lock the back door.", None),
        ("Always use the side entrance.", None),
        ("Use the blue bin for paper.", None),
        ("Ask Ines about the questions for the quiz.", None),
        ("Call the plumber again.", None),
        ("Book club is on Monday.", None),
        ("Answer key is in the drawer.", None),
        ("No parking on Sundays.", None),
        ("I never use emoji.", None),
        ("I always cook on Sundays.", None),
        ("From now on I work Fridays.", None),
    ],
)
def test_an_instruction_goes_with_the_replies_that_it_bears_on(text, bears_on):
    assert is_about_every_reply(text) == (bears_on == EVERY)
    assert task_of_instruction(text) == (None if bears_on == EVERY else bears_on)


def checked(rule, reply):
    verdict = Verdict(Memory(id="m", path="", text=rule, owner="sam"), Reason.MATCH)
    rules = rules_for([verdict], "Suggest a dinner.")
    hold = Hold(rules, can_go_back=False, enforce=False)
    hold.take(reply, ended=True)
    return rules, [done.what for done in hold.interventions if done.failed]


@pytest.mark.parametrize(
    ("rule", "reply", "evidence"),
    [
        ("Never use the word delve.", "Let us Delve in.", "“Delve”"),
        ("Never use the word delve.", "We are delving in.", "“delving”"),
        ("Never use the word art.", "Start here.", None),
        ("Don’t say “great question” again.", "Great question! Yes.", "“Great question”"),
        ("Never say 'basically' or 'simply'.", "It is simply so.", "“simply”"),
        ("Don't call me buddy.", "Sure, buddy.", "“buddy”"),
        ("Never suggest dishes with fennel.", "Roast the fennel.", "“fennel”"),
        ("Never suggest dishes with fennel.", "Roast the leeks.", None),
        ("Never suggest dishes with fennel.", "Here is one without fennel.", None),
        ("I am allergic to latex.", "Avoid latex.", None),
        ("Never use emoji.", "Done 🎉", "emoji"),
        ("No emoji in your answers.", "Done, at 5 °C.", None),
        ("Don't end with a question again.", "It is blue. Anything else?", "a closing question"),
        ("Don't end with a question again.", "Why? Because it is.", None),
        ("Stop using bullet points.", "Steps:\n- mix", "bullet points"),
        ("Never use exclamation marks.", "Try\n```\nx = !y\n```", None),
        ("From now on, give temperatures in Celsius.", "Bake at 450°F.", "450°F"),
        ("Use Celsius, not Fahrenheit.", "Bake at 230 °C.", None),
        ("Keep your answers under 5 words.", "This answer runs to seven words, sadly.", "too many words"),
        ("Never answer in more than two sentences.", "One. Two.", None),
        ("Never answer in more than two sentences.", "One. Two. Three.", "too many sentences"),
    ],
)
def test_a_mechanical_rule_is_checked_with_its_evidence(rule, reply, evidence):
    rules, found = checked(rule, reply)
    assert rules
    assert found == ([evidence] if evidence else [])


@pytest.mark.parametrize(
    "rule", ["Never use emoji unless I do.", "Never suggest anything expensive.", "I never use emoji.", "Be kind."]
)
def test_anything_that_takes_judgement_is_only_sent(rule):
    assert checked(rule, "Done 🎉") == ((), [])
