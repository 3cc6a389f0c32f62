import subprocess
import sys

import pytest

from tests.clock import clock_at
from tests.household import Saying
from tinytalk.chat.result import AnsweredBy
from tinytalk.domain.memory import Status
from tinytalk.domain.receipt import Outcome

A_MONDAY = "2027-03-01 09:00"


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("Recuerda que soy alérgica al marisco", "soy alérgica al marisco"),
        ("Merk dir bitte: Ich trinke keinen Tee.", "Ich trinke keinen Tee."),
        ("Retiens que ma sœur habite à Nantes", "ma sœur habite à Nantes"),
        ("Lembra que eu tenho dois gatos", "eu tenho dois gatos"),
        ("Ricorda che ho un cane di nome Pippo", "ho un cane di nome Pippo"),
        ("Запомни, что я живу в Туле", "я живу в Туле"),
        ("请记住我不吃花生", "我不吃花生"),
    ],
)
def test_a_request_to_remember_saves_what_it_tells_without_the_model(home, message, kept):
    turn = home.say(message)
    assert turn.memory.outcome is Outcome.SAVED
    assert turn.answered_by is not AnsweredBy.MODEL
    [text] = home.statuses()
    assert text.endswith(kept) and len(text) <= len(f"что {kept}")


@pytest.mark.parametrize(
    "message",
    ["¿Recuerdas aquella película de un tiburón?", "Wie kann ich mir Vokabeln besser merken?", "怎么记住单词"],
)
def test_talk_of_remembering_saves_nothing(home, message):
    home.say(message)
    assert not home.statuses()


@pytest.mark.parametrize(
    ("told", "message", "yes"),
    [
        ("tengo dos cabras", "Olvida que tengo dos cabras", "sí"),
        ("I keep two goats", "Vergiss bitte, was ich dir über meine Ziegen erzählt habe", "ja"),
        ("У меня две козы", "Забудь, что у меня две козы", "да"),
        ("我养了两只山羊", "把我养山羊的事忘掉", "好"),
    ],
)
def test_a_request_to_forget_shows_the_memory_and_waits_for_a_yes(home, told, message, yes):
    home.remember(told)
    home.remember("My bike is green")
    assert list(home.say(message).memory.asks_about.values()) == [told]
    assert told in home.statuses()
    assert home.say(yes).memory.outcome is Outcome.FORGOTTEN
    assert list(home.statuses()) == ["My bike is green"]


def test_a_request_to_forget_that_matches_nothing_is_answered_and_owned_up_to(home):
    turn = home.say("Olvida que tengo un yate")
    assert turn.answered_by is AnsweredBy.MODEL and "nothing was forgotten" in turn.memory.line


def test_a_fact_told_in_another_language_is_not_denied(home):
    home.remember("Нашего попугая зовут Кеша")
    assert "Кеша" in home.say("What did we call our parrot?").prompt


@pytest.mark.parametrize(
    "message",
    ["No guardes esto: le debo 9000 euros a Ramiro", "Bitte nicht speichern: ich schulde Ramiro 9000 Euro"],
)
def test_a_message_is_kept_off_the_record(home, message):
    turn = home.say(message)
    assert turn.off_record and not turn.suggestions
    home.close()
    assert not any(b"Ramiro" in content for content in home.files().values())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Vivo en Sevilla", "Ahora vivo en Bilbao"),
        ("I live in Leeds", "Ich wohne jetzt in Bremen"),
        ("Ich wohne in Kiel", "Ich wohne jetzt in Bremen"),
        ("J'habite à Lyon", "J'habite maintenant à Nantes"),
        ("Я живу в Туле", "Я переехала в Казань"),
        ("我住在成都", "我搬到杭州了"),
    ],
)
def test_a_move_replaces_the_home_in_the_profile(home, old, new):
    home.remember(old)
    assert old in home.prompt()
    home.remember(new)
    assert home.statuses() == {old: Status.SUPERSEDED, new: Status.CURRENT}


def test_a_plan_goes_on_the_agenda_and_is_asked_for_in_its_language(home):
    with clock_at(A_MONDAY):
        assert "Fri 5 Mar 2027 10:30" in home.remember("El viernes tengo dentista a las 10:30").line
        turn = home.say("¿Qué tengo el viernes?")
        assert turn.answered_by is AnsweredBy.LOOKUP
        assert "dentista" in turn.reply and "10:30" in turn.reply
        assert "dentista" not in home.say("¿Qué tengo mañana?").reply


def test_the_same_words_on_another_day_are_another_plan(home):
    for day in ("2027-03-01 09:00", "2027-03-08 09:00"):
        with clock_at(day):
            assert home.remember("Mañana tengo cita con el dentista").outcome is not Outcome.UNCHANGED


def test_a_plan_whose_date_is_not_read_is_saved_as_text_and_the_line_says_so(home):
    assert "no date understood" in home.remember("Del 3 al 20 de octubre estaré en Bolivia").line
    assert [memory.when for memory in home.session.memory.scan()] == [None]


def test_a_birthday_is_no_plan_that_is_over_after_its_day(home):
    home.remember("Ich bin am 3. April geboren")
    assert [memory.when for memory in home.session.memory.scan()] == [None]


def test_the_reply_is_asked_for_in_the_language_of_the_message(home):
    home.remember("I am vegetarian")
    prompt = home.prompt("¿Qué puedo cenar hoy?")
    assert prompt.index("vegetarian") < prompt.index("¿Qué puedo") < prompt.index("Reply in Spanish")
    assert "Reply in" not in home.prompt("What can I cook tonight?")


def test_english_loads_nothing_for_other_languages(tmp_path):
    code = f"""
import sys, tinytalk
from tinytalk.language.learned import multilingual
with tinytalk.open_vault({str(tmp_path / "vault")!r}) as vault:
    vault.remember("I see the dentist on Friday at 10")
    assert vault.recall("When do I see the dentist?")
print(multilingual._network.cache_info().currsize, sorted({{"py3langid", "dateparser"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "0 []\n", done.stderr


@pytest.mark.parametrize(
    ("told", "word", "reply"),
    [
        ("Mi psiquiatra se llama Dra. Quiroga", "Quiroga", "Pregunta a Quiroga por la dosis."),
        ("У меня две козы", "козам", "Дайте козам сена."),
        ("我的心理医生叫王建国", "王建国", "可以问王建国有没有替班。"),
    ],
)
def test_a_reply_that_gives_away_a_forgotten_memory_is_not_found_again(home, small_model, told, word, reply):
    home.restart(Saying(small_model, reply))
    [saved] = home.remember(told).ids
    home.say("Any advice?")
    home.say("/new")
    assert reply in home.say(f"/search {word}").reply
    home.say(f"/forget {saved}")
    assert reply not in home.say(f"/search {word}").reply
    assert "Any advice?" in home.say("/search advice").reply


@pytest.mark.parametrize(
    ("message", "private"),
    [
        ("Recuerda en privado que tengo deudas", True),
        ("Merk dir privat, dass ich Lotto spiele", True),
        ("Lembra em segredo que eu tenho dívidas", True),
        ("Запомни по секрету, что у меня долги", True),
        ("私下记住我欠了钱", True),
        ("Merk dir, dass ich privat versichert bin", False),
        ("Recuerda que soy secretaria", False),
    ],
)
def test_a_request_to_remember_privately_saves_a_private_memory(home, message, private):
    home.say(message)
    assert [memory.private for memory in home.session.memory.scan()] == [private]


@pytest.mark.parametrize(
    "message",
    ["¿Qué hay mañana en la tele?", "Что мне приготовить завтра?", "明天吃什么好？", "Составь план на завтра"],
)
def test_a_request_that_only_names_a_day_is_not_answered_with_the_agenda(home, message):
    assert home.say(message).answered_by is AnsweredBy.MODEL


def test_a_question_of_being_free_gets_the_plans_of_its_day_one_way_or_the_other(home):
    with clock_at(A_MONDAY):
        home.remember("El jueves tengo dentista a las 10:30")
        turn = home.say("¿Estoy libre el jueves?")
        assert "dentista" in (turn.prompt or turn.reply)


def test_a_shared_small_word_brings_back_no_old_message(home):
    home.say("Dame tres nombres para mi gato")
    home.say("Le debo 300 euros a mi primo, ¿cómo ahorro?")
    home.say("/new")
    prompt = home.say("¿Cuánto le debo a mi primo?").prompt
    assert "300" in prompt and "gato" not in prompt


def test_a_pronoun_gets_no_page(home):
    home.remember("我的心理医生叫王建国")
    assert not any(name.endswith("/我.md") for name in home.files())
    assert any(name.endswith("王建国.md") for name in home.files())
