from tests.clock import clock_at
from tinytalk.chat.result import AnsweredBy
from tinytalk.domain.receipt import Outcome


def test_a_plan_is_asked_for_and_called_off_by_its_subject(home):
    with clock_at("2026-12-26T11:00"):
        home.remember("ive got the vet on tuesday at 3")
        home.remember("choir every monday at 7pm")
        home.say("remind me to ring the bank tomorrow at 9 and to buy stamps on monday")

        asked = home.say("when is the vet")
        assert asked.answered_by is AnsweredBy.LOOKUP
        assert "Tue 29 Dec 15:00" in asked.reply
        assert "(in 3 days)" in asked.reply
        assert "Mon 28 Dec 19:00" in home.say("whens choir").reply
        assert "stamps" not in home.say("what have i got tomorrow").reply

        assert home.say("cancel the vet").memory.outcome is Outcome.FORGOTTEN
        assert home.say("delete the stamps reminder").memory.outcome is Outcome.FORGOTTEN
        left = home.say("/agenda").reply
        assert [word for word in ("vet", "stamps", "bank", "choir") if word in left] == ["bank", "choir"]


def test_a_fact_does_not_pass_with_the_reminder_that_it_was_said_with(home):
    with clock_at("2026-12-26T11:00"):
        saved = home.say("remember im vegan, and remind me to book the car in tomorrow").memory
        assert len(saved.ids) == 2
        assert "“im vegan”" in saved.line
        assert "vegan" not in home.say("/agenda").reply


def test_a_relatives_age_says_when_it_was_given(home):
    with clock_at("2026-12-26T11:00"):
        home.remember("my son leo is 7")
        assert "age as of 26 Dec 2026" in home.prompt("how old is leo")


def test_a_move_that_was_only_mentioned_is_made_when_it_is_kept(home):
    with clock_at("2026-12-26T11:00"):
        home.remember("haircut with jo on 8 jan 11:30")
        home.say("/new")
        assert home.say("haircut's been moved to the 9th").suggestions
        assert "Sat 9 Jan 2027 11:30" in home.say("/keep").memory.line


def test_a_word_from_a_plans_details_cancels_and_moves_nothing(home):
    with clock_at("2026-12-26T11:00"):
        home.remember("Ben's party is on 9 January at the scout hut")
        home.remember("email Spotify about the double charge on monday")
        before = home.statuses()
        for words, plan in (("cancel the scout hut", "Ben's party"), ("cancel Spotify", "double charge")):
            asked = home.say(words)
            assert "nothing was cancelled" in asked.memory.line
            assert plan in asked.memory.line
        assert home.statuses() == before
        assert home.remember("Spotify moved to 5 January").outcome is not Outcome.REPLACED
        assert home.remember("the scout hut is now on 12 January").outcome is not Outcome.REPLACED
        assert "Sat 9 Jan 2027: Ben's party" in home.say("/agenda").reply
