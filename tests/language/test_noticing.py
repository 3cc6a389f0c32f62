import pytest

from tests.household import suggest

LASTING = [
    "I've just been diagnosed with gout, what can I snack on?",
    "I'm a type 1 diabetic so carbs matter.",
    "I can't eat gluten.",
    "My son has a severe egg allergy, what cakes can I make?",
    "I commute two hours a day.",
    "My mum has dementia and I look after her.",
    "I hate phone calls.",
    "I'm doing a master's in public health.",
    "At work we use Postgres and Go.",
    "The lease ends in September.",
    "I got a puppy last week!",
    "I wear hearing aids.",
    "We keep kosher at home.",
    "I speak Polish and a bit of Czech.",
    "Mornings are my most productive time.",
    "My parents live in Cork.",
    "I'm moving to Denmark in the spring.",
    "I manage a team of eight.",
    "I broke my ankle last year and it still aches.",
    "Our cat needs insulin twice a day.",
    "Just so you know, I'm dyslexic.",
    "I always buy second-hand.",
    "My eldest is at university in Leeds.",
    "We rent, so I can't drill into the walls.",
    "My manager is called Ingrid.",
    "I sleep badly in hotels.",
    "I mostly cook for one.",
    "Been vegetarian since I was twelve.",
    "I have a PhD in geology.",
    "We go camping every August.",
    "Nuts make me really ill.",
    "I quit smoking two years ago.",
    "I'm married with two daughters.",
    "I shoot on a Fuji X-T4.",
    "I'm a single dad.",
    "We live on a houseboat.",
    "My wife is a GP so she's rarely home before 8.",
    "I have tinnitus.",
    "I've been a carpenter for twenty years.",
    "I'm six months pregnant. Is it safe to fly?",
    "I write crime novels under a pen name.",
    "I only drink decaf.",
    "My grandmother lives with us.",
    "We homeschool our children.",
    "I keep my savings in index funds.",
    "I don't have a smartphone.",
    "I sell pottery on Etsy.",
    "I prefer paper books.",
    "I lost my dad last year.",
    "I have a fear of heights.",
    "My bike is my only transport.",
    "I rent out my spare room.",
    "The baby is due in August.",
    "I tend to work late.",
    "I travel to Munich for work once a month.",
    "I report to the CFO.",
    "My knees can't handle stairs.",
    "I'm trying to eat less sugar.",
    "I can read music.",
    "My commute is an hour each way.",
    "Penicillin gives me a rash.",
    "I'm currently between jobs.",
    "I share custody of my son.",
    "My landlord doesn't allow pets.",
    "I practise guitar every evening.",
    "I make my own clothes.",
    "I'm terrible with names.",
]
PASSING = [
    "I don't get it.",
    "I want a recipe for pancakes.",
    "My function returns None.",
    "I just woke up.",
    "I like the first one better.",
    "We need to go deeper on point two.",
    "I don't know.",
    "I have no idea what that means.",
    "I'm just curious.",
    "I'm writing an email to a client.",
    "I'd love a summary.",
    "I take it back.",
    "My printer is jammed.",
    "My friend says I snore.",
    "Fix the grammar: me and him goes to school. I has two brother.",
    "Should I get a cat?",
    "The answer is 42.",
    "Thanks, I appreciate it.",
    "I don't like that wording.",
    "I can't open the file.",
    "I ran the tests and two failed.",
    "I have a meeting in ten minutes.",
    "I'm at the shop.",
    "We were talking about volcanoes.",
    "My last message had a typo.",
    "I might get a bike someday.",
    "I use it like this.",
    "I'm not a robot lol",
    "Tell me a joke about my boss.",
    "lol I love that",
    "I second that.",
    "It's raining here.",
    "I don't have time for this.",
    "I'm confused.",
    "I don't understand step 3.",
    "I've attached the log.",
    "My query is slow.",
    "I love the third one.",
    "I'd go with blue.",
    "I said three, not five.",
    "I hear you.",
    "I have one more thing.",
    "I'm hungry.",
    "I'm all ears.",
    "I'm stuck on question 4.",
    "I saw a fox this morning.",
    "My cat just walked on the keyboard.",
    "My first thought was Python.",
    "We did this already.",
    "The file is too big.",
    "Cats are obligate carnivores.",
    "How old is my car if it was made in 2009?",
    "What would you do if I told you I'm a spy?",
    "Rewrite this: I am a hard worker and I love teams.",
    "Say I'm sorry in French.",
    "No, the other one.",
    "Here is my code.",
    "I dare you.",
    "I pick the red one.",
    "I keep forgetting the syntax.",
    "I remember reading something about it.",
    "I run the script from the root folder.",
    "I have 5 apples and eat 2. How many are left?",
    "I'm a little confused by that.",
    "I'm from the future, haha.",
    "I really appreciate the help.",
    "I recommend checking again.",
]


# The reader is learned, and these sentences are not in its training text, so it is held to a rate.
def test_lasting_statements_are_offered():
    missed = [message for message in LASTING if not suggest(message)]
    assert len(missed) <= 0.07 * len(LASTING), missed


def test_small_talk_and_the_job_in_hand_are_seldom_offered():
    offered = [message for message in PASSING if suggest(message)]
    assert len(offered) <= 0.12 * len(PASSING), offered


@pytest.mark.parametrize(
    "message",
    [
        "I keep goats?",
        "how old is my mum",
        "summarise notes.md",
        "Do you know that I keep goats?",
        "Imagine a farm. I keep goats.",
        "She said that I keep goats.",
        "The sign read “I keep goats”.",
        "> I keep goats.",
        "```\nI keep goats.\n```",
        "Proofread this:\nI keep goats.",
        "Write a story where I keep goats.",
    ],
    ids=lambda message: message[:40],
)
def test_questions_hypotheticals_and_quoted_text_are_never_offered(message):
    assert suggest(message) == ()


@pytest.mark.parametrize(
    ("message", "offered"),
    [
        ("By the way, I keep goats. What do they eat?", ("I keep goats.",)),
        ("I’m coeliac, which flour should I buy?", ("I’m coeliac",)),
        ("I work nights, so keep that in mind.", ("I work nights",)),
        ("My vet is Dr. Amari. We have two cats. Which jabs are due?", ("My vet is Dr. Amari.", "We have two cats.")),
        ("I keep goats. Any tips? I keep goats!", ("I keep goats!",)),
        ("I saw “Alien” last week and I loved it.", ("I saw “Alien” last week and I loved it.",)),
        ("cheers. my landlord is called pete", ("my landlord is called pete",)),
        ("lol ok so i keep goats", ("i keep goats",)),
        ("oh btw we got a puppy, a whippet called moss", ("we got a puppy, a whippet called moss",)),
        (
            "our backups run at 03:00 every night\n```\nretain = 30\nzone = eu\n```",
            ("our backups run at 03:00 every night",),
        ),
    ],
)
def test_only_the_lasting_part_of_a_message_is_offered(message, offered):
    assert suggest(message) == offered


@pytest.mark.parametrize(
    ("message", "together"),
    [
        ("I have an old spaniel called Dot, who has diabetes and needs injections.", ("Dot", "diabetes")),
        ("My dentist, Dr Okoye, is forever telling me to floss.", ("Okoye", "floss")),
        ("I sing on Monday evenings, accompanied by Ruth.", ("I sing", "accompanied by Ruth")),
        ("when you write sql for me: lower case keywords, no aliases.", ("sql", "lower case")),
    ],
)
def test_half_a_fact_is_never_offered_alone(message, together):
    offered = [offer for offer in suggest(message) if any(part in offer for part in together)]
    assert any(all(part in offer for part in together) for offer in offered)


def test_a_condition_is_never_offered_without_it():
    assert all("If I move" in offer for offer in suggest("If I move, I keep goats."))


def test_a_verb_that_fits_only_the_speaker_is_not_given_to_another():
    offered = suggest("my wife Ola is pregnant, due in March. haven't told anyone at the office yet")
    assert offered
    assert not any("wife haven't" in offer or "Ola haven't" in offer for offer in offered)


def test_a_pronoun_is_not_given_to_whoever_only_owns_its_subject():
    offered = suggest("My grandson is Callum, Rory's boy. He is nine, and plays the tuba.")
    assert any("nine" in offer for offer in offered)
    assert not any(offer.startswith("Rory") for offer in offered)


def test_what_is_taken_back_in_the_same_breath_is_not_offered():
    assert suggest("I'm going to learn Welsh this year, well I was, scrap that, no time") == ()
    assert suggest("I'm going to learn Welsh this year, don't laugh")


def test_no_part_of_a_sentence_about_someone_loses_its_subject():
    offers = suggest("Our au pair comes from Bolivia, doesn't eat pork, and is studying for a pilot's exam.")
    assert offers and all("au pair" in offer for offer in offers)


def test_an_offer_does_not_stop_in_the_middle_of_a_phrase():
    [offer] = suggest("Not the evening lecture. I gave up driving after dark on account of the glare, so find another.")
    assert "after dark" in offer


def test_what_may_be_an_allergy_is_offered_though_the_reader_is_in_doubt():
    said = "I want to make a gumbo for twelve and don't put any shrimp or crab in it I swell up from shellfish"
    assert any("shellfish" in offer for offer in suggest(f"{said} I know it's a shame for a man from here"))
