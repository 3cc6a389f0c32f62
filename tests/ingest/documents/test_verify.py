import pytest

from tinytalk.ingest.documents.sentences import Sentence, split_sentences
from tinytalk.ingest.documents.verify import Flaw, find_flaw
from tinytalk.language.phrases import common_words, hard_facts


def flaw(source, text, *headings):
    return find_flaw(text, [Sentence(part, headings) for part in split_sentences(source)])


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("The skiff, which is painted red, is moored at berth 14.", "The skiff is moored at berth 14."),
        ("The skiff, which is painted red, is moored at berth 14.", "The skiff is painted red."),
        ("The skiff was built in 1974 and refitted in 2009.", "The skiff was refitted in 2009."),
        ("The skiff is old. It was built in 1974.", "The skiff was built in 1974."),
        ("In 1974 Odile Marsh built the skiff.", "Odile Marsh built the skiff in 1974."),
        ("The mooring costs 1,200 euros a year.", "The mooring costs 1200 euros a year."),
        ("The skiff carries four people.", "The skiff carries 4 people."),
        ("The skiff doesn’t have a motor.", "The skiff does not have a motor."),
        ("The skiff has no motor, but the yawl has a diesel engine.", "The yawl has a diesel engine."),
        ("The skiff weighs 90 kg and the yawl weighs 800 kg.", "The yawl weighs 800 kg."),
        ("小船停在14号泊位。", "小船停在14号泊位。"),
    ],
)
def test_a_faithful_memory_passes(source, text):
    assert flaw(source, text) is None


def test_a_memory_may_take_its_subject_from_the_heading():
    assert flaw("It is moored at berth 14.", "The skiff is moored at berth 14.", "The skiff") is None


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        ("The skiff is moored at berth 14.", "The skiff is moored at berth 41.", Flaw.INVENTED),
        ("The skiff is moored at berth 14.", "Odile's skiff is moored at berth 14.", Flaw.INVENTED),
        ("The skiff is moored at berth 14.", "The leaky skiff is moored at berth 14.", Flaw.INVENTED),
        ("The gate shuts before dusk.", "The gate shuts after dusk.", Flaw.INVENTED),
        ("The hold is kept at -18 degrees.", "The hold is kept at 18 degrees.", Flaw.INVENTED),
        ("The keel draws 1.5 metres.", "The keel draws 5.1 metres.", Flaw.INVENTED),
        ("The hull is marked AB-204.", "The hull is marked AB-240.", Flaw.INVENTED),
        ("The skiff has hull code Q71. The yawl has hull code Q95.", "The skiff has hull code Q95.", Flaw.MISPLACED),
        ("The skiff weighs 90 kg and the yawl weighs 800 kg.", "The skiff weighs 800 kg.", Flaw.MISPLACED),
        ("The skiff weighs 90 kg and the yawl weighs 800 kg.", "The skiff and yawl weigh 800 kg.", Flaw.MISPLACED),
        ("The skiff weighs 90 kg while the yawl weighs 800 kg.", "The yawl weighs 90 kg.", Flaw.MISPLACED),
        ("The skiff was built in 1974 and refitted in 2009.", "The skiff was built in 2009.", Flaw.MISPLACED),
        ("The mast of the yawl has part number Q95.", "The yawl has part number Q95.", Flaw.MISPLACED),
        ("The gate is open from 9 to 17.", "The gate is open from 17 to 9.", Flaw.MISPLACED),
        ("Odile sold Piet the skiff.", "Piet sold Odile the skiff.", Flaw.MISPLACED),
        ("The skiff is painted red. The yawl is painted blue.", "The skiff is painted blue.", Flaw.MISPLACED),
        ("Odile owns the skiff and Piet owns the yawl.", "Odile owns the yawl.", Flaw.MISPLACED),
        ("Boat: skiff; Length: 4; Berth: 14", "The skiff has length 14.", Flaw.MISPLACED),
        ("The skiff is not insured for racing.", "The skiff is insured for racing.", Flaw.NEGATION),
        ("The skiff is insured for racing.", "The skiff isn't insured for racing.", Flaw.NEGATION),
        ("The skiff is insured for racing.", "The skiff is insured for racing, or not.", Flaw.NEGATION),
        ("Never store paint, oil or petrol on board.", "Store oil or petrol on board.", Flaw.NEGATION),
        ("Cats are allowed on board, dogs are not.", "Dogs are allowed on board.", Flaw.NEGATION),
        ("The skiff leaks, but the yawl does not leak.", "The yawl does leak.", Flaw.NEGATION),
        ("The skiff has a sail but no motor.", "The skiff has a motor but no sail.", Flaw.NEGATION),
        ("The harbour may close in winter.", "The harbour closes in winter.", Flaw.QUALIFIER),
        ("If the wind rises, the harbour will close its gate.", "The harbour will close its gate.", Flaw.QUALIFIER),
        ("The skiff is moored at berth 14.", "berth 14", Flaw.FRAGMENT),
        ("Is the skiff fit for sea?", "The skiff is fit for sea.", Flaw.FRAGMENT),
        ("The skiff is moored at berth 14.", "", Flaw.FRAGMENT),
        ("The skiff is red.", "The skiff is red. " * 20, Flaw.LONG),
    ],
)
def test_an_unfaithful_memory_is_caught(source, text, expected):
    assert flaw(source, text) is expected


@pytest.mark.parametrize(
    ("sentence", "hard"),
    [
        ("The gate code is 4471.", True),
        ("The key is with Odile.", True),
        ("Odile keeps the key.", True),
        ("Odile's key is brass.", True),
        ("The bins go out on tuesday.", True),
        ("There are twelve berths.", True),
        ("Boats need care all year.", False),
        ("Rinse the deck after sailing.", False),
        ("Water gets everywhere.", False),
        ("I think that it is a fine place.", False),
    ],
)
def test_names_numbers_and_dates_are_hard_facts(sentence, hard):
    assert bool(hard_facts(sentence, common_words(["salt water"]))) is hard
