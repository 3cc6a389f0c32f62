from datetime import datetime

import pytest

from tests.vault.clones import git, meet, purge_now, save, talk, traces_of, two_machines, write
from tinytalk.domain.memory import Draft
from tinytalk.domain.pages import Page, PageKind
from tinytalk.memory.opening import open_vault
from tinytalk.vault.files.transcripts import link_to, without_words

SAID = "my counsellor Quokkaberry charges sixty"


@pytest.fixture
def vault(tmp_path):
    return open_vault(tmp_path / "vault", "sam")


def save_about(vault, text, name, *aliases, **fields):
    page = Page(id=name, owner="sam", kind=PageKind.PERSON, aliases=aliases)
    draft = Draft(text=text, owner="sam", about=(name,), folder="people", **fields)
    return vault.apply("Remember", add=[draft], pages=[page]).ids[0]


def aliases(vault):
    return {page.id: page.aliases for page in vault.scan().pages}


def named_talk(vault, *lines):
    name = vault.transcripts.new_id(datetime.now().astimezone(), lines[0])
    talk(vault, name, *lines)
    return name


def test_a_page_and_a_conversations_name_go_with_the_memory_on_both_machines(tmp_path):
    one, two, _ = two_machines(tmp_path, "I keep hens.")
    name = named_talk(one, SAID, "Noted.", "I keep bees.", "Good.")
    secret, bees = (
        save_about(one, SAID, "Quokkaberry", "my counsellor"),
        save(one, "I keep bees.", origin=link_to(name)),
    )
    meet(one, two)

    plan = purge_now(one, secret)
    meet(one, two)

    assert "pages/Quokkaberry.md: deleted" in plan
    assert f"renamed conversations/{without_words(name)}.md" in plan
    for vault in (one, two):
        assert vault.scan().memories[bees].origin == link_to(without_words(name))
        assert vault.transcripts.read(without_words(name)).messages[2].text == "I keep bees."
        vault.close()
        assert traces_of("quokkaberry", vault.root) == []


def test_a_purged_message_leaves_its_words_in_no_name(vault):
    named_talk(vault, "What does quokkaberry cost?", "Sixty.")
    purge_now(vault, "quokkaberry")
    vault.close()
    assert traces_of("quokkaberry", vault.root) == []
    assert git(vault.root, "status", "--porcelain") == ""


def test_a_shared_page_loses_only_the_alias_that_the_memory_gave(vault):
    save_about(vault, "my friend Ines sails", "Ines", "my friend")
    secret = save_about(vault, "Ines is my quokkaberry", "Ines", "my friend", "my quokkaberry")
    purge_now(vault, secret)
    assert aliases(vault) == {"Ines": ("my friend",)}
    vault.close()
    assert traces_of("quokkaberry", vault.root) == []


def test_what_the_person_wrote_in_a_page_stays_and_the_plan_says_so(vault):
    secret = save_about(vault, SAID, "Quokkaberry", "my counsellor")
    page = write(vault, "pages/Quokkaberry.md", "---\naliases: [my counsellor]\n---\nQuokkaberry is on Mill Lane.\n")
    plan = purge_now(vault, secret)
    assert page.read_text() == "---\naliases: []\n---\nQuokkaberry is on Mill Lane.\n"
    assert "pages/Quokkaberry.md" in plan.partition("stay as they are")[2]


def test_a_page_that_two_machines_made_is_one_with_all_that_both_wrote(tmp_path):
    one, two, _ = two_machines(tmp_path, "I keep hens.")
    for vault, alias, note in ((one, "my son", "Year two."), (two, "my boy", "Left-handed.")):
        save_about(vault, f"{alias} Leo", "Leo", alias)
        with (vault.root / "pages/Leo.md").open("a") as page:
            page.write(f"{note}\n")
    assert "pages/Leo.md was made on both machines" in meet(one, two)
    [page] = one.scan().pages
    assert (set(page.aliases), set(page.notes.split("\n\n"))) == ({"my son", "my boy"}, {"Year two.", "Left-handed."})


def test_a_page_that_one_machine_forgot_stays_for_the_others_new_memory(tmp_path):
    one, two, _ = two_machines(tmp_path, "I keep hens.")
    first = save_about(one, "my son Leo swims", "Leo", "my son")
    meet(one, two)
    one.apply("Forget", delete=[first])
    save(two, "Leo plays chess", about=("Leo",))
    meet(one, two)
    assert aliases(one).keys() == {"Leo"}
