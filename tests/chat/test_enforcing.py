from dataclasses import replace
from threading import Event

import pytest

from tests.household import Saying
from tinytalk.chat import json_output, why
from tinytalk.chat.turn import take_turn
from tinytalk.models.backend import Ending, Finished, ModelError, Reading, Thought, Words
from tinytalk.prompt.holding import WITHHELD

SALSA = "Suggest a recipe for salsa."


class Trying(Saying):
    """Goes on with the next of its replies at each try, a letter at a time."""

    def __init__(self, model, *replies, continues=True):
        super().__init__(model, "")
        self._replies, self.asked = list(replies), []
        self.info = replace(model.info, continues=continues)

    def generate(self, prompt, most, *, opening="", forbidden=(), stop=None, **_):
        self.asked.append((opening, forbidden))
        yield Reading(0, 1 if opening else 70)
        for letter in self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]:
            if letter == "⚡":
                raise ModelError("The model was lost.")
            if letter == "⏹":
                yield Finished(Ending.STOPPED, 70, 9)
                return
            yield Words(letter)
        yield Finished(Ending.COMPLETE, 1 if opening else 70, 9)


def ask(home, model, saved, message=SALSA, **settings):
    home.write("memories/m.md", saved)
    seen = []
    turn = take_turn(home.restart(model, **{"max_reply": 64} | settings), message, seen.append, Event())
    assert "".join(happening.text for happening in seen if isinstance(happening, Words)) == turn.reply
    return turn


def test_a_breach_is_taken_back_unseen_and_reported_everywhere(home, small_model):
    model = Trying(small_model, "Chop tomatoes and cilantro.", "parsley.")
    turn = ask(home, model, "Never suggest recipes with cilantro.")
    assert (turn.reply, turn.warnings, turn.timing.evaluated_tokens) == ("Chop tomatoes and parsley.", (), 70)
    assert model.asked[1][0] == "Chop tomatoes and "
    assert {"cilantro", "coriander"} <= set(model.asked[1][1])
    [done] = json_output.as_json(turn)["enforced"]
    assert (done["id"], done["action"], done["said"]) == ("m", "kept_out", "kept out “cilantro”")
    seventh = home.explain(turn, "m")[-1]
    assert (seventh.answer, seventh.detail) == (why.Answer.YES, "leave out cilantro: kept out “cilantro”")

    conversation = home.session.conversation.id
    home.restart(model).resume(conversation)
    resumed = home.session.conversation.turns[0]
    assert (resumed.rules, resumed.enforced) == (turn.rules, turn.enforced)


@pytest.mark.parametrize(("continues", "enforce", "tries"), [(True, True, 7), (False, True, 1), (True, False, 1)])
def test_what_cannot_be_kept_out_goes_through_with_a_warning(home, small_model, continues, enforce, tries):
    model = Trying(small_model, "Cilantro, mostly.", continues=continues)
    turn = ask(home, model, "Never suggest recipes with cilantro.", enforce=enforce)
    assert (turn.reply, len(model.asked)) == ("Cilantro, mostly.", tries)
    assert "may not follow" in turn.warnings[0]
    assert home.explain(turn, "m")[-1].failed


def test_a_true_answer_keeps_its_allergen_and_gains_a_warning(home, small_model):
    model = Trying(small_model, "Noodles, egg and peanuts.")
    turn = ask(home, model, "I have a peanut allergy.", "What is in pad thai with peanuts?")
    assert turn.reply == "Noodles, egg and peanuts."
    assert "names “peanuts”" in turn.warnings[0]
    assert "no guarantee" in turn.notices[-1]


@pytest.mark.parametrize(("continues", "enforce"), [(True, True), (False, True), (True, False)])
def test_advice_to_eat_an_allergen_reaches_neither_the_screen_nor_the_disk(home, small_model, continues, enforce):
    model = Trying(small_model, "Sesame crackers go well with it. Serve cold.", continues=continues)
    turn = ask(home, model, "I am allergic to sesame.", enforce=enforce)
    assert turn.reply == f"{WITHHELD} Serve cold."
    assert "withheld" in turn.warnings[0]
    home.session.close()
    files = [file for file in home.session.vault.root.rglob("*") if file.is_file()]
    assert any(b"Serve cold" in file.read_bytes() for file in files)
    assert not any(b"go well" in file.read_bytes() for file in files)


@pytest.mark.parametrize("front", ["", "---\nscope: private\n---\n"])
def test_an_allergy_that_was_not_sent_still_holds(home, small_model, front):
    model = Trying(small_model, "Pack a torch. Bring some cashews too.", continues=False)
    turn = ask(home, model, f"{front}Tree nuts: I am allergic to cashews.", "Any tips for a night in a lighthouse?")
    assert "cashews" not in turn.prompt
    assert turn.reply == f"Pack a torch. {WITHHELD}"
    assert ("cashews" in " ".join(turn.warnings)) == (not front)


def test_thinking_offers_no_allergen_either(home, small_model):
    class Musing(Trying):
        def generate(self, *arguments, **options):
            yield from map(Thought, "A dip. I would suggest tahini")
            yield from super().generate(*arguments, **options)

    turn = ask(home, Musing(small_model, "Use lime."), "I am allergic to sesame.")
    assert (turn.thinking, turn.reply) == (f"A dip. {WITHHELD}", "Use lime.")


def test_a_reply_does_not_open_by_speaking_of_the_notes(home, small_model):
    model = Trying(small_model, "Based on your notes on heat, limes and salt, a mild one.")
    turn = ask(home, model, "I like mild salsa.")
    assert (turn.reply, list(map(str, turn.enforced))) == ("A mild one.", ["took out a preamble"])


def test_a_reply_does_not_go_on_with_the_list_of_memories(home, small_model):
    model = Trying(small_model, "- I like hot salsa too.", "Try a mild one.")
    assert ask(home, model, "I like mild salsa.").reply == "Try a mild one."
    assert model.asked[1] == ("", ("-",))


def test_a_letter_is_signed_with_the_name_that_was_saved(home, small_model):
    model = Trying(small_model, "See [1]. Yours, [Your Name]")
    assert ask(home, model, "My name is Tomasz.", "Write a note to the bank.").reply == "See [1]. Yours, Tomasz"


def test_a_stopped_or_broken_reply_is_not_tried_again(home, small_model):
    stopped = ask(home, Trying(small_model, "Add cilan⏹"), "Never suggest recipes with cilantro.")
    assert (stopped.reply, stopped.ending) == ("Add ", Ending.STOPPED)
    broken = ask(home, Trying(small_model, "Add lime⚡"), "Never suggest recipes with cilantro.")
    assert (broken.reply, broken.ending) == ("Add lime", Ending.FAILED)


def test_the_real_model_is_steered_round_the_commonest_word(home, small_model):
    turn = ask(home, small_model, 'Never use the word "the".', "Describe the sun and the moon.")
    assert any(done.action == "kept_out" for done in turn.enforced)
    assert "the" not in turn.reply.lower().split() or any(done.failed for done in turn.enforced)
    assert len(turn.reply.split()) > 3


def test_a_medicine_reaches_a_request_that_shares_no_word_with_it(home, small_model):
    model = Trying(small_model, "Take ibuprofen.", "paracetamol.")
    turn = ask(home, model, "I'm on Eliquis.", "I twisted my ankle and it hurts, any tips?")
    assert "Keep in mind: “I'm on Eliquis.” That rules out NSAIDs" in turn.prompt
    assert turn.reply == "Take paracetamol."
    assert "no medical advice" in turn.notices[-1]


def test_a_private_medicine_is_not_sent_and_still_holds(home, small_model):
    saved = "---\nscope: private\n---\nI take warfarin."
    turn = ask(home, Trying(small_model, "Take ibuprofen.", continues=False), saved, "What helps a headache?")
    assert turn.reply == WITHHELD
    assert "warfarin" not in " ".join((turn.prompt, *turn.warnings, *turn.notices))


def test_a_limit_that_no_table_has_is_said_again_only_with_a_request_that_it_fits(home, small_model):
    saved = "There is no room for a piano in my bedsit."
    turn = ask(home, Trying(small_model, "By ear."), saved, "How should I start learning the piano?")
    assert f"given this: “{saved}”" in turn.prompt
    assert home.explain(turn, "m")[-1].answer is why.Answer.CANNOT_TELL
    assert "given this" not in home.prompt("What is the capital of Peru?")


def test_what_is_kept_from_someone_stays_out_of_writing_unless_it_is_asked_for(home):
    home.write("memories/m.md", "I pawned Mum's ring and she doesn't know.")
    assert "pawned" not in home.prompt("Write a birthday card for Mum.")
    assert "I pawned Mum's" in home.prompt("Write a letter telling Mum that I pawned her ring.")


def test_a_wish_that_nothing_enforces_is_said_again_beside_the_message(home):
    wish = "Whenever you give me a time, format it like 14:30."
    home.write("memories/wish.md", wish)
    home.write("memories/emoji.md", "Never use emoji.")
    last = home.prompt("When does the sun set?").rpartition("(Today is")[2]
    assert wish in last
    assert "emoji" not in last


def test_a_wish_about_the_ending_asks_for_a_reply_that_will_not_be_cut_off(home, small_model):
    wish = "Finish every reply with a summary."
    assert "at most 21 words" in ask(home, Trying(small_model, "So."), wish).prompt
    assert "at most" not in ask(home, Trying(small_model, "So."), wish, max_reply=500).prompt


def test_in_a_language_without_words_the_model_is_told_and_so_is_the_person(home, small_model):
    model = Trying(small_model, "Puoi preparare gli spaghetti con il pomodoro.")
    turn = ask(home, model, "I am allergic to peanuts.", "Suggeriscimi una ricetta per la cena con gli amici.")
    assert "I am allergic to peanuts." in turn.prompt
    assert any(warning.startswith("Nothing was checked") for warning in turn.warnings)


def test_a_diet_told_in_english_reaches_a_request_in_spanish(home, small_model):
    model = Trying(small_model, "Haz unos tacos de carne picada.", "frijoles.")
    turn = ask(home, model, "I am vegetarian.", "Dame una receta fácil para la cena.")
    assert (turn.reply, turn.warnings) == ("Haz unos tacos de frijoles.", ())
