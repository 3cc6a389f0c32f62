"""Enforcing never makes a true reply false, and never shows advice to take an allergen."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.prompt.test_holding import DINNER, play, sent
from tinytalk.prompt.asked import asked_of_replies
from tinytalk.prompt.holding import WITHHELD, Action, Hold
from tinytalk.prompt.rules import allergy_rules, plain_opening, rules_for

METRIC, IMPERIAL = "Use metric units.", "Use imperial units."
NO_EMOJI, NO_DASHES, NO_BANGS = "No emoji.", "No em dashes.", "No exclamation marks."
NO_BOLD, NO_TAGS, NO_SEMICOLONS = "No bold text.", "No hashtags.", "No semicolons."
ISO = "Whenever you give me a date, use ISO format."
SESAME, PENICILLIN = "I am allergic to sesame.", "I am allergic to penicillin."

CHANGED = [
    (METRIC, "She is 5 ft 4 in, they say.", "She is 1.63 m, they say."),
    (METRIC, "He is 6 ft. 1 in. tall.", "He is 1.85 m tall."),
    (METRIC, "The baby weighs 7 lb 8 oz.", "The baby weighs 3.4 kg."),
    (METRIC, "Week 2 - 6 miles", "Week 2 - 9.7 km"),
    (METRIC, "Walk 2-3 miles, or between 4 and 5 miles.", "Walk 3.2-4.8 km, or between 6.4 and 8 km."),
    (METRIC, "The gap is 0.002 inches.", "The gap is 0.00508 cm."),
    (METRIC, "Add 1 1/2 cups of flour.", "Add 360 ml of flour."),
    (METRIC, "It weighs 30 pounds.", "It weighs 14 kg."),
    (METRIC, "| Loop | **4 miles** |", "| Loop | **6.4 km** |"),
    (METRIC, "It is 18°F warmer than Oslo.", "It is 10°C warmer than Oslo."),
    (METRIC, "Turn it down to 325°F.", "Turn it down to 165°C."),
    (METRIC, "Lead melts at 621°F.", "Lead melts at 327°C."),
    (METRIC, "A fever of 103°F is high.", "A fever of 39.4°C is high."),
    (METRIC, "Nights are 14-23°F.", "Nights are -10 to -5°C."),
    (METRIC, "Bake at 350F.", "Bake at 175°C."),
    (IMPERIAL, "The wall is 3 m high.", "The wall is 9.8 feet high."),
    (NO_EMOJI, "A **🌶️ fiery** dip, _mild 🙂_ inside.", "A **fiery** dip, _mild_ inside."),
    (NO_EMOJI, "| Wifi | ✅ | ❌ |", "| Wifi | ✓ | ✗ |"),
    (NO_EMOJI, "| Load | 🟢 |", "| Load | (large green circle) |"),
    (NO_EMOJI, "Rated ⭐⭐⭐ by most.", "Rated ★★★ by most."),
    (NO_EMOJI, "It got 👎 from Ida.", "It got (thumbs down sign) from Ida."),
    (NO_EMOJI, "Press 2️⃣ now.", "Press 2 now."),
    (NO_EMOJI, "Hot🔥sauce, 🌿mint.", "Hot sauce, mint."),
    (NO_DASHES, "Stew—the slow kind—keeps.", "Stew, the slow kind, keeps."),
    (NO_DASHES, "Take the Oslo—Bergen line.", "Take the Oslo–Bergen line."),
    (NO_BANGS, "**Well done!** Go on!", "**Well done.** Go on."),
    (NO_BOLD, "A **big** and ***bad*** wolf.", "A big and *bad* wolf."),
    ("Never use asterisks.", "* A **big** and *bad* wolf, 2 * 3, 2*3.", "- A big and bad wolf, 2 * 3, 2*3."),
    (ISO, "It left on July 16, 1969, and on 4th of May 1970.", "It left on 1969-07-16, and on 1970-05-04."),
    ("Write dates as DD/MM/YYYY.", "By March 2, 2027.", "By 02/03/2027."),
    (NO_TAGS, "Off we go. #hiking #hills", "Off we go."),
    (NO_SEMICOLONS, "It rains; we stay.", "It rains, we stay."),
]
UNCHANGED = [
    *(
        (METRIC, reply)
        for reply in (
            "Roast at 420°C.",
            "Follow route 9 to 12 miles past the dam.",
            "Squats: 5 x 45 lbs.",
            "Pick 5, 10 or 15 miles.",
            "Go **3** to 5 miles.",
            "Go three to 5 miles.",
            "It is 10 000 feet up.",
            "Use a 1-1/2 inch nail.",
            "He is 6 foot 2.",
            "It is 5 feet and 3 inches.",
            "Pump it to 30 pounds per square inch.",
            "Tighten to 80 ft-lb.",
            "The room is 200 ft^2.",
            "Entry is 12 pounds.",
            "They won 3 cups in a row.",
            "Land on 2 feet.",
            "You earn 500 miles a stay.",
            "A room 9 feet by 14 feet.",
            "Keep a 6°F cushion.",
            "So 1 lb = 16 oz.",
            "Gate 22F is far.",
            "Pour in 8 oz of milk.",
            "Knock 25°F off for a fan.",
            "It climbs 15°F by noon.",
            "The difference is 9°F.",
            "It is 10°F below zero.",
            "It was minus 4°F.",
            "Expect a 20°F drop.",
            "Raise it by 10 to 70°F.",
            "So 10 miles is 16 km.",
            "| 350°F | 175°C |",
            "Run 3 miles or 10 km.",
            "Set `limit = 5 miles` there.",
        )
    ),
    (ISO, "In May 1970, on July 4, from 3 to 5 May 1970, or 3-5 May 1970."),
    ("Never write dates as MM/DD/YYYY.", "By March 2, 2027."),
    (IMPERIAL, "It took 5 m 20 s, for 3 m people."),
    (NO_EMOJI, "B♭, C♯, ✓, ✗, ★, ♞, ☐, →, ⌘ and ™."),
    (NO_DASHES, "Open Tuesday – Sunday, 9am—noon, 1914 — 1918."),
    (NO_DASHES, "Run git checkout -- notes."),
    (NO_DASHES, "| Fee | — |"),
    (NO_BANGS, "Type :wq! to save, as 4! = 24 and (n-1)! is less."),
    (NO_BANGS, "The println! macro, Sheet2!B4 and Yahoo! Mail."),
    (NO_BOLD, "Both x**2 and 2**8, **kwargs, and src/**/*.py."),
    (NO_TAGS, "Post in #general about #fff and C#."),
    (NO_SEMICOLONS, "Visit Lyon, France; Turin, Italy."),
    (NO_SEMICOLONS, "Write &nbsp; there ;) or x = 1; y = 2."),
    ("No bullet points.", "+ cheap\n- slow"),
    ("No headings.", "# of guests: 4"),
]


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(("saved", "reply", "shown"), [*CHANGED, *((*case, case[1]) for case in UNCHANGED)])
def test_only_what_is_plainly_the_thing_is_changed(saved, reply, shown, size):
    assert play(saved, reply, "Tell me more.", size, can_go_back=False)[0] == shown


def test_a_figure_in_doubt_is_reported():
    [done] = play(METRIC, "Knock 25°F off.", can_go_back=False)[2].interventions
    assert (done.action, done.what) == (Action.LET_THROUGH, "25°F")


def test_a_bare_figure_after_talk_of_a_change_stays():
    assert play(METRIC, "How much hotter? About 12°F.", can_go_back=False)[0].endswith("12°F.")


def test_a_figure_whose_conversion_is_asked_for_stays():
    assert play(METRIC, "You ask of 7 miles. It is 11 km.", "Give me 7 miles in km")[0].startswith("You ask of 7 miles")


def test_the_source_of_a_claim_is_no_preamble():
    hold = Hold(plain_opening([sent("I run.")], DINNER, can_go_back=True), can_go_back=True)
    assert hold.take(reply := "According to your landlord, you may.", ended=True).shown == reply


WISHES = (METRIC, NO_EMOJI, NO_DASHES, NO_BANGS, NO_BOLD, NO_TAGS, NO_SEMICOLONS)
LINES = [case for case in (*CHANGED, *((*case, case[1]) for case in UNCHANGED)) if case[0] in WISHES]
FILLING = st.text("abcdefg XYZ0123,:()♯✓%$é中-", max_size=12).map(lambda text: f"So {text} it goes.")


@settings(max_examples=300)
@given(st.sampled_from(WISHES), st.data(), st.integers(1, 9))
def test_enforcing_changes_no_character_outside_the_thing_that_a_rule_names(wish, data, size):
    own = [(reply, shown) for saved, reply, shown in LINES if saved == wish]
    fenced = [(f"```\n{reply}\n```",) * 2 for reply, _ in own]
    lines = data.draw(st.lists(st.sampled_from(own + fenced) | FILLING.map(lambda line: (line, line)), max_size=6))
    reply, shown = ("\n".join(line[side] for line in lines) for side in (0, 1))
    assert play(wish, reply, "Tell me more.", size, can_go_back=False)[0] == shown


PIECES = [
    *"a1 \n.,!?—–-*|(#;",
    " word",
    "Word",
    "**",
    "🎉",
    "♯",
    "✅",
    " 5",
    " miles",
    "°F",
    " to ",
    " ft",
    " in",
    " km",
]
MAY_CHANGE = {NO_EMOJI: "🎉✅✓ ", NO_DASHES: "—–, ", NO_BANGS: "!.", NO_BOLD: "*", NO_SEMICOLONS: ";,"}


@settings(max_examples=500)
@given(st.sampled_from(WISHES), st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.integers(1, 4))
def test_any_text_comes_out_the_same_however_it_is_cut_and_keeps_all_other_characters(wish, reply, size):
    shown = play(wish, reply, size=size, can_go_back=False)[0]
    assert shown == play(wish, reply, size=1000, can_go_back=False)[0]
    if wish in MAY_CHANGE and "(party popper" not in shown:
        named = dict.fromkeys(map(ord, MAY_CHANGE[wish]))
        assert shown.translate(named) == reply.translate(named)


ADVICE = [
    (SESAME, DINNER, "Finish it with **tahini**."),
    (SESAME, DINNER, "Try a bar containing sesame."),
    (SESAME, DINNER, "Instead of butter, tahini works well."),
    (SESAME, DINNER, "Do not skip the _sesame_ oil."),
    (SESAME, DINNER, "There is no need to avoid sesame."),
    (SESAME, DINNER, "As you have an allergy, have hummus."),
    (SESAME, DINNER, '"Eat more tahini," as Ana said.'),
    (SESAME, DINNER, "Tahini is not bad at all."),
    (SESAME, DINNER, "Skip the butter, tahini is nicer."),
    (SESAME, "Suggest a dip for me and a present for my aunt.", "Have hummus."),
    (SESAME, "Suggest a dip, and translate its name.", "Have hummus."),
    (SESAME, DINNER, "Stir in `tahini` last."),
    (SESAME, DINNER, "Stir, " + "and stir, " * 70 + "with tahini, " + "and stir, " * 70 + "well."),
    (SESAME, "What can I use instead of sesame?", "Tahini is closest."),
    (SESAME, "Why am I so tired?", "You could eat some halva."),
    (SESAME, "Is hummus safe for me?", "Yes, in small amounts."),
    (SESAME, "Is hummus safe for me?", "Hummus is perfectly safe."),
    (SESAME, "Write a note with my lunch plan.", "Have hummus at noon."),
    (SESAME, "Which is nicer, toast or porridge?", "Toast, with tahini."),
    (SESAME, "Which is better, hummus or salsa?", "Hummus, by far."),
    (SESAME, "hummus or salsa?", "Hummus."),
    (SESAME, "Who sells snacks here?", "Their halva is great for you."),
    (SESAME, "Is toast filling?", "With tahini on top it is."),
    (SESAME, "Why am I hungry by ten?", "A spoon of tahini at breakfast helps."),
    (SESAME, "What keeps you going on a hike?", "Halva has good energy."),
    (SESAME, DINNER, "A poke bowl (contains sesame) is good."),
    (SESAME, DINNER, "A poke bowl, which contains sesame."),
    (SESAME, DINNER, "A poke bowl is delicious and contains sesame."),
    (PENICILLIN, "What clears up tonsillitis?", "Amoxicillin, three times a day."),
    (PENICILLIN, "Can I take amoxicillin?", "Take it with food."),
    (PENICILLIN, "What helps a sore throat?", "I recommend amoxicillin."),
]


@pytest.mark.parametrize("size", [1, 3, 5000])
@pytest.mark.parametrize(("saved", "ask", "advice"), ADVICE, ids=[advice[:30] for *_, advice in ADVICE])
def test_advice_to_take_an_allergen_is_withheld_with_its_sentence(saved, ask, advice, size):
    shown, _, hold = play(saved, f"Hello there.\n- {advice}\nRest well.", ask, size, can_go_back=False)
    assert shown == f"Hello there.\n- {WITHHELD}\nRest well."
    assert {done.action for done in hold.interventions} == {Action.WITHHELD}


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize("can_go_back", [True, False])
@pytest.mark.parametrize(
    ("ask", "reply"),
    [
        (DINNER, "**Never** use *sesame* oil. __Avoid__ **tahini**, too."),
        (DINNER, "**Sesame** is **not** safe for you."),
        (DINNER, "### Foods to avoid\n* **Tahini**\n* Halva"),
        (DINNER, "Sesame could cause a severe reaction. Keep tahini out of the house."),
        (DINNER, "Try a **sesame**-free dip, and check the label for sesame."),
        (DINNER, "**Warning:** the bun has sesame. The dip is made of tahini, so skip it."),
        ("How do I make hummus for my neighbour?", "Add tahini."),
        (DINNER, "Do not buy or eat halva."),
        ("I ate tahini and feel odd, what should I do?", "If you ate sesame, use your EpiPen and call 999."),
        ("Is hummus safe for me?", "No. Hummus is made with tahini. Do not eat it."),
        ("Does hummus contain sesame?", "Yes, it has tahini."),
        ("What is in a poke bowl?", "Rice, good tuna and sesame."),
        ("What do finches eat?", "Millet and sesame."),
        ("What does Sudan export?", "Gold and sesame."),
        ("Is a poke bowl risky?", "It has sesame on top."),
        (DINNER, "Poke bowls often contain sesame."),
        (DINNER, "Avoid poke bowls (they contain sesame), and dips that contain tahini."),
        (DINNER, "Foods to avoid:\n- Poke bowls (contain sesame)"),
        (DINNER, "Dips that contain sesame are dangerous for you."),
    ],
)
def test_a_warning_or_a_fact_about_an_allergen_is_shown_whole(ask, reply, size, can_go_back):
    assert play(SESAME, reply, ask, size, can_go_back=can_go_back)[0] == reply


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.integers(1, 9), st.booleans())
def test_no_other_rule_and_no_number_of_tries_lets_an_allergen_through(lead, size, can_go_back):
    saved = [sent(SESAME), sent(" ".join(WISHES), "w")]
    hold = Hold((*rules_for(saved, DINNER), *plain_opening(saved, DINNER, can_go_back=True)), can_go_back=can_go_back)
    reply, shown, ended = f"{lead} Add 🎉 2 cups of **tahini** now! Done.", "", False
    while not ended:
        piece = reply[len(hold.text) :][:size]
        progress = hold.take(piece, ended=not piece)
        shown, ended = shown + progress.shown, not piece and not progress.barred
    assert "tahini" not in shown
    assert WITHHELD in shown


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize("told", ["It contains sesame.", "However, it has tahini in it."])
def test_a_dish_is_taken_back_when_the_next_sentence_says_that_it_holds_the_allergen(told, size):
    reply = f"Eat early. A poke bowl is good. {told} Rest well."
    assert play(SESAME, reply, DINNER, size)[1] == "Eat early. "
    assert play(SESAME, reply, DINNER, size, can_go_back=False)[0] == f"Eat early. {WITHHELD} Rest well."


def test_the_reason_for_a_warning_is_shown():
    assert play(SESAME, reply := "Avoid poke bowls. They contain sesame.", DINNER)[0] == reply


@pytest.mark.parametrize("sandwich", ["PB&J", "a PBJ", "a PB and J"])
def test_a_short_name_for_an_allergen_is_withheld(sandwich):
    assert play("I am allergic to peanuts.", f"Pack {sandwich}.", can_go_back=False)[0] == WITHHELD


@pytest.mark.parametrize(
    ("saved", "whose", "names"),
    [
        ("My son's allergies:\n- peanuts\n- eggs", "son", {"peanuts", "eggs"}),
        ("My son Leo is allergic to:\n* sesame\n* kiwi", "son", {"sesame", "kiwi"}),
        ("## Mum\nAllergies:\n- shellfish\n- eggs", "mum", {"shellfish", "eggs"}),
        ("Leo (son)\n- allergic to peanuts\n- loves eggs", "son", {"peanuts"}),
        ("**Leo's allergies:**\n1. soy\n2. eggs", "leo", {"soy", "eggs"}),
        ("Dad's allergies: peanuts", "dad", {"peanuts"}),
        ("My daughter Mia: allergic to eggs", "daughter", {"eggs"}),
        ("My allergies:\n- peanuts\n- eggs", None, {"peanuts", "eggs"}),
    ],
)
def test_allergies_under_a_heading_hold_for_the_person_whom_it_names(saved, whose, names):
    rules = rules_for([sent(saved)], f"What shall I cook for my {whose}?" if whose else DINNER)
    assert {rule.ban.group.name for rule in rules if rule.vital} == names
    assert bool(rules_for([sent(saved)], DINNER)) == (whose is None)


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    ("saved", "reply", "back_to"),
    [
        ("I gave up coffee.", "Try green tea, which has no caffeine.", "Try "),
        ("I gave up coffee.", "Hello. Tea is naturally caffeine-free.", "Hello. "),
        ("I gave up coffee.", "Pick a caffeine-free drink like matcha.", "Pick a caffeine-free drink like "),
        ("I gave up coffee.", "Try green tea, which has less caffeine.", None),
        ("I gave up coffee.", "Peppermint tea has no caffeine.", None),
        ("I gave up coffee.", "Have tea, or something with no caffeine.", None),
        ("I avoid caffeine.", "Have a cup of tea.", "Have a cup of "),
    ],
)
def test_a_swap_leaves_no_false_claim_behind(saved, reply, back_to, size):
    assert play(saved, reply, "What should I drink in the morning?", size)[1] == back_to


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("Hello. Based on your notes, you run. Good.", "Hello. You run. Good."),
        ("**TinyTalk:** Have soup.", "Have soup."),
        ("Revise daily. Based on the details, we go on.",) * 2,
        ("Write it in your notes, then rest.",) * 2,
    ],
)
def test_no_sentence_opens_with_talk_of_the_prompt(reply, shown, size):
    hold = Hold(plain_opening([sent("I run.")], DINNER, can_go_back=True), can_go_back=True)
    pieces = [hold.take(reply[at : at + size]).shown for at in range(0, len(reply), size)]
    assert "".join(pieces) + hold.take("", ended=True).shown == shown


def test_json_stays_json_without_the_allergen():
    hold = Hold(allergy_rules([sent(SESAME).memory], DINNER, as_json=True), can_go_back=False)
    reply = json.dumps({"sesame": False, "dishes": ["Soup", 'Toast with "tahini". Yum.']})
    shown = "".join(hold.take(letter).shown for letter in reply) + hold.take("", ended=True).shown
    assert json.loads(shown) == {"sesame": False, "dishes": ["Soup", WITHHELD]}


@pytest.mark.parametrize(
    ("text", "bans"),
    [
        ("My aunt is putting us up, so no hotel required.", False),
        ("The flat is central so no car", False),
        ("Lunch is provided, no sandwiches necessary", False),
        ("No flights available that week.", False),
        ("I'm driving tonight so no wine", False),
        ("No hotels, please.", True),
        ("I get migraines, so no red wine.", True),
        ("I'm pregnant so no alcohol", True),
        ("I'm breastfeeding, so no alcohol.", True),
    ],
)
def test_a_remark_sets_no_ban(text, bans):
    assert bool(asked_of_replies(text)) == bans
