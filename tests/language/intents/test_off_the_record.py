import pytest

from tinytalk.language.intents.confidences import Confidence, read_confidence


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("off the record i'm leaving my job", Confidence()),
        ("I'm gay, don't store that", Confidence()),
        ("Dont save or log this anywhere\nI owe 40k", Confidence()),
        ("I'd rather you didn't keep this: I failed the exam.", Confidence()),
        ("I owe 40k. Please do not write it down.", Confidence()),
        ("Between you and me, my boss is useless.", Confidence()),
        ("Keep this to yourself, I'm pregnant", Confidence()),
        ("Confidential: we are being bought", Confidence()),
        ("This is off the record:", Confidence(next=True)),
        ("can I ask you something off the record?", Confidence(next=True)),
        ("Don't store what I'm about to tell you", Confidence(next=True)),
        ("oops, that was off the record", Confidence(last=True)),
        ("please don't record what I just said", Confidence(last=True)),
        ("don't store this", Confidence(last=True, next=True)),
        ("this conversation is off the record", Confidence(lasting=True)),
        ("from now on we are off the record", Confidence(lasting=True)),
        ('What does "off the record" mean?', None),
        ("How do I take the lid off the record player?", None),
        ("Why do they say don't store this in the fridge?", None),
        ("Word says do not save this file. Why?", None),
        ("I don't remember that.", None),
        ("I never keep it, I always throw it away", None),
        ("What is the difference between us and them?", None),
        ("Sum it up.\n" + "Sales rose. " * 50 + "This is confidential. " + "Costs fell. " * 50, None),
    ],
)
def test_what_a_message_asks(text, asked):
    assert read_confidence(text) == asked


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("Remember this: the minister only speaks off the record", None),
        ("Remember this: basil wilts in the fridge, so don't store it.", None),
        ("Remember that I owe 40k, but this is off the record", Confidence()),
    ],
)
def test_beside_a_save_only_a_clause_of_its_own_counts(text, asked):
    assert read_confidence(text, saving=True) == asked
