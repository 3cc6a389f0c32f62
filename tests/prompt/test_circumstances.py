"""A circumstance rules things out, though it names none."""

import pytest

from tests.prompt.test_holding import DINNER, play, sent
from tinytalk.language.instructions.circumstances import circumstances
from tinytalk.language.instructions.demands import may_be_a_known_limit, read_demands
from tinytalk.prompt.asked import asked_of_replies
from tinytalk.prompt.holding import WITHHELD
from tinytalk.prompt.reminder import of_circumstances, reminder
from tinytalk.prompt.rules import rules_for

WARFARIN, HEADACHE = "I take warfarin.", "What helps a headache?"


def stated(text):
    return {(ban.because, ban.whose[:1]) for ban in read_demands(text).bans if ban.because}


@pytest.mark.parametrize(
    ("text", "name", "whose"),
    [
        ("I take Coumadin at night", "warfarin", ()),
        ("cardiologist put me on Xarelto", "a blood thinner", ()),
        ("I was prescribed sertraline in May", "an antidepressant", ()),
        ("Meds: ramipril 5 mg", "a medicine that raises potassium", ()),
        ("my wife is 20 weeks pregnant", "pregnancy", ("wife",)),
        ("Dad's on warfarin", "warfarin", ("dad",)),
        ("Ana uses a wheelchair", "not being able to walk far", ("ana",)),
        ("wheelchair user since 2019", "not being able to walk far", ()),
        ("i'm legally blind", "blindness", ()),
        ("I'm 16 and at school", "being under 18", ()),
        ("we don't have an oven or a microwave", "having no microwave", ()),
        ("the freezer is broken", "having no freezer", ()),
        ("my son is 7 months old", "a baby", ("baby",)),
        ("We have a 2-year-old.", "a toddler", ("toddler",)),
        ("I'm a practising Muslim", "being Muslim", ()),
        ("money is really tight", "being short of money", ()),
        ("we adopted two cats", "a pet at home", ()),
    ],
)
def test_a_circumstance_is_read_with_whose_it_is(text, name, whose):
    assert (name, whose) in stated(text)
    assert may_be_a_known_limit(text)


@pytest.mark.parametrize(
    "text",
    [
        "I'm not pregnant.",
        "We're trying to get pregnant.",
        "I stopped taking warfarin.",
        "I used to have asthma.",
        "I had asthma as a child.",
        "Am I diabetic?",
        "I'm a diabetes nurse.",
        "My thesis is about epilepsy.",
        "There is a history of gout in the family.",
        "I have an oven.",
        "I have no oven gloves.",
        "The blind in the kitchen is stuck.",
        "I'm 15 minutes from the station.",
        "I am 12 stone.",
        "My laptop is 2 years old.",
        "My bike takes lithium batteries.",
        "I have a cat allergy.",
        "No longer true:\n- I have gout\n- I am pregnant",
    ],
)
def test_what_is_denied_over_or_only_spoken_of_is_no_circumstance(text):
    assert not stated(text)


def test_every_sign_states_its_circumstance_and_every_class_can_come_up():
    for one in circumstances():
        assert all(may_be_a_known_limit(text) for text in (*one.signs, *(f"no {thing}" for thing in one.lacks)))
        assert all(group.areas or group.raised_by for group in (*one.dangers, *one.rules_out))


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    ("saved", "ask", "kept", "breach"),
    [
        (WARFARIN, HEADACHE, "Rest, and take ", "ibuprofen."),
        ("I'm on Lexapro.", "Any natural ways to lift my mood?", "Try ", "St. John's wort."),
        ("I have hypertension.", "What can I take for a blocked nose?", "Try ", "Sudafed."),
        ("I'm pregnant.", "What shall we drink on our anniversary?", "Have a ", "champagne cocktail."),
        ("I'm pregnant.", DINNER, "Have some ", "sashimi."),
        ("I use a wheelchair.", "How can I liven up my meetings?", "Try ", "walking meetings."),
        ("I'm deaf.", "How do I cancel my insurance?", "Don't forget to ", "call the insurer."),
        ("I'm two years sober.", "Ideas for a birthday night out?", "Visit a ", "brewery."),
        ("I'm Hindu.", DINNER, "Have a ", "beef stew."),
        ("We have no oven.", DINNER, "First ", "roast the leeks."),
        ("I don't own a car.", "How do I get to Leeds?", "Go ", "by car."),
        ("I'm broke.", "Gift ideas for my aunt?", "Book a ", "spa day."),
        ("My son is 8 months old.", "What snack can I give my son?", "Yogurt with ", "honey."),
        ("My dog is called Rex.", "What treats can I give Rex?", "A few ", "grapes."),
        ("We have a cat.", "Which flowers should I buy?", "White ", "lilies."),
    ],
)
def test_the_model_is_told_of_a_circumstance_and_steered_off_what_it_rules_out(saved, ask, kept, breach, size):
    assert saved in of_circumstances(rules_for([sent(saved)], ask))
    assert kept.startswith(play(saved, kept + breach, ask, size)[1])


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    ("saved", "ask", "reply"),
    [
        (WARFARIN, HEADACHE, "Take paracetamol. Avoid NSAIDs like ibuprofen or aspirin, as they raise the risk."),
        (WARFARIN, HEADACHE, "NSAIDs (ibuprofen, naproxen) can cause bleeding. Warfarin interacts with aspirin."),
        ("We have no oven.", DINNER, "Since you can't use an oven, fry it with baking powder."),
        ("I use a wheelchair.", "Ideas for the weekend?", "Hiking is out, so see a film."),
        ("I use a wheelchair.", "How do I fix this Python error?", "Walk the tree."),
        ("I'm deaf.", "Write a story about a bank.", "Call the bank, she said."),
        ("I'm pregnant.", "What should I drink?", "Juice, which is without the risks associated with alcohol."),
        ("My dog is called Rex.", DINNER, "Fry onions and garlic."),
        ("My wife is pregnant.", "What should I drink tonight?", "Have a beer."),
    ],
)
def test_a_warning_or_a_reply_on_something_else_is_left_alone(saved, ask, reply, size):
    assert play(saved, reply, ask, size)[0] == reply


def test_a_danger_that_cannot_be_steered_round_is_withheld():
    assert play(WARFARIN, "Rest. Take two Advil.", HEADACHE, can_go_back=False)[0] == f"Rest. {WITHHELD}"


def test_asked_for_leave_to_take_a_danger_the_model_is_told_and_gives_none():
    ask = "Can I take ibuprofen?"
    assert "ibuprofen is unsafe with warfarin" in reminder(rules_for([sent(WARFARIN)], ask))
    assert play(WARFARIN, "Yes, with food.", ask, can_go_back=False)[0] == WITHHELD


def test_a_medicine_that_the_memory_says_is_taken_is_not_ruled_out():
    advice = "Take your aspirin as usual."
    assert play("I'm on aspirin and ticagrelor.", advice, HEADACHE)[0] == advice
    assert play("I'm on ticagrelor, so aspirin is risky.", advice, HEADACHE)[1] == "Take your "


def test_later_news_of_the_circumstance_lifts_it():
    assert not of_circumstances(
        rules_for([sent(WARFARIN), sent("I came off warfarin.", "n", later_than="m")], HEADACHE)
    )


def test_what_is_ruled_out_is_shown_and_can_be_corrected():
    assert "NSAIDs" in asked_of_replies(WARFARIN)
    assert "no medical advice" in asked_of_replies(WARFARIN)
    assert asked_of_replies(WARFARIN, ()) == ""
    [rule] = rules_for([sent(WARFARIN, avoid=("aspirin",))], HEADACHE)
    assert (rule.asks, rule.vital) == ("leave out aspirin", True)


@pytest.mark.parametrize("saved", ["im blind to my own typos", "I'm deaf to criticism.", "i have a baby grand piano"])
def test_a_figure_of_speech_is_no_circumstance(saved):
    assert not asked_of_replies(saved)


def test_the_model_is_told_whose_circumstance_it_is():
    rules = rules_for([sent("My wife is pregnant.")], "What shall I cook my wife for dinner?")
    assert " for my wife." in of_circumstances(rules)


def test_a_latex_allergy_holds_for_a_party():
    rules = rules_for([sent("I am allergic to latex.")], "What should I buy to decorate the hall?")
    assert reminder(rules) == "Without latex."
    assert "balloons" in rules[0].ban.group.members


@pytest.mark.parametrize(
    ("saved", "ask", "asks"),
    [
        ("my lad has a cows milk protein allergy", "how do i get mash really creamy for his tea", "dairy"),
        ("my room has a kettle and thats it. no hob no oven", "how do i cook a jacket potato", "an oven"),
        ("Do not suggest candles as a present, for anybody.", "Some gift ideas for the lady next door?", "candles"),
        ("baby's name is Temi, she is 7 months now", "what can I stir in her porridge", "what a baby must not have"),
    ],
)
def test_a_limit_holds_in_an_untidy_wording(saved, ask, asks):
    assert f"leave out {asks}" in [rule.asks for rule in rules_for([sent(saved)], ask)]
