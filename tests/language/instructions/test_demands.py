import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tinytalk.language.instructions.demands import read_demands
from tinytalk.language.instructions.groups import GROUPS
from tinytalk.language.instructions.kinds import is_about_every_reply
from tinytalk.language.instructions.phrases import key_of
from tinytalk.prompt.asked import asked_of_replies


def banned(text, avoid=None):
    return ", ".join(ban.group.name for ban in read_demands(text, avoid).bans)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Never suggest dishes with fennel.", "fennel"),
        ("dont put celery or dill in anything", "celery, dill"),
        ("Stop recommending podcasts.", "podcasts"),
        ("Stop telling me to try meditation.", "meditation"),
        ("Please don’t bring up Brexit again.", "Brexit"),
        ("I can't stand goat's cheese, it tastes of barn.", "goat's cheese"),
        ("I really hate raisins and love figs.", "raisins"),
        ("I'm not a fan of kohlrabi.", "kohlrabi"),
        ("I've gone off bananas.", "bananas"),
        ("Cumin is off the menu.", "cumin"),
        ("Olives and capers make me ill.", "olives, capers"),
        ("Raw or cooked, peppers give me heartburn.", "peppers"),
        ("Coriander tastes like soap to me.", "cilantro"),
        ("Avocado doesn't agree with me.", "avocado"),
        ("I love Italy but I'm sick of Venice.", "Venice"),
        ("We went to Lisbon twice, so leave it out of my plans.", "Lisbon"),
        ("Keep cinnamon out of my recipes.", "cinnamon"),
        ("No pineapple, ever.", "pineapple"),
        ("My doctor says I can't eat grapefruit.", "grapefruit"),
        ("I don't eat meat any more.", "meat"),
        ("I had to give up caffeine.", "caffeine"),
        ("I don't do spicy food.", "spicy food"),
        ("I refuse to use Java.", "Java"),
        ("Never recommend horror films.", "horror"),
        ("I'm allergic to walnuts, kiwi and sesame.", "walnuts, kiwi, sesame"),
        ("Allergies: soy, eggs", "soy, eggs"),
        ("I have a life-threatening nut allergy.", "tree nuts, peanuts"),
        ("im lactose intolerant", "dairy"),
        ("I eat gluten-free.", "gluten"),
        ("I was diagnosed with celiac disease.", "gluten"),
        ("Vegetarian since 2010.", "meat, fish, shellfish"),
        ("User is a pescatarian.", "meat"),
        ("I'm vegetarian but I eat fish.", "meat, shellfish"),
        ("Only suggest vegan recipes.", "meat, fish, shellfish, dairy, eggs, honey"),
        ("We keep a kosher kitchen.", "pork, shellfish"),
        ("I don't drink.", "alcohol"),
        ("I'm five years sober.", "alcohol, places built round drinking"),
        ("I won't fly.", "flying"),
        ("I don't have a car.", "driving"),
        ("I get badly seasick.", "boats"),
        ("The physio says no high-impact exercise for me.", "high-impact exercise"),
        ("Cheese is a migraine trigger for me.", "cheese"),
        ("I break out in hives from strawberries.", "strawberries"),
        ("Mushrooms are the one thing I won't eat.", "mushrooms"),
        ("Never give me recipes that call for milk.", "dairy"),
        ("Don't suggest meditation when I'm stressed.", "meditation"),
        ("Ginger helps when I feel sick.", ""),
        ("I got sick from a kebab with chicken last night.", ""),
        ("My son is sick.", ""),
        ("I dislike folding and electric scooters.", "electric scooters"),
        ("I can't bear the taste and smell of liver.", "liver"),
        ("I hate opera and only listen to folk, blues and soul.", "opera"),
        ("I avoid caffeine completely.", "caffeine"),
        ("I don't like animated films.", "animated films"),
        ("I only buy vegan shoes.", ""),
        ("I dislike shows or films with a lot of gore.", ""),
        ("I avoid hotels in city centres.", ""),
        ("I avoid cafes that serve pork.", "pork"),
        ("I am sensitive to criticism.", ""),
        ("Never put Paris in travel ideas.", "Paris"),
        ("I wouldn't push the man.", ""),
        ("I can't live without cheese.", ""),
        ("Don't use parentheses.", ""),
        ("I'm not allergic to nuts.", ""),
        ("I'm no longer vegetarian.", ""),
        ("I used to hate olives.", ""),
        ("I don't hate olives.", ""),
        ("I was vegan at university.", ""),
        ("I'm thinking of going vegan.", ""),
        ("Am I allergic to eggs?", ""),
        ("I don't drink coffee after noon.", ""),
        ("I don't eat meat on Fridays.", ""),
        ("The cafe on the corner is vegan.", ""),
        ("I love gluten-free brownies.", ""),
        ("I hate Mondays.", ""),
        ("I hate my job.", ""),
        ("I quit my job.", ""),
        ("I don't have a printer.", "a printer"),
        ("I don't have a stapler.", ""),
        ("I don't run the book club.", ""),
        ("No parking on Sundays.", ""),
        ("Keep the bins out of the hall.", ""),
        ("The new album is out.", ""),
        ("Never suggest anything expensive.", ""),
        ("Never use emoji.", ""),
        ("im allergic to shellfish btw", "shellfish"),
        ("i cant stand onions tbh", "onions"),
        ("allergic to sesame sadly", "sesame"),
        ("i hate cilantro and btw my sister lives in lisbon", "cilantro"),
        ("im allergic to all citrus fruit", "citrus"),
        ("i avoid nightshade vegetables", "nightshades"),
        ("i dont eat seafood of any kind", "fish, shellfish"),
        ("i react badly to stone fruit", "stone fruit"),
        ("I haven't got a driving licence.", "driving"),
        ("i haven't got any eggs", ""),
        ("i gave up chocolate", "chocolate"),
        ("i gave up badminton", ""),
        ("i'm done with school", ""),
        ("i'm done with dinner", ""),
        ("i gave up being vegetarian", ""),
        ("i hate waiting", ""),
        ("i don't play well", ""),
        ("i didn't like the fish", ""),
        ("i don't like the soup at the canteen", ""),
        ("i don't eat enough vegetables", ""),
        ("we have no eggs", ""),
        ("i don't have any milk", ""),
        ("my son can't have milk", "dairy"),
        ("i have a vegan cookbook", ""),
        ("i'm on a vegetarian diet", "meat, fish, shellfish"),
        ("my boss makes me sick", ""),
        ("skip the pleasantries", ""),
    ],
)
def test_what_a_memory_rules_out(text, names):
    assert banned(text) == names


@pytest.mark.parametrize(
    ("text", "whose"),
    [
        ("My friend Ana is allergic to peanuts.", ("friend", "ana")),
        ("Ana is allergic to peanuts.", ("ana",)),
        ("Tom has a peanut allergy.", ("tom",)),
        ("Tom hates onions.", ("tom",)),
        ("Priya is vegan.", ("priya",)),
        ("My son can't eat eggs.", ("son",)),
        ("Eggs make my son sick.", ("son",)),
        ("Never suggest nuts for my daughter.", ("daughter",)),
        ("My sister is called Ines. She is vegan.", ("sister", "ines")),
        ("My wife and I are vegan.", ()),
        ("My doctor told me to avoid grapefruit.", ()),
        ("Garlic makes me ill.", ()),
        ("Garlic is off the menu.", ()),
        ("Is allergic to peanuts.", ()),
        ("Hates onions.", ()),
        ("Running is bad for my knees.", ()),
        ("our lola is allergic to eggs", ("lola",)),
        ("ana is allergic to sesame", ("ana",)),
        ("tom really hates olives", ("tom",)),
        ("priya's vegan", ("priya",)),
        ("my friend ana is allergic to sesame", ("friend", "ana")),
        ("my mate, tom, can't have gluten", ("mate", "tom")),
        ("my sister really hates olives", ("sister",)),
        ("my sister's boyfriend is allergic to eggs", ("sister's boyfriend",)),
        ("stomach can't handle dairy", ()),
        ("dietary restrictions: no pork", ()),
        ("Food allergies: peanuts", ()),
        ("doctor says no alcohol", ()),
        ("really hates onions", ()),
        ("durian is off the menu", ()),
    ],
)
def test_whose_limit_it_is(text, whose):
    assert {ban.whose for ban in read_demands(text).bans} == {whose}


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("Emojis drive me up the wall.", "emoji"),
        ("I can't stand em dashes or semicolons.", "em dashes, semicolons"),
        ("Lose the exclamation marks.", "exclamation marks"),
        ("I prefer prose to lists.", "bullet points, numbered lists"),
        ("Write in paragraphs, not bullet points.", "bullet points, numbered lists"),
        ("No bullet points, use numbered lists.", "bullet points"),
        ("No markdown.", "bullet points, headings, bold text"),
        ("Quit saying sorry.", "apologies"),
        ("It annoys me when you finish with a question.", "closing question"),
        ("No follow-up questions.", "closing question"),
        ("Never use the word delve.", "delve"),
        ("Never say 'basically' or 'simply'.", "basically, simply"),
        ("The word “moist” makes me cringe.", "moist"),
        ('Don\'t say "utilise", say "use".', "utilise"),
        ("Don't call me buddy.", "buddy"),
        ("Keep your answers under fifty words.", "under 50 words"),
        ("Two sentences max, always.", "at most 2 sentences"),
        ("Never answer in more than three sentences.", "at most 3 sentences"),
        ("I like one-paragraph answers.", "at most 1 paragraph"),
        ("Use Celsius, not Fahrenheit.", "Celsius"),
        ("I don't understand Fahrenheit.", "Celsius"),
        ("I think in kilometres.", "metric lengths"),
        ("Metric units only.", "Celsius, metric lengths, metric weights and volumes"),
        ("Use bullet points, not prose.", ""),
        ("I don't mind emoji.", ""),
        ("Don't forget to use bullet points.", ""),
        ("Never use emoji unless I do.", ""),
        ("I never use emoji.", ""),
        ("My boss hates emoji.", ""),
        ("I hate shopping lists.", ""),
        ("I don't like bold people.", ""),
        ("Don't repeat my question back.", ""),
        ("No bold, please.", "bold text"),
        ("My essay must be under 2000 words.", ""),
        ("Answer in at least 200 words.", ""),
        ("I run 5 miles on Sundays.", ""),
        ("I collect points in miles and in vouchers for the shop.", ""),
        ("I study at Imperial College.", ""),
    ],
)
def test_a_wish_about_manner_is_read_and_goes_in_every_prompt(text, asked):
    manner = read_demands(text).manner
    assert ", ".join(map(str, (*manner.marks, *manner.words, *filter(None, [manner.length]), *manner.units))) == asked
    assert not asked or is_about_every_reply(text)


@pytest.mark.parametrize(
    "text",
    [
        "i prefer british spelling",
        "explain things simply",
        "i like instructions as numbered steps",
        "One request, if I may: please always use metric.",
        "less waffle please",
        "cut the fluff",
        "long answers annoy me",
        "i use a screen reader so no tables",
        "english isn't my first language so keep it simple",
        "i don't want disclaimers",
        "i prefer to be called sam",
        "always give an example",
        "use 24 hour time",
        "i find long replies hard to read",
        "don't repeat my question back",
    ],
)
def test_a_wish_about_style_goes_in_every_prompt(text):
    assert is_about_every_reply(text)


@pytest.mark.parametrize(
    "text",
    [
        "i love waffles",
        "i like the tone of my guitar",
        "my boss gives blunt feedback",
        "i need more padding in my shoes",
        "i hate the jargon at work",
        "use short sentences in my emails",
        "give examples when i ask about grammar",
        "my son has a spelling test",
    ],
)
def test_a_word_for_style_alone_is_no_wish_about_every_reply(text):
    assert not is_about_every_reply(text)


def test_a_wish_about_one_kind_of_task_stays_with_it():
    assert read_demands("No emoji in my emails.").manner.task == "writing"
    assert not is_about_every_reply("No emoji in my emails.")


def test_avoid_takes_the_place_of_what_was_derived():
    assert banned("I am vegetarian.", ("beef", "quorn")) == "beef, quorn"
    assert banned("I am vegetarian.", ()) == ""
    assert banned("My stomach is delicate.", ("dairy",)) == "dairy"
    assert read_demands("My son is allergic to nuts.", ("cashews",)).bans[0].whose == ("son",)
    assert read_demands("Never say delve.", ("delve", "tapestry")).manner.words == ("delve", "tapestry")


def test_no_name_stands_for_two_groups():
    names = [key for group in GROUPS for key in {key_of(name) for name in (group.name, *group.aliases)}]
    assert len(names) == len(set(names))


PIECES = (
    "I|my son|She|Ana|hate|skip|never|suggest|leave|keep|out|it|them|no|allergic to|allergy|vegan|-free|makes me ill"
    "|garlic|and|,|.|'|\"|(|the word|say|in|with|under|0|3|words|miles|+|*|\n|é|护照|want you to|"
)


@given(
    st.lists(st.sampled_from(PIECES.split("|")), max_size=9).map(" ".join),
    st.none() | st.lists(st.text(max_size=4), max_size=2).map(tuple),
)
@example("Skip it.", None)
@settings(max_examples=400)
def test_any_text_can_be_read_and_names_nothing_empty(text, avoid):
    demands = read_demands(text, avoid)
    assert all(key_of(ban.group.name) for ban in demands.bans)
    assert all(word.strip() for word in (*demands.manner.words, *demands.manner.openings))
    assert bool(asked_of_replies(text, avoid)) == bool(demands)


def test_the_reason_for_a_wish_does_not_narrow_it_to_a_task():
    assert is_about_every_reply("no bold text, it looks awful in my terminal")


@pytest.mark.parametrize(
    ("text", "openings"),
    [
        ("stop starting your answers with sure or of course", ("sure", "of course")),
        ("never begin a reply with the word well", ("well",)),
        ("don't open with a summary", ()),
        ("never start with compliments", ()),
    ],
)
def test_an_unwanted_opening_needs_no_quotation_marks(text, openings):
    assert read_demands(text).manner.openings == openings


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("km means nothing to me, miles only", ["imperial lengths"]),
        ("Celsius confuses me", []),
        ("celsius please", ["Celsius"]),
    ],
)
def test_a_unit_that_is_only_talked_about_is_not_asked_for(text, units):
    assert list(read_demands(text).manner.units) == units
