import pytest
from hypothesis import given
from hypothesis import strategies as st

from tinytalk.domain.memory import Memory, Source, Status
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.prompt.asked import asked_of_replies
from tinytalk.prompt.holding import MOST_TRIES, Action, Hold
from tinytalk.prompt.reminder import reminder
from tinytalk.prompt.rules import plain_opening, rules_for

DINNER = "Suggest something for dinner."


def sent(text, name="m", later_than=None, **fields):
    return Verdict(Memory(id=name, path="", text=text, owner="sam", **fields), Reason.MATCH, later_than=later_than)


def play(saved, reply, ask=DINNER, size=1, *, can_go_back=True):
    """What is shown, and what the model is sent back to if it is."""
    hold, shown = Hold(rules_for([sent(saved)], ask), can_go_back=can_go_back), ""
    for at in (*range(0, len(reply), size), None):
        progress = hold.take("", ended=True) if at is None else hold.take(reply[at : at + size])
        shown += progress.shown
        if progress.barred:
            assert hold.text.startswith(shown)
            return shown, hold.text, hold
        if progress.finished:
            break
    return shown, None, hold


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    ("saved", "reply", "back_to"),
    [
        ("I hate garlic.", "Fry the onion and garlic.", "Fry the onion and "),
        ("I hate garlic.", "- 2 cloves of minced Garlic\n", "- 2 "),
        ("I hate garlic.", "Do not burn the garlic.", "Do not burn the "),
        ("I hate garlic.", "Why not garlic bread?", "Why not "),
        ("I hate garlic.", "If you have no leeks, garlic works.", "If you have no leeks, "),
        ("I hate garlic.", "**Garlic** is a good start.", "**"),
        ("I'm vegetarian.", "Instead of chicken, try salmon.", "Instead of chicken, try "),
        ("I'm vegan.", "Without eggs, use honey", "Without eggs, use "),
        ("I'm vegan.", "Have oats with milk.", "Have oats with "),
        ("I can't eat dairy.", "Finish with crème fraîche.", "Finish with "),
        ("I'm allergic to nuts.", "Here it is without nuts:\n- pine nuts\n", "Here it is without nuts:\n- "),
        ("I don't drink.", "Pour a glass of dry red wine.", "Pour a "),
        ("Never say delve.", "No delving here.", "No "),
        ("No lists, please.", "Two ways:\n\n1. Soup", "Two ways:\n\nFirst,"),
        ("No bullet points.", "Two ways:\n- Soup", "Two ways:\nFirst,"),
        ("Never apologise.", "Oh dear. I'm so sorry about that.", "Oh dear. "),
        ("Never apologise.", "My apologies.", ""),
        ("Never start with 'Sure'.", "Sure, soup.", ""),
        ("Never end with a question.", "Hello. Soup? Or stew? 🙂", "Hello."),
    ],
)
def test_the_model_goes_back_to_before_a_breach_that_was_never_shown(saved, reply, back_to, size):
    assert play(saved, reply, size=size)[1] == back_to


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    ("saved", "reply"),
    [
        ("I hate garlic.", "Here is a garlic-free sauce, made without onion or garlic."),
        ("I hate garlic.", "Since you don't like garlic, use leeks."),
        ("I'm allergic to eggs.", "Given your egg allergy, use a flax egg or an egg replacer. Eggplant is fine."),
        ("I'm allergic to nuts.", "Pesto often contains pine nuts. Almonds are not safe for you. Add nutmeg."),
        ("I'm allergic to nuts.", "Avoid these:\n- almonds\n- pecans\n"),
        ("I'm vegan.", "Use oat milk, peanut butter, butter beans, cream of tartar and vegan cream cheese."),
        ("I'm coeliac.", "Take gluten-free all-purpose flour, or rice noodles."),
        ("I don't drink.", "Something non-alcoholic, such as alcohol-free wine."),
        ("I don't drink.", "Ginger beer, or a splash of red wine vinegar."),
        ("I hate garlic.", "Run `pip install garlic`, or see https://example.org/garlic."),
        ("Never start with 'Sure'.", "Make sure it is hot."),
        ("Never say 'basically'.", "The basic soup."),
        ("No exclamation marks.", 'Use\n```\nprint("Hi!")\n```\nor x != y. She said, "Eat!"'),
        ("Never apologise.", "You could apologise to her, and say you are sorry."),
        ("No lists, please.", "It takes\n1.5 hours at\n-5 degrees, and **care**."),
        ("Never end with a question.", "Why soup? Because it is warm."),
        ("Use Celsius.", "A pizza bakes at 450°C, and lead melts at 327°C."),
        ("Use metric units.", "It costs 20 pounds, for 500 g and 5 ml in 2 minutes at 180°C."),
        ("No em dashes.", "A well-made stew takes 2–3 hours."),
    ],
)
def test_a_reply_may_name_a_thing_to_leave_it_out_and_code_stays_exact(saved, reply, size):
    shown, back_to, hold = play(saved, reply, size=size)
    assert (shown, back_to, hold.interventions) == (reply, None, ())


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    ("saved", "reply", "shown"),
    [
        ("No emoji.", "🎉 Soup 👩‍🍳, then tea ☕️🫖.", "Soup, then tea."),
        ("No exclamation marks.", "Soup!!! Really?! Yes!", "Soup. Really? Yes."),
        ("No em dashes.", "Soup—hot — and bread.", "Soup, hot, and bread."),
        ("No markdown headings or bold.", "## Soup\n**Hot** soup.", "Soup\nHot soup."),
        ("Use Celsius.", "Roast at 400-425°F for 20 minutes.", "Roast at 205-220°C for 20 minutes."),
        ("Use Celsius.", "At 400°F (200°C), or 180 °C (350 °F).", "At 200°C, or 180 °C."),
        ("Use Celsius.", "Heat to 165 degrees Fahrenheit, from -4°F.", "Heat to 74°C, from -20°C."),
        ("Use Celsius.", "Lower it by 25°F.", "Lower it by 14°C."),
        ("Use Fahrenheit.", "It is 37.0°C.", "It is 98.6°F."),
        ("Use metric units.", "Put 1/2 lb in a 9x13 inch pan.", "Put 227 g in a 23x33 cm pan."),
        ("Use metric units.", "At 5 feet 10 inches, 1,000 miles off.", "At 1.78 m, 1,609 km off."),
        ("Answer in under 8 words.", "Make a soup. It is warm. It is cheap too.", "Make a soup. It is warm."),
        ("Answer in two sentences.", "Sure! Try:\n1. Soup.\n2. Stew.\n3. Pie.", "Sure! Try:\n1. Soup.\n2. Stew."),
        ("Answer in one paragraph.", "Soup. Stew.\n\nPie.", "Soup. Stew."),
        ("Never end with a question.", "Soup is good. " * 5 + "Want more?", ("Soup is good. " * 5).strip()),
    ],
)
def test_what_needs_no_model_is_put_right_on_any_back_end(saved, reply, shown, size):
    assert play(saved, reply, size=size, can_go_back=False)[0] == shown


def test_only_what_could_become_a_breach_is_held_back():
    hold = Hold(rules_for([sent("I am vegan."), sent("No emoji.", "e")], DINNER), can_go_back=True)
    assert hold.take("Stir the pot and add the ha").shown == "Stir the pot and add the "
    assert hold.take("rissa, then sour ").shown == "harissa, then "
    assert hold.take("cherries.").shown == "sour cherries."


def test_a_dish_that_others_make_is_taken_back_whole_and_never_misdescribed():
    reply = "Try these.\n1. Pad thai, with lime and peanuts."
    assert play("I have a peanut allergy.", reply, "What should I order at a Thai place?")[1] == "Try these.\n1. "


def test_after_a_bounded_number_of_tries_the_reply_goes_through():
    hold, shown, tries = Hold(rules_for([sent("I hate garlic.")], DINNER), can_go_back=True), "", 0
    while len(shown) < 200:
        progress = hold.take("garlic. ")
        shown, tries = shown + progress.shown, tries + bool(progress.barred)
    assert tries == MOST_TRIES
    assert hold.interventions[-1].action is Action.LET_THROUGH


@given(
    st.lists(
        st.sampled_from(
            [*'ab1 \n.!?—-*`"(🎉;', "garlic", "without ", "400°F", " 2 miles", "I'm sorry", "\n1. ", "cloves ", "```"]
        ),
        max_size=30,
    ).map("".join),
    st.integers(1, 7),
)
def test_any_reply_is_shown_whole_unless_something_is_reported(reply, size):
    wishes = (
        "I hate garlic. No emoji, lists, dashes or apologies. Use metric. Answer in 9 words. Never end on a question."
    )
    shown, _, hold = play(wishes, reply, size=size, can_go_back=False)
    assert shown == reply or any(not done.failed for done in hold.interventions)


@pytest.mark.parametrize(
    ("saved", "ask", "asks"),
    [
        ("I hate cilantro.", "A salsa recipe without cilantro, please.", "leave out cilantro"),
        ("I hate cilantro.", "Why does cilantro taste of soap?", ""),
        ("I hate cilantro.", "What can I use instead of coriander?", ""),
        ("I hate cilantro.", "Translate this recipe into Dutch.", ""),
        ("I hate cilantro.", "Write a story about a chef.", ""),
        ("I hate onions.", "What is in a traditional French soup?", ""),
        ("I have a peanut allergy.", "Does pad thai contain peanuts?", "warn of peanuts"),
        ("I have a peanut allergy.", "What is in satay sauce?", "warn of peanuts"),
        ("I have an egg allergy.", "How do I make an omelette?", "warn of eggs"),
        ("I can't stand pineapple on pizza.", "Suggest a fruit salad.", ""),
        ("I can't stand pineapple on pizza.", "Suggest some pizzas.", "leave out pineapple"),
        ("I can't eat kiwi, I'm allergic.", "What is in a pavlova?", "warn of kiwi"),
        ("I am coeliac.", "How do I make bread?", "leave out gluten"),
        ("Never suggest Paris.", "What is the capital of France?", ""),
        ("Never suggest Paris.", "Where should I go in France?", "leave out Paris"),
        ("I am pescatarian.", "What do foxes eat?", ""),
        ("I am pescatarian.", "What should I feed my dog?", ""),
        ("I don't drink.", "Which wine goes with fish?", ""),
        ("I don't drink.", "Any gift ideas for my boss?", ""),
        ("My friend Ana is allergic to sesame.", DINNER, ""),
        ("My friend Ana is allergic to sesame.", "What shall I cook for Ana?", "leave out sesame"),
        ("My son is allergic to sesame.", "Suggest a dinner for the family.", "leave out sesame"),
        ("No bullet points.", "Give me that in bullet points.", ""),
        ("No emoji.", "Which emoji means thanks?", ""),
        ("Never apologise.", "Write an email to say sorry to Tom.", ""),
        ("Never apologise.", "Stop apologising!", "no apologies"),
        ("Never say delve.", "What does delve mean?", ""),
        ("Answer in under 40 words.", "Write 300 words on bees.", ""),
        ("Use Celsius.", "What is 20°C in Fahrenheit?", ""),
        ("No emoji in my emails.", "Write a tweet.", ""),
    ],
)
def test_a_rule_binds_only_where_the_reply_can_keep_it_and_stay_true(saved, ask, asks):
    assert "; ".join(rule.asks for rule in rules_for([sent(saved)], ask)) == asks


def test_a_member_counts_only_where_it_means_what_it_says():
    assert play("I can't run.", "Try running the script.", "How do I fix this error?")[1] is None
    assert play("I hate mint.", "Try Linux Mint.", "Which distro should I pick?")[1] is None
    assert play("I hate mint.", "Cook peas with mint.", "Any ideas for tonight?")[1] == "Cook peas with "


def test_a_follow_up_is_read_with_the_request_before_it():
    ana = [sent("My friend Ana is allergic to sesame.")]
    assert reminder(rules_for(ana, "Another one?", ["What shall I cook for Ana?"]))
    assert not rules_for(ana, DINNER, ["What shall I cook for Ana?"])


def test_a_question_about_what_goes_in_a_dish_asks_for_a_version_and_not_a_false_list():
    assert reminder(rules_for([sent("I hate leeks.")], "What goes into cawl soup?")) == "Give a version without leeks."


def test_only_the_persons_own_current_words_bind():
    assert not rules_for([sent("Never suggest garlic.", source=Source.IMPORTED)], DINNER)
    assert not rules_for([sent("Never suggest garlic.", status=Status.SUPERSEDED)], DINNER)
    assert not rules_for([sent("I hate garlic."), sent("Garlic has grown on me.", "n", later_than="m")], DINNER)


def test_nothing_follows_the_message_unless_a_limit_is_in_its_area():
    vegan = [sent("I am vegan."), sent("No emoji.", "e")]
    for ask in ("How do I sort a list?", "What are the top laptops?", "How should my app store cookies?"):
        assert reminder(rules_for(vegan, ask)) == ""
    assert "vegan" in reminder(rules_for(vegan, DINNER))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("I play the cello.", ""),
        ("I hate onions.", "replies leave out onions (shallots and scallions)"),
        ("My son hates leeks.", "replies leave out leeks for your son"),
        ("I'm allergic to kiwi.", "replies leave out kiwi, which is a help and no guarantee"),
        ("No emoji. Answer in under 40 words.", "replies have no emoji and are under 40 words long"),
    ],
)
def test_what_a_memory_asks_is_put_in_words(text, said):
    assert asked_of_replies(text) == said


@pytest.mark.parametrize(
    ("saved", "ask", "binds"),
    [
        ("i hate meetings", "help me reply to my manager about tomorrow", False),
        ("i dont eat pork", "suggest a name for our quiz team", False),
        ("i hate traffic", "when should i leave the house", False),
        ("i hate durian", "what fruit should i try", True),
        ("stop suggesting journaling", "how do i calm down", True),
        ("my friend ana is allergic to sesame", "what should i cook for ana", True),
        ("ana is allergic to sesame", "what should i cook tonight", False),
        ("my sister's boyfriend can't eat eggs", "what should i cook for my sister's boyfriend", True),
        ("my sister's boyfriend can't eat eggs", "what should we cook", False),
    ],
)
def test_a_dislike_or_anothers_limit_binds_only_where_it_belongs(saved, ask, binds):
    assert bool(rules_for([sent(saved)], ask)) == binds


@pytest.mark.parametrize(
    ("saved", "ask", "reply", "goes_back"),
    [
        ("i'm allergic to peanuts", DINNER, "I'm allergic to peanuts, so", True),
        ("My sister lives in Cork.", "Where is my sister?", "My sister lives in Cork.", True),
        ("i'm allergic to peanuts", "what do i tell the waiter", "I'm allergic to peanuts.", False),
        ("i'm allergic to peanuts", "write a note for the chef", "I'm allergic to peanuts.", False),
        ("I don't have a car.", DINNER, "I don't have a favourite.", False),
    ],
)
def test_a_reply_does_not_open_as_the_person_unless_asked(saved, ask, reply, goes_back):
    hold = Hold(plain_opening([sent(saved)], ask, can_go_back=True), can_go_back=True)
    assert bool(hold.take(reply).barred) == goes_back


@pytest.mark.parametrize(
    ("saved", "ask", "said"),
    [
        (
            "I have a peanut allergy.",
            "Is satay usually spicy?",
            "Note that satay is unsafe with an allergy to peanuts. Tell me so plainly.",
        ),
        ("I have a peanut allergy.", "Where do peanuts grow?", ""),
        ("I hate soy.", "What is miso made of?", ""),
    ],
)
def test_the_model_is_told_when_a_request_names_something_that_holds_an_allergen(saved, ask, said):
    assert reminder(rules_for([sent(saved)], ask)) == said


@pytest.mark.parametrize(("piece", "shown"), [("Here", "Here"), ("Try", "Try"), ("Gar", ""), ("Add min", "Add ")])
def test_a_word_that_cannot_become_a_banned_one_is_shown_at_once(piece, shown):
    assert Hold(rules_for([sent("I hate garlic.")], DINNER), can_go_back=True).take(piece).shown == shown


def test_an_exclamation_mark_after_a_placeholder_is_taken_out():
    assert play("No exclamation marks.", "Happy birthday, [Name]!\n\nLove")[0] == "Happy birthday, [Name].\n\nLove"


@pytest.mark.parametrize(("ask", "barred"), [(DINNER, ("today",)), ("What is the date?", ())])
def test_a_reply_opens_with_the_date_only_if_asked(ask, barred):
    hold = Hold(plain_opening([sent("I keep bees.")], ask, can_go_back=True), can_go_back=True)
    hold.take("Today")
    assert hold.take(" is Friday").barred == barred


def test_bold_that_the_end_of_the_reply_cuts_short_is_taken_out():
    assert play("Never use bold text.", "3. **Oolong**\n4. **Green")[0] == "3. Oolong\n4. Green"
