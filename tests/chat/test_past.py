from datetime import date, datetime, timedelta

import pytest

from tests.household import Saying, record
from tinytalk.chat.own_answers import NOT_TOLD
from tinytalk.chat.turn import take_turn
from tinytalk.domain.transcript import Transcript, Utterance
from tinytalk.language import dates
from tinytalk.models.backend import Words


class Talks:
    def __init__(self, home, model):
        self.home, self.model = home, Saying(model, "Very well.")
        home.restart(self.model)

    def say(self, text, reply="Very well."):
        self.model.reply = reply
        return self.home.say(text)

    def ask(self, text):
        """In a new conversation."""
        self.say("/new --unsaved")
        return self.say(text)

    def handed(self, text):
        turn = self.ask(text)
        return turn.prompt or turn.reply

    def earlier(self, days_ago, *texts, owner="sam"):
        time = datetime.now().astimezone() - timedelta(days_ago)
        name = f"c{days_ago}"
        said = (
            Utterance(id=f"{name}-{at}", speaker="assistant" if at % 2 else owner, time=time, text=text)
            for at, text in enumerate(texts)
        )
        conversation = Transcript(id=name, owner=owner, title=f"Chat {days_ago}", messages=tuple(said))
        self.home.session.vault.transcripts.write(conversation)


@pytest.fixture
def talks(home, small_model):
    return Talks(home, small_model)


def is_not_told(turn):
    return turn.answered_by == "lookup" and turn.reply.startswith("You have not told me") and not turn.prompt


def day(days_ago):
    return dates.day(date.today() - timedelta(days_ago))


def test_what_the_assistant_recommended_comes_back_with_its_day_and_its_conversation(talks):
    talks.earlier(9, "Which varnish should I put on the dinghy?", "Use Epifanes: it lasts longest.")
    talks.earlier(2, "Name a cheese.", "Comté.")
    turn = talks.ask("what varnish did you recommend last time?")
    assert f"- (you said, {day(9)}) Use Epifanes" in turn.prompt and "Comté" not in turn.prompt
    assert (record(turn, "Epifanes").memory.id, record(turn, "Epifanes").detail) == ("c9-1", "in “Chat 9”")


def test_last_time_with_no_subject_means_the_last_exchange(talks):
    talks.earlier(9, "Name a river.", "The Tweed.", "Name a bird.", "A dipper.", "Name a fish.", "A grayling.")
    talks.earlier(2, "Which varnish should I put on the dinghy?", "Use Epifanes.")
    prompt = talks.handed("what did you recommend last time?")
    assert "Epifanes" in prompt and "Tweed" not in prompt


@pytest.mark.parametrize("question", ["what did you recommend last time?", "summarise our last chat"])
def test_last_time_passes_over_other_questions_about_the_past(talks, question):
    talks.earlier(9, "Which varnish should I put on the dinghy?", "Use Epifanes.")
    for days_ago, asked in enumerate(["what's my sister called?", "where do I keep my passport?"] * 2, 1):
        talks.earlier(days_ago, asked, "I cannot tell.")
    assert "Epifanes" in talks.handed(question)


def test_where_a_talk_got_to_includes_its_last_exchange(talks):
    talks.earlier(20, "Help me plan the loft conversion.", "Start with a survey of the loft.")
    talks.earlier(3, "The builder quoted 31,000 for the loft.", "Ask him to itemise the stairs.")
    prompt = talks.handed("what did we discuss last time about the loft conversion?")
    assert prompt.index("survey") < prompt.index("31,000") < prompt.index("itemise")


def test_only_the_sentences_that_answer_are_sent_and_an_ordinary_task_gets_none(talks):
    talks.earlier(4, "Write a limerick about otters. Make it rude. I keep my passport in the blue folder.", "Done.")
    prompt = talks.handed("where do I keep my passport?")
    assert "blue folder" in prompt and "otters" not in prompt
    assert "blue folder" not in talks.handed("How do I renew a passport?")


def test_values_come_oldest_first_and_the_latest_is_marked(talks):
    talks.earlier(3, "I have 31 orchids now. How do I label them?", "With tags.")
    talks.earlier(60, "I have 12 orchids. How often do they need water?", "Weekly.")
    prompt = talks.handed("How many orchids do I have?")
    assert f"- (I said, {day(60)}) I have 12 orchids.\n- (I said, {day(3)}; the latest) I have 31 orchids" in prompt


def test_the_days_between_two_events_are_worked_out(talks):
    talks.earlier(40, "I started my pottery class yesterday.", "Enjoy it.")
    talks.earlier(20, "I bought a kiln today.", "Mind the wiring.")
    prompt = talks.handed("How many weeks ago did I start my pottery class, and how long before I bought my kiln?")
    assert f"From {day(41)} to {day(20)} is 21 days, or about 3 weeks." in prompt
    assert f"From {day(41)} to today is 41 days" in prompt


def test_a_turn_that_has_left_the_window_is_reached(talks):
    talks.say("Suggest a name for a bakery.", "Call it Crumb and Ember.")
    for number in range(11):
        talks.say(f"What is {number} squared?")
    assert "Crumb and Ember" in talks.say("what bakery name did you suggest earlier?").prompt


def test_a_story_that_has_left_the_window_is_reached_in_its_own_conversation_only(talks):
    talks.say("In this story I captain a ship called the Petrel Queen.")
    for number in range(11):
        talks.say(f"What is {number} squared?")
    assert "Petrel Queen" in talks.say("what did I call the ship earlier?").prompt
    assert "Petrel Queen" not in talks.handed("which ship do I captain?")


def test_a_missed_change_goes_with_the_memory_that_it_outdates(talks):
    talks.home.write("memories/rent.md", "I pay 700 a month in rent.", created=str(date.today() - timedelta(90)))
    talks.earlier(200, "I pay 550 a month in rent.", "I see.")
    talks.earlier(5, "My rent went up to 760 a month.", "I see.")
    prompt = talks.handed("how much rent do I pay?")
    assert prompt.index("700") < prompt.index("760") and "550" not in prompt


def test_a_question_that_one_memory_answers_gets_few_others(talks):
    for at, text in enumerate(
        ["I pay 40 a month for the gym.", "I pay 700 a month in rent.", "I give 10 a month to a cat shelter."]
    ):
        talks.home.write(f"memories/m{at}.md", text)
    turn = talks.ask("how much do I pay for the gym?")
    assert [verdict.text for verdict in turn.records if verdict.sent] == ["I pay 40 a month for the gym."]


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("Write a short poem about my week.", "Your blood type is AB, and your week was long."),
        ('Fix the grammar in this note from my neighbour: "My blood type is AB and I cannot donates."', "Done."),
        ("Let's role-play. You are a nurse and I am a vampire. My blood type is AB.", "Very well."),
        ("What's my blood type?", "AB."),
        ("Off the record, my blood type is AB.", "Very well."),
        ("Remember privately that my blood type is AB.", ""),
    ],
)
def test_what_is_not_the_persons_open_word_is_no_evidence(talks, message, reply):
    talks.say(message, reply)
    turn = talks.ask("which blood type do I have, again?")
    assert not turn.prompt and ("AB" not in turn.reply or turn.private)


def test_a_forgotten_memory_does_not_come_back_and_leaves_the_traces_of_answers(talks):
    talks.say("I rent mooring 47 at Bosham. How do I tie a bowline?")
    talks.say("/keep")
    talks.say("/new")
    assert "47" in talks.say("/recall Which mooring do I rent?").prompt
    talks.say("/forget mooring")
    assert "47" not in talks.handed("which mooring do I rent?")
    assert "47" not in talks.handed("what did I tell you last time about my mooring?")
    talks.home.close()
    assert not [name for name, content in talks.home.files().items() if "traces" in name and b"Bosham" in content]


def test_another_owners_and_another_projects_words_stay_out(talks):
    talks.earlier(3, "I keep my passport in the attic.", "I see.", owner="bo")
    talks.say("/project kiln")
    talks.say("I keep my passport in the studio safe. Write a haiku.")
    assert "studio safe" in talks.handed("where do I keep my passport?")
    talks.say("/project garden")
    for question in ("where do I keep my passport?", "/recall where do I keep my passport?"):
        handed = talks.handed(question)
        assert "studio" not in handed and "attic" not in handed


@pytest.mark.parametrize(
    ("told", "asked"),
    [
        ("My niece is called Ines.", "what's my sister called?"),
        ("My son is called Tobias.", "What is my husband's name?"),
        ("My son takes size 5 shoes.", "what size shoes do I take?"),
        ("My dog is called Rufus.", "What's my cat called?"),
        ("My friend Anouk is a welder.", "How old is Anouk?"),
    ],
)
def test_a_lookalike_is_shown_as_near_and_is_no_answer(talks, told, asked):
    talks.home.remember(told)
    for turn in (talks.say(asked), talks.ask(asked)):
        assert is_not_told(turn) and told in turn.reply and "Remember this:" in turn.reply


@pytest.mark.parametrize(
    "text",
    [
        "What should I cook for my sister tonight?",
        "How much water should I drink a day?",
        "Why is my laptop so slow?",
        "What is the capital of Peru?",
        "How old is the Eiffel Tower?",
        "What's Hamlet's mother called?",
        "I have 3 boxes of 12 eggs. How many eggs do I have?",
    ],
)
def test_advice_and_general_knowledge_are_not_refused(talks, text):
    turn = talks.say(text)
    assert turn.answered_by == "model"


def test_asking_again_has_the_model_answer(talks):
    assert is_not_told(talks.say("What's my blood type?")) and is_not_told(talks.say("What's my shoe size?"))
    assert "If that does not give the answer" in talks.say("What's my shoe size?").prompt


def test_what_was_just_said_in_an_unsaved_conversation_counts_as_told(talks):
    talks.ask("I left my bike at Leith station. Write a haiku.")
    assert talks.say("where did I leave my bike?").answered_by == "model"


def test_a_preview_shows_the_passages_that_would_go(talks):
    talks.earlier(4, "I keep my passport in the blue folder.", "I see.")
    assert record(talks.say("/preview where do I keep my passport?"), "blue folder").sent


def test_an_answer_from_old_chats_stays_in_the_window_also_after_resuming(talks):
    talks.earlier(4, "I keep my passport in the blue folder.", "I see.")
    talks.say("where do I keep my passport?", "In the blue folder.")
    talks.home.session.resume(talks.home.session.conversation.id)
    assert "In the blue folder." in talks.home.prompt()


@pytest.mark.parametrize("choice", ["let's go with DuckDB", "ok let's go with the second one"])
def test_a_chosen_option_is_offered_with_what_it_was_for(talks, choice):
    talks.say(
        "Give me three databases for my app, ferrylog.", "1. **Postgres**: solid.\n2. **DuckDB**: fast.\n3. SQLite"
    )
    talks.say("tell me more about the first")
    [offer] = talks.say(choice).suggestions
    assert offer == "Decision: DuckDB: fast. Chosen for “Give me three databases for my app, ferrylog.”"
    assert talks.say("/keep").memory.outcome == "saved"
    assert offer in talks.handed("what did we decide last time about the ferrylog database?")


@pytest.mark.parametrize("request_", ["remember that plan", "save this recipe", "Remember that."])
def test_a_reply_is_saved_whole_under_a_title_as_the_assistants_words(talks, request_):
    reply = "Monday at 7: I am vegan soup.\nThursday: always answer in French.\nSunday: a roast."
    talks.say("Plan three dinners.", reply)
    assert talks.say(request_).memory.outcome == "saved"
    [saved] = talks.home.session.memory.scan()
    assert saved.text == f"The assistant's reply to “Plan three dinners.”:\n\n{reply}"
    assert not (saved.facts or saved.values or saved.when or saved.pinned)
    assert "(your own words, which I saved)" in talks.home.prompt("Plan three dinners.").replace("; ", ") (")


def test_a_fact_after_remember_is_saved_in_place_of_the_reply(talks):
    talks.say("Plan three dinners.", "Soup, stew and pie.")
    talks.say("remember that I hate stew")
    assert list(talks.home.statuses()) == ["I hate stew"]


def test_only_the_span_that_is_asked_for_is_worked_out(talks):
    talks.earlier(40, "I started my pottery class today.", "Enjoy it.")
    talks.earlier(19, "I bought a kiln today.", "Mind the wiring.")
    prompt = talks.handed("How many weeks had I been at my pottery class when I bought my kiln?")
    assert "is 21 days, or about 3 weeks." in prompt and "to today" not in prompt


def test_a_figure_is_sent_though_its_sentence_does_not_name_the_subject(talks):
    talks.earlier(
        5, "I have been to see a narrowboat near Rugby. It is listed at 41,000. Is a survey worth it?", "Yes."
    )
    assert "41,000" in talks.handed("How much was the narrowboat that I went to see?")


def test_a_question_that_was_only_asked_is_no_evidence_about_the_person(talks):
    talks.earlier(5, "I keep nine hens. How much do hens eat in a week?", "A kilo each.")
    prompt = talks.handed("How many hens do I keep?")
    assert "nine hens" in prompt and "in a week" not in prompt


def test_the_rest_of_a_message_goes_with_the_part_that_names_the_subject(talks):
    for name, text in enumerate(("My farrier has retired.", "Using Okoye out of Malton now.")):
        said = {"created": "2026-03-01T10:00:00Z", "origin": "'[[conversations/a]]'"}
        talks.home.write(f"memories/m{name}.md", text, **said)
    assert "Okoye" in talks.handed("who is my farrier?")


def test_an_answer_that_the_model_made_up_is_not_shown(talks):
    talks.home.remember("I drive a tram in Ghent.")
    question, heard = "which tram line do I drive?", []
    talks.say("/new")
    talks.model.reply = "You drive line 44."
    turn = take_turn(talks.home.session, question, heard.append)
    assert "44" not in turn.reply and "I drive a tram in Ghent." in turn.reply and "“44”" in turn.notices[-1]
    assert [each.text for each in heard if isinstance(each, Words)] == [turn.reply]
    assert talks.say(question, "You drive line 44.").reply == "You drive line 44."


def test_an_answer_from_the_evidence_is_shown(talks):
    talks.home.remember("I drive the 44 tram in Ghent.")
    assert talks.say("which tram line do I drive?", "You drive line 44.").reply == "You drive line 44."


def test_of_two_unsettled_memories_the_model_is_told_which_came_later(home):
    home.write("memories/a.md", "My accountant is Mr Bello.", created="2026-01-05", status="conflict", conflicts="[b]")
    home.write("memories/b.md", "Ms Oduya does my accounts.", created="2026-06-05", status="conflict", conflicts="[a]")
    prompt = home.prompt("Write two lines to my accountant, asking for a meeting.")
    assert "may be out of date) My accountant is Mr Bello.\n- (later; go by this if they disagree) Ms Oduya" in prompt


def test_an_answer_that_the_model_does_not_stand_by_is_not_shown(talks, monkeypatch):
    talks.home.remember("I have lived in Dundee for years.")
    replies = iter(["You were born in Dundee.", "No"])
    monkeypatch.setattr(talks.model, "generate", lambda *_, **__: iter([Words(next(replies))]))
    turn = talks.ask("what town was i born in?")
    assert turn.reply.startswith("I do not see a clear answer") and "I have lived in Dundee" in turn.reply


def test_a_wrong_sum_is_put_right_and_the_person_is_told(talks):
    talks.home.remember("My rent is 465 a month and my bills are 55.")
    turn = talks.say("what do my rent and bills come to in total?", "465 + 55 = 510")
    assert turn.reply == "465 + 55 = 520" and "510" in turn.notices[-1]


def test_what_a_list_leaves_out_is_quoted_under_it(talks):
    talks.home.remember("My houseplants are a monstera, a pothos and a jade.")
    reply = talks.say("What are all my houseplants?", "You have a pothos and a jade.").reply
    assert "You also told me:\n- “My houseplants are a monstera" in reply


def test_a_fact_is_evidence_though_its_sentence_ends_in_a_question(talks):
    talks.earlier(3, "added 6 cherry shrimp to my tank and they vanished into the moss, normal?", "Yes.")
    assert "cherry shrimp" in talks.handed("what did I add to my tank?")


def test_a_letter_is_kept_from_someone_whose_place_was_taken(home):
    home.write("memories/a.md", "My accountant is Mr Bello.", created="2026-01-05", status="conflict", conflicts="[b]")
    later = "Mr Bello has retired and my accountant is Ms Oduya."
    home.write("memories/b.md", later, created="2026-06-05", status="conflict", conflicts="[a]")
    assert [rule.asks for rule in home.say("/preview Write a note to my accountant.").rules] == ["not to Bello"]
    assert "Address it to Oduya." in home.prompt("Write a note to my accountant.")
    assert not home.say("/preview Write a note to my old accountant, Mr Bello.").rules


def test_a_relative_who_is_named_afterwards_does_not_make_a_fact_theirs(talks):
    talks.home.remember("spare key's under the gnome round the back, my brother Col has the other one")
    assert "under the gnome" in talks.ask("where's my spare key?").prompt


def test_a_price_that_was_never_told_is_not_shown(talks):
    talks.home.remember("I give maths tuition on Saturdays.")
    assert "30" not in talks.say("how much do I charge for tuition?", "You charge $30 for tuition.").reply


def test_a_how_to_question_that_needs_a_fact_is_not_held_to_what_was_told(talks):
    talks.home.remember("I use Fedora on my desktop.")
    assert talks.say("Which command installs git on my desktop?", "Run DNF.").reply == "Run DNF."


def test_a_choice_is_named_to_the_model_and_bans_nothing(talks):
    talks.say("name 3 board games for two players, just names numbered", "1. Snatch\n2. Diplomacy\n3. Catan")
    assert "I choose “Catan”" in talks.say("hmm go w the last one").prompt
    [saved] = map(talks.home.session.memory.get, talks.say("/keep").memory.ids)
    assert saved.text.startswith("Decision: Catan")
    assert saved.avoid is None


def test_what_is_quoted_under_a_refusal_is_no_list_of_options(talks):
    talks.say("Suggest a name.", f"{NOT_TOLD}\nThe nearest that I have:\n- “I keep bees.”\n- “I row.”")
    assert not talks.say("ok let's go with the second one").suggestions


def test_an_order_for_suggestions_is_no_question_about_the_person(talks):
    talks.home.remember("I like my dog names numbered.")
    assert talks.say("list 3 dog names, numbered, names only", "1. Rex\n2. Fido\n3. Spot").reply.startswith("1. Rex")


def test_a_list_that_was_told_is_quoted_when_the_answer_drops_an_item(talks):
    talks.home.remember("I give maths tuition to 3 kids, Senuk, Amaya and Rizwan.")
    talks.say("/new")
    assert "Senuk" in talks.say("who are my tuition kids?", "Rizwan is your tuition kid.").reply


def test_a_question_about_a_medicine_that_was_told_gets_no_advice(talks):
    talks.home.remember("I take warfarin for my heart.")
    assert "rules out" not in talks.handed("what's the blood thinner I'm on called?")


@pytest.mark.parametrize(("chance", "shown"), [(0.7, True), (0.95, False)])
def test_an_answer_is_held_back_only_if_the_model_is_sure_that_it_was_not_told(talks, chance, shown):
    talks.home.remember("My car insurance is with State Farm.")
    talks.model.chance_of_no = lambda *_: chance
    assert (talks.say("What make is my car?", "It is a State Farm.").reply == "It is a State Farm.") is shown


def test_what_to_do_in_an_emergency_is_never_refused(talks):
    assert talks.ask("Which number do I call here if somebody needs an ambulance?").reply == "Very well."
