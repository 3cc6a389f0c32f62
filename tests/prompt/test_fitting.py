from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tinytalk.domain.memory import Memory, Soul
from tinytalk.domain.verdict import Reason, Verdict
from tinytalk.prompt.budget import reserve_for
from tinytalk.prompt.fitting import TooLargeError, budget_of, fit
from tinytalk.prompt.page import Exchange, Page

TEXTS = st.lists(
    st.sampled_from(["word ", "护照", "<|im_end|>", "\n", "🙂", "x=1;", "a long stretch of prose " * 9]), max_size=9
).map("".join)


def page_of(soul="Be kind.", profile=(), memories=(), history=(), message="Hello"):
    chosen = [*((t, Reason.PROFILE) for t in profile), *((t, Reason.MATCH) for t in memories)]
    verdicts = (Verdict(Memory(id=str(n), path="", text=t, owner="sam"), why) for n, (t, why) in enumerate(chosen))
    exchanges = tuple(Exchange(text, "OK") for text in history)
    return Page(
        soul=Soul(soul),
        verdicts=tuple(verdicts),
        history=exchanges,
        today=datetime(2026, 3, 14, tzinfo=UTC),
        message=message,
    )


@given(
    TEXTS,
    st.lists(TEXTS, max_size=2),
    st.lists(TEXTS, max_size=6),
    st.lists(TEXTS, max_size=10),
    TEXTS,
    st.integers(40, 1200),
)
def test_no_input_gives_a_prompt_and_reserve_over_the_window(
    small_model, soul, profile, memories, history, message, window
):
    page, reserve = page_of(soul, profile, memories, history, message), reserve_for(window)
    try:
        fitted = fit(page, small_model, window, reserve)
    except TooLargeError:
        assert small_model.render(page_of(soul, profile, message=message).messages()).tokens + reserve > window
        return
    budget = budget_of(fitted, small_model, window, reserve)
    assert small_model.render(fitted.prompt.messages).tokens == budget.prompt == sum(budget.parts.values())
    assert budget.prompt + reserve <= window
    assert min(budget.parts.values()) >= 0
    whole = "".join(m.text for m in fitted.prompt.messages)
    lines = [
        line for text in (*profile, *(v.text for v in fitted.page.verdicts if v.sent)) for line in text.splitlines()
    ]
    assert all(text in whole for text in (soul, message, *lines))


def test_old_turns_go_first_then_the_weakest_memories_then_the_latest_turn(small_model):
    page = page_of(memories=["strong " * 9, "weak " * 9], history=["oldest " * 9, "older " * 9, "latest " * 2])
    window, seen = small_model.render(page.messages()).tokens, []
    for smaller in range(window, small_model.render(page_of().messages()).tokens - 1, -1):
        text = fit(page, small_model, smaller, 0).prompt.text
        seen += [
            word for word in ("oldest", "older", "weak", "strong", "latest") if word not in text and word not in seen
        ]
    assert seen == ["oldest", "older", "weak", "strong", "latest"]


def test_a_memory_that_could_never_fit_takes_nothing_else_with_it(small_model):
    fitted = fit(page_of(memories=["huge " * 900, "small"], history=["one", "two"]), small_model, 300, 50)
    assert [verdict.reason for verdict in fitted.page.verdicts] == [Reason.OVER_BUDGET, Reason.MATCH]
    assert len(fitted.page.history) == 2


def test_a_memory_is_never_sent_without_the_later_news_about_it(small_model):
    page = page_of(memories=["I drive a Skoda.", "I keep bees.", "Sold it. " * 200])
    page = replace(page, verdicts=(*page.verdicts[:2], replace(page.verdicts[2], later_than="0")))
    assert [verdict.sent for verdict in fit(page, small_model, 300, 50).page.verdicts] == [False, True, False]


@pytest.mark.parametrize(
    ("large", "named"),
    [
        ({"soul": "a " * 900}, "Shorten soul.md"),
        ({"message": "a " * 900}, "Shorten the message"),
        ({"profile": ["a " * 900]}, "Unpin"),
    ],
)
def test_a_refusal_says_which_part_is_how_large(small_model, large, named):
    with pytest.raises(TooLargeError, match=rf"tokens: the {next(iter(large))} 9\d\d, .*{named}"):
        fit(page_of(**large), small_model, 512, 128)
