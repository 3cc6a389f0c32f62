from datetime import date, timedelta

import pytest

from tinytalk.domain.verdict import Reason
from tinytalk.memory.about import dossiers

LEO = "my son Leo is allergic to peanuts."


def pages(home):
    return {page.id: page.aliases for page in home.session.vault.scan().pages}


def saved(home, text):
    [memory_id] = home.remember(text).ids
    return home.session.memory.get(memory_id)


def sections(home, name):
    [found] = dossiers(name, home.session.vault.scan(), home.session.audience())
    return {heading: [memory.text for memory in memories] for heading, memories in found.sections.items()}


def test_a_person_gets_one_page_in_the_commit_of_the_first_memory(home):
    first, second = saved(home, LEO), saved(home, "Leo plays the trombone.")
    assert pages(home) == {"Leo": ("my son",)}
    assert first.about == second.about == ("Leo",)
    assert (first.id[:-5], second.id[:-5]) == ("people/leo-allergic-to-peanuts", "people/leo-plays-trombone")
    assert home.git("show", "--name-only", "--format=", "HEAD~").split() == [first.path, "pages/Leo.md"]
    assert sections(home, "my son") == {"True now": [LEO, "Leo plays the trombone."]}


def test_a_memory_links_to_its_conversation_and_says_its_day(home):
    memory = saved(home, "the boiler man is coming tomorrow at 8am")
    conversation = home.session.conversation.id
    assert memory.origin == f"[[conversations/{conversation}]]"
    assert "-boiler-man-coming-tomorrow-" in conversation
    assert f"{date.today() + timedelta(1)} 08:00" in (home.root / memory.path).read_text()
    assert conversation in home.say("/about me").reply


def test_an_offer_links_to_where_it_was_said_and_not_where_it_is_kept(home):
    assert home.say("My daughter Ines is allergic to sesame. What can go in her lunchbox?").suggestions
    said_in = home.session.conversation.id
    for text in ("/new", "Define a sinking fund.", "/inbox"):
        home.say(text)
    [kept] = home.say("/keep").memory.ids
    assert home.session.memory.get(kept).origin == f"[[conversations/{said_in}]]"


def test_a_save_that_leans_on_the_conversation_gets_its_subject(home):
    home.remember("I am planning a trip to Valencia")
    memory = saved(home, "the budget's more like 1200")
    label, _, words = memory.text.partition(": ")
    assert (label.split()[0], words, memory.about) == ("Valencia", "the budget's more like 1200", ("Valencia trip",))


def test_an_alias_added_by_hand_counts_at_once_and_the_notes_stay(home):
    memory = saved(home, "Grace keeps her spare key under the gnome.")
    written = home.write("pages/Grace.md", "My own notes.", aliases="[Nana]  # what the kids say").read_bytes()
    assert "gnome" in home.say("What do you know about Nana?").reply
    [verdict] = [v for v in home.say("/preview Tell me about Nana.").records if v.sent]
    assert (verdict.reason, verdict.via) == (Reason.LINKED, ("Nana", "pages/Grace.md", memory.id))
    assert "(about Nana)" in home.prompt("Tell me about Nana.")
    assert saved(home, "Nana lives in Leeds.").about == ("Grace",)
    assert (home.root / "pages/Grace.md").read_bytes() == written
    assert not home.git("status", "--porcelain", "pages")


def test_an_alias_that_was_taken_out_is_not_put_back(home):
    home.remember(LEO)
    home.write("pages/Leo.md", "", aliases="[]")
    assert saved(home, "my son Leo plays chess").about == ("Leo",)
    assert pages(home) == {"Leo": ()}


def test_a_name_joins_the_page_of_someone_known_only_by_relation(home):
    home.remember("my mum is 74")
    home.remember("my mum Carmen plays bridge")
    assert pages(home) == {"Mum": ("my mum", "Carmen")}


def test_two_people_with_one_name_stay_two(home):
    for text in ("my colleague Robin keeps bees", "my brother Robin is a vet", "Robin hates olives"):
        home.remember(text)
    assert pages(home) == {"Robin": ("my colleague",), "Robin (brother)": ("my brother",)}
    assert list(sections(home, "my brother").values()) == [["my brother Robin is a vet"], ["Robin hates olives"]]
    assert home.say("/about Robin").reply.count("(pages/") == 2


def test_a_name_counts_without_its_apostrophe_and_the_owners_own_makes_no_page(home):
    for text in ("my name is Warrick", "alfie does judo", "Warrick is left-handed"):
        home.remember(text)
    assert saved(home, "alfies allergic to egg").about == ("Alfie",)
    assert pages(home).keys() == {"Alfie"}


def test_a_second_son_is_not_the_first(home):
    home.remember(LEO)
    assert saved(home, "my son Max collects fossils").about == ("Max",)
    assert sections(home, "Leo") == {"True now": [LEO]}


def test_someone_with_a_surname_may_be_another(home):
    home.remember("my husband Tom works nights")
    home.write("memories/a.md", "Tom Baker: plumber")
    home.write("memories/b.md", "The ladder goes back to Tom Friday or so.")
    assert sections(home, "Tom")["May be about someone else so called"] == ["Tom Baker: plumber"]
    home.write("pages/Tom.md", "", kind="person", aliases="[Tom Baker]")
    assert list(sections(home, "Tom")) == ["True now"]


@pytest.mark.parametrize("earlier", ["I drive a Skoda Priya", "I live in Priya", "I bank with Priya"])
def test_a_car_a_town_or_a_firm_gets_no_page_though_it_reads_like_a_person(home, earlier):
    home.write("memories/earlier.md", earlier)
    home.remember("Priya is vegan")
    assert pages(home) == {}
    home.remember("my sister Priya keeps bees")
    assert pages(home) == {"Priya": ("my sister",)}


def test_a_page_that_was_deleted_is_not_made_again(home):
    home.remember("Priya is vegan")
    (home.root / "pages/Priya.md").unlink()
    assert (saved(home, "Priya keeps bees").about, pages(home)) == ((), {})


@pytest.mark.parametrize("news", ["my dentist is Dr Maes", "my dentist is now Dr Maes", "my new dentist is Dr Maes"])
def test_a_role_passes_to_whoever_has_it_now(home, news):
    home.remember("my dentist is Dr Okafor")
    assert saved(home, news).about == ("Dr Maes",)
    assert pages(home) == {"Dr Okafor": (), "Dr Maes": ("my dentist",)}


def test_a_page_tells_now_from_coming_and_from_past(home):
    for text in ("my sister Noor lives in Leeds", "my sister Noor moved to Ghent", "Noor is visiting next Friday"):
        home.remember(text)
    assert sections(home, "Noor") == {
        "True now": ["my sister Noor moved to Ghent"],
        "Coming up": ["Noor is visiting next Friday"],
        "No longer, or over": ["my sister Noor lives in Leeds"],
    }


def test_the_persons_own_page_has_what_is_on_no_other(home):
    for text in ("I live in Ghent", "I collect stamps", LEO):
        home.remember(text)
    home.write("memories/bos.md", "I keep ferrets.", owner="bo")
    assert list(sections(home, "me").values()) == [["I live in Ghent"], ["I collect stamps"]]


def test_the_persons_own_page_has_what_they_say_of_themselves_and_what_is_pinned(home):
    home.remember(LEO)
    home.write("memories/a.md", "I'm colour-blind, like Leo.")
    home.write("memories/b.md", "Leo reads over my shoulder.", pinned="true")
    assert sections(home, "me") == {
        "In every prompt": ["Leo reads over my shoulder."],
        "Other": ["I'm colour-blind, like Leo."],
    }


def test_a_private_memory_makes_no_page_no_link_and_no_name(home):
    home.say("Remember this privately: my counsellor is Ines Varga.")
    assert not [path for path in home.files() if "ines" in path.lower() or "counsel" in path or "pages" in path]
    home.remember(LEO)
    [secret] = home.say("Remember this privately: Leo is being bullied.").memory.ids
    assert (home.session.memory.get(secret).about, home.session.memory.get(secret).origin) == ((), None)


@pytest.mark.parametrize("command", ["/forget {}", "/scope {} private", "/owner {} bo"])
def test_a_page_goes_with_its_only_memory_and_comes_back_with_it(home, command):
    home.say(command.format(saved(home, LEO).id))
    assert pages(home) == {}
    assert not any(memory.about for memory in home.session.vault.snapshot.memories.values())
    home.say("/undo")
    assert pages(home) == {"Leo": ("my son",)}


def test_forgetting_takes_its_own_aliases_and_leaves_what_the_person_wrote(home):
    memory = saved(home, LEO)
    home.write("pages/Leo.md", "Ask about school.", owner="sam", kind="person", aliases="[my son, Lion]")
    home.say(f"/forget {memory.id}")
    assert pages(home) == {"Leo": ("Lion",)}
    assert "Ask about school." in home.say("/about Lion").reply


def test_each_owner_has_pages_of_their_own(home):
    home.remember(LEO)
    home.say("/user bo")
    assert "Leo" not in home.say("/about").reply
    assert saved(home, "my boss Leo is left-handed").about == ("pages/bo/Leo|Leo",)
    assert sections(home, "Leo") == {"True now": ["my boss Leo is left-handed"]}
    assert "my son" not in home.say("/diff").reply


def test_a_broken_page_is_named_and_left_alone(home):
    file = home.write("pages/Leo.md", "---\naliases: [oops\n---\n")
    turn = home.say(f"Remember this: {LEO}")
    assert "pages/Leo.md: line" in turn.warnings[0]
    assert (file.read_text(), pages(home)) == ("---\naliases: [oops\n---\n", {"Leo": ()})


@pytest.mark.parametrize("command", ["/rename Leo to Leo O'Neil", "/merge Leo into Leo O'Neil"])
def test_renaming_and_merging_are_one_commit_and_one_undo(home, command):
    memory = saved(home, LEO)
    home.write("pages/Leo.md", "Ask about school.", aliases="[my son]", born="2019")
    home.write("memories/kit.md", "The blue bag is [[Leo|his]].")
    if "merge" in command:
        home.write("pages/Leo O'Neil.md", "Year two.")
    home.say("/about")
    before, head = home.files(), home.git("rev-parse", "HEAD")
    assert "2 files" in home.say(command).reply
    assert pages(home) == {"Leo O'Neil": ("Leo", "my son")}
    assert home.session.memory.get(memory.id).about == ("Leo O'Neil",)
    assert home.session.memory.get("kit").text == "The blue bag is [[Leo O'Neil|his]]."
    written = (home.root / "pages/Leo O'Neil.md").read_text()
    assert all(words in written for words in ("born: 2019", "Ask about school.", *["Year two."] * ("merge" in command)))
    assert home.git("rev-parse", "HEAD~") == head
    assert f"undone: “{command[1:].split()[0].title()} " in home.say("/undo").memory.line
    assert home.files() == before


def test_an_alias_that_becomes_the_name_is_no_longer_an_alias(home):
    home.write("pages/Mum.md", "", aliases="[my mum, Carmen]")
    home.say("/rename Mum to Carmen")
    assert pages(home) == {"Carmen": ("my mum",)}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("/rename Leo to ../soul", "cannot name a file"),
        ("/rename Leo to grace", "already"),
        ("/rename Nobody to Leo", "no page"),
        ("/merge Leo into my son", "one page already"),
        ("/merge Leo", "Type it like this"),
    ],
)
def test_a_bad_rename_changes_nothing(home, command, cause):
    home.write("pages/Leo.md", "", aliases="[my son]")
    home.write("pages/Grace.md", "")
    home.say("/about")
    before = home.files()
    assert cause in home.say(command).reply
    assert home.files() == before


def test_a_first_message_taken_off_the_record_leaves_the_conversations_name(home):
    home.say("How do I treat a verruca?")
    assert "verruca" in home.session.conversation.id
    home.say("don't store that")
    assert not [path for path in home.files() if "verruca" in path]


def test_the_diff_opens_with_a_line_for_each_change_under_its_page(home):
    for text in (LEO, "I live in Leeds"):
        home.remember(text)
    assert home.say("/diff --accept").reply.startswith(f"Leo\n  new page   my son\n  new        {LEO}\n\nOn no page\n")
    home.remember("I moved to Ghent")
    home.close()
    summary = "On no page\n  replaced   I live in Leeds\n  new        I moved to Ghent\n\ndiff --git"
    assert home.run("diff").stdout.startswith(summary)


def test_the_household_is_in_every_prompt_though_its_people_have_pages(home):
    for text in ("my parents live with us.", "we live with our two daughters, Tess and Piper."):
        home.remember(text)
    home.restart()
    assert all(word in home.prompt("how many beds does the cabin need?") for word in ("parents", "Piper"))
    assert pages(home).keys() >= {"Tess", "Piper"}
