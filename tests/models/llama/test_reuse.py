from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.parts import ask, assistant, system, user
from tinytalk.models.chat import open_model
from tinytalk.models.llama.reuse import Run, runs_to_keep, shared_length

blocks = st.lists(st.sampled_from([[1] * 9, [1, 2] * 5, list(range(12)), [3], [4, 1]]), max_size=12)
token_lists = blocks.map(lambda some: [token for block in some for token in block])


@given(token_lists, token_lists, st.integers(0, 20), st.integers(0, 100))
def test_what_is_kept_spells_the_start_of_the_prompt_and_moves_only_where_allowed(held, wanted, start, stop):
    kept = [n for run in runs_to_keep(held, wanted, range(start, stop)) for n in range(run.start, sum(run))]
    assert kept == sorted(set(kept))
    assert [held[n] for n in kept] == wanted[: len(kept)]
    assert len(kept) >= shared_length(held, wanted)
    assert all(start <= now < stop for now, before in enumerate(kept) if now != before)


def test_a_turn_keeps_its_own_opening_words():
    first, second = [7, 8, *range(10, 20)], [7, 8, *range(20, 30)]
    assert runs_to_keep([0, *first, *second], [0, *second], range(1, 99)) == [Run(0, 1), Run(13, 12)]


SOUL = system("You are a helpful assistant. Answer in a few words.")
PAIRS = [
    (user(f"My {thing} is called {name}. Please keep that in mind."), assistant(f"Noted: your {thing} is {name}."))
    for thing, name in [("cat", "Miso"), ("dog", "Bruno"), ("boat", "Petrel"), ("horse", "Clover"), ("hen", "Dot")]
]


def page(pairs, *last, soul=SOUL):
    return [soul, *(message for pair in pairs for message in pair), *last]


@pytest.fixture(scope="module")
def loaded(gguf):
    with closing(open_model(str(gguf), window=512)) as model:
        yield model


@pytest.fixture
def model(loaded):
    loaded.forget()
    return loaded


@pytest.mark.parametrize("read_ahead", [True, False])
def test_a_turn_costs_its_new_tokens_while_the_window_slides_and_memory_blocks_leave(model, read_ahead):
    pairs = []
    for n, (question, _) in enumerate(PAIRS):
        if read_ahead:
            model.read_ahead(page(pairs))
            model.held()
        message = user(f"Today is Monday.\nMemories:\n- The gate code is {n}{n}.\n\n{question.text}")
        reply = ask(model, page(pairs, message), 6, temperature=0)
        new = model.count(message.text)
        assert n == 0 or reply.finished.evaluated_tokens <= new + (7 if read_ahead else 13)
        tokens = model.tokens(page(pairs, message))
        assert model.held()[0][: len(tokens)] == tokens
        pairs = [*pairs, (question, assistant(reply.text))][-2:]


def test_a_shifted_cache_still_answers_from_the_turns_that_stay(model):
    ask(model, page(PAIRS, user("Hello")))
    reply = ask(model, page(PAIRS[2:], user("What is my boat called?")), 16, temperature=0)
    assert reply.finished.evaluated_tokens < 16
    assert "Petrel" in reply.text


def test_text_that_leaves_the_system_message_is_never_bridged(model):
    ask(model, page(PAIRS[:2], user("Hello"), soul=system(f"{SOUL.text} The user lives in Lisbon.")))
    reply = ask(model, page(PAIRS[:2], user("Hello")))
    assert reply.finished.evaluated_tokens > sum(model.count(m.text) for pair in PAIRS[:2] for m in pair)


def test_a_word_taken_out_of_the_new_message_is_never_bridged(model):
    rest = "like olives, capers, anchovies or anything else that comes in brine."
    ask(model, page([], user(f"I do not {rest}")))
    assert ask(model, page([], user(f"I do {rest}"))).finished.evaluated_tokens > model.count(rest)


def test_forgetting_empties_the_cache_and_cancels_reading_ahead(model):
    ask(model, page(PAIRS[:1], user("Hello")))
    model.read_ahead(page(PAIRS))
    model.forget()
    assert model.held() == [[]]


def test_reading_ahead_gives_way_to_another_prompt(model):
    model.read_ahead(page(PAIRS * 2))
    other = [system("Be brief."), user("Hello")]
    ask(model, other)
    assert model.held() == [model.tokens(other)]


@pytest.mark.parametrize("drafts", [["What is my boat"], ["What is my cat called?", *["What is my boat called?"] * 2]])
def test_a_reply_is_the_same_whatever_was_drafted(model, drafts):
    message = user("What is my boat called?")
    expected = ask(model, page(PAIRS[2:3], message), 8, temperature=0).text
    model.forget()
    for draft in drafts:
        model.read_draft(model.render(page(PAIRS[2:3], user(draft))), draft)
        model.held()
    reply = ask(model, page(PAIRS[2:3], message), 8, temperature=0)
    assert reply.text == expected
    sent, drafted = (model.tokens(page(PAIRS[2:3], user(text))) for text in (message.text, drafts[-1]))
    assert reply.finished.evaluated_tokens == len(sent) - shared_length(sent, drafted)
