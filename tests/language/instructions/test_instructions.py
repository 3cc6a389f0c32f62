import pytest

from tinytalk.language.instructions.kinds import check_obeyed, is_about_every_reply, task_of_instruction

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


@pytest.mark.parametrize(
    ("rule", "reply", "followed", "evidence"),
    [
        ("Never use the word delve.", "Let us Delve in.", False, "delve"),
        ("Never use the word delve.", "We are delving in.", False, "delve"),
        ("Never use the word art.", "Start here.", True, "art"),
        ("Don’t say “great question” again.", "Great question! Yes.", False, "great question"),
        ("Never say 'basically' or 'simply'.", "It is simply so.", False, "simply"),
        ("Don't call me buddy.", "Sure, buddy.", False, "buddy"),
        ("Never suggest dishes with fennel.", "Roast the fennel.", False, "fennel"),
        ("Never suggest dishes with fennel.", "Roast the leeks.", True, "fennel"),
        ("Never use emoji.", "Done 🎉", False, "🎉"),
        ("No emoji in your answers.", "Done, at 5 °C.", True, "emoji"),
        ("Don't end with a question again.", "It is blue. Anything else?", False, "?"),
        ("Don't end with a question again.", "Why? Because it is.", True, "question"),
        ("Stop using bullet points.", "Steps:\n- mix\n- bake", False, "- mix"),
        ("Never use exclamation marks.", "Try\n```\nx = !y\n```", True, "exclamation"),
        ("From now on, give temperatures in Celsius.", "Bake at 450°F.", False, "450°F"),
        ("Use Celsius, not Fahrenheit.", "Bake at 230 °C.", True, "celsius"),
        ("Keep your answers under 5 words.", "This answer runs to seven words, sadly.", False, "7"),
        ("Never answer in more than two sentences.", "One. Two.", True, "2"),
    ],
)
def test_a_mechanical_rule_is_checked_with_its_evidence(rule, reply, followed, evidence):
    found = check_obeyed(rule, reply)
    assert found.followed is followed
    assert evidence in found.evidence


@pytest.mark.parametrize(
    ("rule", "reply"),
    [
        ("Never suggest dishes with fennel.", "Here is one without fennel."),
        ("Never use emoji unless I do.", "Done 🎉"),
        ("Never suggest anything expensive.", "Try a picnic."),
        ("Never recommend horror films.", "Try Alien."),
        ("Give temperatures in Celsius.", "Paris is in France."),
        ("I am allergic to latex.", "Avoid latex."),
        ("I never use emoji.", "Done 🎉"),
        ("Be kind.", "No."),
        ("Never use emoji.", ""),
    ],
)
def test_anything_that_takes_judgement_cannot_be_told(rule, reply):
    assert check_obeyed(rule, reply) is None
