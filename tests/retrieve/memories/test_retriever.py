import threading

import pytest

from tests.retrieve.vaults import SAM, Counting
from tinytalk.domain.memory import Memory, Snapshot
from tinytalk.domain.verdict import Reason
from tinytalk.models import embedders
from tinytalk.models.backend import ModelError
from tinytalk.progress import Notice, Step


def test_an_empty_vault_gives_nothing(desk):
    selection = desk.select("Hello")
    assert (selection.verdicts, dict(selection.everything), selection.warnings) == ((), {}, ())


@pytest.mark.parametrize("text", ["", "???", "🙂", "the of and", "\0\ud800", "[[" * 3000, "`" * 3001, "a_b." * 900])
def test_odd_requests_and_memories_are_only_text(desk, text):
    desk.write("odd", text.encode(errors="replace").decode().replace("\0", "") or "…")
    desk.write("kayak", "The kayak is stored at the marina.")
    assert "kayak" not in desk.sent(text)
    assert "kayak" in desk.sent("Where is the kayak?")


def test_a_file_added_edited_and_deleted_counts_at_once(desk):
    desk.write("shoes", "My climbing shoes are size 41.")
    assert "41" in desk.sent("Which climbing shoes should I order?")["shoes"].text
    desk.write("shoes", "My climbing shoes are size 42.5.")
    assert "42.5" in desk.sent("Which climbing shoes should I order?")["shoes"].text
    desk.delete("shoes")
    assert not desk.select("Which climbing shoes should I order?").everything


def test_a_selection_keeps_its_verdicts_when_the_vault_moves_on(desk):
    desk.write("shoes", "The climbing shoes are in the loft.")
    earlier = desk.select("How do vaccines work?")
    before = earlier.everything["shoes"]
    desk.write("shoes", "Vaccines work by training the immune system.")
    desk.select("How do vaccines work?")
    assert earlier.everything["shoes"] == before


def test_only_what_changed_is_embedded_again_also_after_a_restart(desk):
    desk.write("a", "The kayak is at the marina.")
    desk.write("b", "The tent is in the loft.")
    desk.retriever.update(desk.vault.scan())
    desk.write("b", "The tent is in the garage.")
    static, encoder = desk.retriever.static, Counting(desk.retriever.encoder)
    desk.restart(load=False)
    desk.retriever.use(static, encoder)
    desk.retriever.update(desk.vault.scan())
    assert encoder.texts == ["The tent is in the garage."]


def test_an_index_from_another_model_is_rebuilt_with_a_notice(desk):
    desk.write("a", "The kayak is at the marina.")
    desk.select("Where is the kayak?")
    static, other = desk.retriever.static, Counting(desk.retriever.encoder, "another-model")
    desk.restart(load=False)
    desk.retriever.use(static, other)
    (notice,) = desk.select("Where is the kayak?").warnings
    assert "rebuilt with another-model" in notice
    assert "The kayak is at the marina." in other.texts
    assert not desk.select("Where is the kayak?").warnings


@pytest.mark.parametrize("damage", [lambda _: b"not a database" * 99, lambda old: old[: len(old) // 2], None])
def test_a_damaged_or_deleted_index_changes_no_result(desk, damage):
    desk.write("a", "The **kayak** is at the marina.")
    before = desk.select("Where is my boat?").verdicts
    for file in desk.vault.cache.glob("*.sqlite"):
        file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    desk.restart()
    assert desk.select("Where is my boat?").verdicts == before
    assert desk.retriever.audit(desk.vault.scan()) == []


def test_the_index_holds_no_words_of_a_private_or_forgotten_memory(desk):
    desk.write("a", "The *safe* opens with `quixotic`.", scope="private")
    desk.write("b", "The *vet* is called Zbigniew.")
    desk.write("c", "The *alarm* word is marzipan.")
    desk.select("Hello")
    desk.delete("b")
    desk.write("c", "The *alarm* word is marzipan.", scope="private")
    desk.select("Hello")
    stored = b"".join(file.read_bytes() for file in desk.vault.cache.glob("*.sqlite")).lower()
    assert stored
    assert [word for word in (b"quixot", b"zbigniew", b"marzipan") if word in stored] == []


def test_an_audit_finds_vectors_that_the_model_would_not_make(desk):
    desk.write("a", "The kayak is at the marina.")
    desk.restart(load=False)
    encoder = Counting(embedders.load_encoder())
    desk.retriever.use(None, encoder)
    assert desk.retriever.audit(desk.vault.scan()) == []
    encoder.embed = lambda texts: -embedders.load_encoder().embed(texts)
    (fault,) = desk.retriever.audit(desk.vault.scan())
    assert "stored vectors" in fault


@pytest.mark.parametrize("lost", [["load_static"], ["load_encoder"], ["load_static", "load_encoder"]])
def test_an_embedder_that_cannot_load_is_a_warning_on_every_turn(desk, monkeypatch, lost):
    def refuse(*_):
        raise ModelError("There is no network.")

    for loader in lost:
        monkeypatch.setattr(embedders, loader, refuse)
    desk.restart()
    desk.write("a", "The kayak is at the marina.")
    for _ in range(2):
        selection = desk.select("Is the kayak seaworthy?")
        assert selection.everything["a"].sent
        assert ["no network" in warning for warning in selection.warnings] == [True] * len(lost)
        assert len(selection.rankers) == 4 - len(lost)


def test_the_second_step_can_be_turned_off(open_desk):
    desk = open_desk(second_step=False)
    desk.write("a", "My puppy chews shoes.")
    selection = desk.select("How should I train my dog?")
    assert selection.everything["a"].sent
    assert selection.rankers == ("BM25", f"{embedders.load_static().name}+multilingual", "links")
    assert not selection.warnings


def test_selecting_works_during_a_first_index_and_says_what_it_could_not_search(desk):
    crates = [Memory(id=f"c{n}", path="", text=f"Crate {n} is full.", owner="sam") for n in range(90)]
    crates += [Memory(id=f"b{n}", path="", text=f"Box {n} is full.", owner="bo") for n in range(10)]
    snapshot = Snapshot({memory.id: memory for memory in reversed(crates)})
    paused, resume = threading.Event(), threading.Event()

    def pause(step):
        if isinstance(step, Step):
            paused.set()
            assert resume.wait(60)

    updating = threading.Thread(target=desk.retriever.update, args=(snapshot, pause))
    updating.start()
    assert paused.wait(60)
    during = desk.retriever.select(snapshot, SAM, "Is crate 77 full?")
    resume.set()
    updating.join()
    assert during.verdicts[0].memory.id == "c77"
    assert during.warnings == ("The index is still being built: 86 memories were not fully searched by meaning.",)
    assert not desk.retriever.select(snapshot, SAM, "Is crate 77 full?").warnings


def test_a_cache_that_cannot_be_written_is_a_notice(desk):
    desk.write("a", "The kayak is at the marina.")
    desk.retriever.update(desk.vault.scan())
    for file in desk.vault.cache.glob("*.sqlite"):
        file.unlink()
        file.mkdir()
    desk.restart()
    told = []
    desk.retriever.update(desk.vault.scan(), told.append)
    assert desk.sent("Where is the kayak?")["a"].reason is Reason.MATCH
    assert any(isinstance(notice, Notice) and "cannot be kept" in notice.text for notice in told)


@pytest.mark.parametrize("load", [True, False])
def test_nearest_orders_only_the_memories_that_it_is_given(desk, load):
    for name, text in {"a": "I adore olives.", "b": "The tent leaks.", "c": "I adore green olives."}.items():
        desk.write(name, text)
    desk.restart(load)
    snapshot = desk.vault.scan()
    found = desk.retriever.nearest(snapshot, "I detest olives.", [snapshot.memories[name] for name in "ba"], 5)
    assert [memory.id for memory, _ in found] == ["a", "b"]


def test_a_long_memory_is_as_near_as_its_best_passage(desk):
    desk.write("long", "The train leaves from the far platform. " * 20 + "\n\n# Food\n\nI love olives.")
    desk.write("short", "I grow tomatoes.")
    snapshot = desk.vault.scan()
    found = desk.retriever.nearest(snapshot, "I detest olives.", list(snapshot.memories.values()), 5)
    assert [memory.id for memory, _ in found] == ["long", "short"]
