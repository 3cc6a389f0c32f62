from dataclasses import replace

import pytest

from tinytalk.language.intents.forget_requests import read_forget
from tinytalk.language.intents.intent import read_intent
from tinytalk.language.intents.memory_talk import promises_to_remember
from tinytalk.language.intents.save_options import SaveRequest
from tinytalk.language.intents.save_requests import read_request

GOATS = "I keep goats"


def to_save(text):
    """What is asked for, wherever in the message that stands."""
    return replace(read_request(text), opens=False, exact=False, aside="")


@pytest.mark.parametrize(
    "wording",
    [
        "Remember this: {}",
        "remember this:{}",
        "  REMEMBER THIS - {}",
        "Remember this, {}",
        "Remember this. {}",
        "Remember this\r\n{}",
        "remember this {}",
        "Remember: {}",
        "Remember that {}",
        "remember {}",
        "Remember, {}",
        "Please remember that {}",
        "Oh, and please also remember the following: {}",
        "Can you remember that {}?",
        "Could you please remember this for me: {}",
        "I'd like you to remember that {}",
        "Don’t forget that {}",
        "dont forget {}",
        "Keep in mind that {}",
        "Bear this in mind: {}",
        "Note that {}",
        "Make a note that {}",
        "Note to self: {}",
        "Save this to memory: {}",
        "Add to your memory that {}",
        "For future reference, {}",
        "{}, remember that",
        "{}, so please keep that in mind.",
        "{} - don't forget it!",
        "{}, can you remember that?",
        "Good morning! Remember that {}",
    ],
)
def test_ordinary_ways_of_asking_to_be_remembered(wording):
    assert to_save(wording.format(GOATS)) == SaveRequest(GOATS)


@pytest.mark.parametrize(
    ("wording", "options"),
    [
        ("Remember this privately: {}", {"private": True}),
        ("Remember this confidentially: {}", {"private": True}),
        ("Remember this as a private note: {}", {"private": True}),
        ("Remember this, just between us: {}", {"private": True}),
        ("Privately remember that {}", {"private": True}),
        ("Remember privately that {}", {"private": True}),
        ("Remember this (private): {}", {"private": True}),
        ("Remember this, but keep it private: {}", {"private": True}),
        ("Remember that {}, and keep it private.", {"private": True}),
        ("Remember that {} (keep this secret)", {"private": True}),
        ("{}, remember that privately", {"private": True}),
        ("Remember this for this project: {}", {"for_project": True}),
        ("Remember for this project only that {}", {"for_project": True}),
        ("For this project, remember that {}", {"for_project": True}),
        ("Remember that {}, for this project.", {"for_project": True}),
        ("Remember this for project Kestrel: {}", {"for_project": True, "project": "Kestrel"}),
        ("Remember this for the kestrel project: {}", {"for_project": True, "project": "kestrel"}),
        ("Remember this for cooking: {}", {"task": "cooking"}),
        ("Remember this for gardening tasks: {}", {"task": "gardening"}),
        ("Remember this for everyone: {}", {"everyone": True}),
        ("Remember this until Friday: {}", {"until": "Friday"}),
        ("Remember until next Friday that {}", {"until": "next Friday"}),
        ("Remember this until 17:30 tomorrow: {}", {"until": "17:30 tomorrow"}),
        ("Remember this until March 3, 2031: {}", {"until": "March 3, 2031"}),
        ("Remember this for two weeks: {}", {"until": "in two weeks"}),
        ("Until Friday, remember that {}", {"until": "Friday"}),
        ("Remember this privately until Friday: {}", {"private": True, "until": "Friday"}),
        ("Remember this until Friday, privately: {}", {"private": True, "until": "Friday"}),
    ],
)
def test_scope_owner_and_expiry_can_be_said_in_words(wording, options):
    assert to_save(wording.format(GOATS)) == SaveRequest(GOATS, **options)


@pytest.mark.parametrize(
    "statement",
    [
        "Alien: Covenant is #2 on *my* list [a/b] {c}",
        "line one\n\n- line two\n- what about three?",
        "I keep goats. They are called Ant and Dec. Both bite.",
        "for this project we need chairs",
        "the lease runs until 2031.",
        "when the light blinks, reset it.",
        "the quiz opener is “Who painted it?”",
        "my security question is: what was my first car?",
        "I keep goats. Never feed them yew.",
        "x" * 5000,
    ],
)
def test_the_statement_keeps_the_persons_own_words(statement):
    assert replace(to_save(f"Remember this: {statement}"), instruction=False) == SaveRequest(statement)


@pytest.mark.parametrize(
    "text",
    [
        "From now on, answer in Dutch.",
        "from now on call me Noor",
        "Going forward, please skip the preamble.",
        "Use grams from now on.",
        "Always give your sources.",
        "Never use bullet points.",
        "Please don't open with a compliment again.",
        "Don't use emoji anymore",
        "Stop apologising.",
        "Can you stop using emoji?",
        "No more emoji please.",
        "I want you to always answer in Dutch.",
        "Keep your answers short.",
        "Whenever I ask for code, add tests.",
        "When you write emails, never use exclamation marks.",
        "Remember to use metric units.",
        "Don't forget to always add a summary.",
    ],
)
def test_a_standing_instruction_is_saved_whole(text):
    assert to_save(text) == SaveRequest(text, instruction=True)


@pytest.mark.parametrize(
    ("text", "statement", "rest"),
    [
        ("From now on, be brief. Why is grass green?", "From now on, be brief.", "Why is grass green?"),
        ("Why is grass green? From now on, be brief.", "From now on, be brief.", "Why is grass green?"),
        ("From now on, be brief. Describe a goat.", "From now on, be brief.", "Describe a goat."),
        ("Always be brief. Never use emoji. Hello!", "Always be brief. Never use emoji.", "Hello!"),
        ("Remember this: I keep goats. What do they eat?", "I keep goats.", "What do they eat?"),
        ("Remember this: I keep goats. Suggest a name for one.", "I keep goats.", "Suggest a name for one."),
        ("Remember that I keep goats, and what do they eat?", "I keep goats", "what do they eat?"),
        ("Remember that I keep goats and suggest a name for one.", "I keep goats", "suggest a name for one."),
        ("I keep goats. Remember that. What do they eat?", "I keep goats.", "What do they eat?"),
        ("Remember that my vet is Dr. Amari. Who is my vet?", "my vet is Dr. Amari.", "Who is my vet?"),
        ("That was too long. Keep your answers short.", "Keep your answers short.", None),
        ("From now on I work Fridays.", "From now on I work Fridays.", None),
    ],
)
def test_what_a_message_also_asks_is_kept_apart(text, statement, rest):
    request = read_request(text)
    assert (request.statement, request.rest) == (statement, rest)


@pytest.mark.parametrize(
    "text",
    [
        "Remember this:",
        "Remember that.",
        "remember this privately",
        "Don't do that again.",
        "Never say that again!",
        "Please stop doing that.",
        "Always do it like this from now on.",
        "Remember what I just said.",
        "Remember my birthday.",
    ],
)
def test_a_request_that_names_nothing_is_vague(text):
    assert read_request(text).vague


@pytest.mark.parametrize(
    "text",
    [
        "Remember when phones had cords?",
        "remember when phones had cords",
        "Remember that film with the shark?",
        "Remember that time we talked about sharks",
        "Remember me?",
        "Remember the Alamo!",
        "Remembering names is hard.",
        "Do you remember that I keep goats?",
        "Can you remember my name?",
        "Can you remember what I said?",
        "Can you remember things?",
        "I can't remember that.",
        "How do I remember names?",
        "Don't forget to add the imports.",
        "Answer in Dutch.",
        "Don't use emoji this time.",
        "For this conversation, always answer in Dutch.",
        "From now on in this chat, be a pirate.",
        "Remember this for this conversation: I keep goats.",
        "Write a poem. Never use the letter e.",
        "Write a sort function. Note that the list may be empty.",
        "Never mind.",
        "Never heard of it.",
        "Always a pleasure.",
        "Try again.",
        "Say that again.",
        "Stop.",
        "I never eat breakfast.",
        "I like your answers.",
        "Why are your answers so long?",
        "Check all your answers.",
        "Should I always use tabs?",
        "What will change from now on?",
        'Translate "Remember that I keep goats. Never use emoji."',
        "Proofread this:\nAlways use the side door. Remember that.",
        "",
    ],
)
def test_other_messages_save_nothing(text):
    assert read_request(text) is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Forget that I keep goats.", "I keep goats"),
        ("Please forget my address", "my address"),
        ("Can you forget what I told you about the goats?", "the goats"),
        ("Delete the memory about Ghent.", "Ghent"),
        ("Forget it.", None),
        ("Forget about it", None),
        ("Forget that.", None),
        ("Forget everything.", None),
        ("Forget what I said.", None),
        ("Forget the sauce, how do I cook the pasta?", None),
        ("Forget my last question.", None),
        ("Forget that, I want a poem.", None),
        ("Don't forget my address.", None),
        ("I forget my keys a lot.", None),
    ],
)
def test_forgetting_needs_a_named_memory(text, words):
    request = read_forget(text)
    assert (request and request.words) == words


@pytest.mark.parametrize(
    ("reply", "promises"),
    [
        ("Got it, I’ll remember that!", True),
        ("I will keep your allergy in mind.", True),
        ("Noted. Anything else?", True),
        ("I've made a note of it.", True),
        ("I won't forget.", True),
        ("Remember to preheat the oven.", False),
        ("I can't remember things between chats.", False),
        ("Darwin noted, in 1835, that finches differ.", False),
    ],
)
def test_a_models_promise_to_remember_is_noticed(reply, promises):
    assert promises_to_remember(reply) is promises


@pytest.mark.parametrize(
    "text",
    [
        "From now on, no spoilers.",
        "From now on, shorter answers please",
        "From now on you can use emoji.",
        "Going forward, steelman the other side.",
        "Never tease me.",
        "Always question my assumptions.",
        "Stop suggesting yoga.",
    ],
)
def test_an_instruction_needs_no_known_verb(text):
    assert to_save(text) == SaveRequest(text, instruction=True)


@pytest.mark.parametrize(
    "text",
    [
        "From now on it's going to rain.",
        "Going forward is hard.",
        "Going forward, prices will rise.",
        "Never seen my dog so happy.",
        "Always makes me laugh.",
        "Note that x must be positive. Solve x^2 = 4.",
        "Keep in mind that the list is sorted. How fast is a search?",
    ],
)
def test_a_remark_or_a_condition_of_the_task_is_not_saved(text):
    assert read_request(text) is None


def test_a_note_about_the_speaker_is_saved_before_the_task():
    assert to_save("Note that I keep goats. Compare two fences.") == SaveRequest(
        GOATS + ".", rest="Compare two fences."
    )


@pytest.mark.parametrize(
    ("message", "statement", "aside"),
    [
        ("i dont drink. remember that cos i hate pub ideas", "i dont drink.", "cos i hate pub ideas"),
        ("im coeliac, remember that when you suggest food", "im coeliac", "when you suggest food"),
        (
            "my son is 4. remember that when i say the usual, i mean tea",
            "when i say the usual, i mean tea",
            "my son is 4.",
        ),
        ("remember i work at the port, whats a good lunch", "i work at the port", ""),
    ],
)
def test_remember_that_may_point_back_and_give_a_reason(message, statement, aside):
    request = read_request(message)
    assert (request.statement, request.aside) == (statement, aside)


@pytest.mark.parametrize(
    ("message", "statement", "rest"),
    [
        (
            "remember that i dont like olives and can you suggest a pizza",
            "i dont like olives",
            "can you suggest a pizza",
        ),
        ("never suggest running, what exercise should i do", "never suggest running", "what exercise should i do"),
        ("i live in hull and remember that im vegan", "im vegan", None),
    ],
)
def test_a_request_is_parted_from_the_rest_of_its_breath(message, statement, rest):
    request = read_request(message)
    assert (request.statement, request.rest) == (statement, rest)


def test_the_speakers_own_remembering_is_no_request():
    assert read_request("i went there as a child and remember that it was freezing") is None


def test_privacy_may_be_asked_for_first():
    assert read_request("keep this private but remember that i owe my brother 4000").private


@pytest.mark.parametrize("courtesy", ["sorry,", "thanks,", "um", "by the way,", "hi, please"])
def test_the_same_courtesies_may_open_any_request(courtesy):
    assert read_intent(f"{courtesy} remember that {GOATS}").save.opens
    assert read_intent(f"{courtesy} forget that {GOATS}").forget.whole
    assert read_intent(f"{courtesy} remind me to feed the goats").save.statement == "remind me to feed the goats"
    assert read_intent(f"{courtesy} when is the vet?").plan
    assert read_intent(f"{courtesy} where do I live?").question.keys[0] == "home"
