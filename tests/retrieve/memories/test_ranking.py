import pytest

from tests.retrieve.vaults import Counting
from tinytalk.domain.verdict import Reason
from tinytalk.models import embedders

EVERYDAY = {
    "diet": "I am vegan.",
    "sea": "Boats make me seasick.",
    "knee": "I have a bad knee.",
    "nuts": "I'm allergic to hazelnuts.",
    "fly": "I'm terrified of flying.",
    "printer": "The printer is in the attic.",
    "bins": "The bins go out on Thursday.",
    "bank": "The bank sends statements by post.",
}


@pytest.fixture
def everyday(desk):
    for name, text in EVERYDAY.items():
        desk.write(name, text)
    return desk


@pytest.mark.parametrize(
    ("request_", "needed"),
    [
        ("What shall we eat this evening?", "diet"),
        ("Is a cruise a good idea?", "sea"),
        ("Give me a workout for tomorrow.", "knee"),
        ("Suggest a snack.", "nuts"),
        ("How should I get from Madrid to Oslo?", "fly"),
        ("When is the rubbish collected?", "bins"),
    ],
)
def test_a_memory_that_shares_no_word_with_the_request_is_sent(everyday, request_, needed):
    sent = everyday.sent(request_)
    assert sent[needed].scores.words == ()
    assert "printer" not in sent


@pytest.mark.parametrize(
    "request_", ["What is 12 squared?", "Who wrote Middlemarch?", "Explain photosynthesis.", "Hi!"]
)
def test_an_unrelated_request_gets_nothing(everyday, request_):
    selection = everyday.select(request_)
    assert {verdict.reason for verdict in selection.everything.values()} == {Reason.BELOW_FLOOR}


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("The roof was mended by Oyelaran & Daughters.", "What do we know of Oyelaran?"),
        ("Keep `socket_timeout_ms` under 500.", "Can I raise the socket timeout?"),
        ("We met at the Café Zoë.", "cafe zoe"),
        ("备用钥匙在花盆下面", "钥匙在哪里"),
    ],
)
def test_the_only_memory_in_a_vault_is_found_by_a_word(desk, text, request_):
    desk.write("only", text)
    assert desk.sent(request_)["only"].scores.words


def test_a_memory_is_found_by_its_file_name(desk):
    desk.write("people/Ingrid", "She is left-handed.")
    assert "people/Ingrid" in desk.sent("Tell me about Ingrid.")


def test_a_score_is_the_sum_of_the_parts_that_are_shown(everyday):
    for verdict in everyday.select("Suggest a snack for the boat.").everything.values():
        assert verdict.scores.total == pytest.approx(sum(verdict.scores.parts.values()), abs=0.005)


def test_a_weaker_source_ranks_below_the_same_words_said_outright(desk):
    for source in ("imported", "explicit", "inferred"):
        desk.write(source, "The tent is in the loft.", source=source)
    assert next(iter(desk.sent("Where is the tent?"))) == "explicit"


def test_a_static_model_that_finds_everything_alike_meets_the_same_floor(everyday):
    def alike(texts):
        vectors = embedders.load_static().embed(texts)
        vectors[:, -1] += 1.5 * vectors.any(axis=1)
        return vectors / ((vectors**2).sum(axis=1, keepdims=True) ** 0.5).clip(min=1e-9)

    static = Counting(embedders.load_static(), "alike")
    static.embed = alike
    for encoder in (embedders.load_encoder(), None):
        everyday.retriever.use(static, encoder)
        assert not everyday.sent("Who wrote Middlemarch?")
        assert "sea" in everyday.sent("Should we take the ferry?")


def test_the_question_at_the_end_of_a_long_paste_is_not_drowned(everyday):
    selection = everyday.select("Quarterly revenue rose in every region. " * 20_000 + "Where is the printer?")
    assert selection.everything["printer"].sent
    assert "first and last" in selection.warnings[0]


def test_a_follow_up_keeps_its_subject_and_a_new_question_does_not(everyday):
    earlier = ["Name a dish for my dinner.", "Another one?"]
    assert "diet" in everyday.sent("And another?", earlier=earlier)
    assert not everyday.sent("And another?")
    assert not everyday.sent("Who wrote Middlemarch?", earlier=earlier)
