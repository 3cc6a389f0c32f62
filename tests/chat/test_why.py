import pytest

from tinytalk.chat import why

ASK = "How should I indent this code?"


def failed(home, turn, memory_id="m"):
    return [check.question for check in home.explain(turn, memory_id) if check.failed]


@pytest.mark.parametrize(
    ("text", "fields", "check", "fix"),
    [
        ("Indent code with tabs.", {"scope": "project:atlas"}, why.ALLOWED, "/project atlas"),
        ("Indent code with tabs.", {"scope": "private"}, why.ALLOWED, "/use m"),
        ("Indent code with tabs.", {"expires": "2020-01-01"}, why.ALLOWED, "/expire m never"),
        ("Indent code with tabs.", {"status": "proposed"}, why.ALLOWED, "/accept m"),
        ("The pear tree flowers in April.", {"owner": "sam"}, why.FOUND, "/pin m"),
        ("Indent code with tabs.", {"key": "layout"}, why.OVERRIDDEN, "overrides"),
    ],
)
def test_the_check_that_failed_is_named_with_its_fix(home, text, fields, check, fix):
    home.write("soul.md", "---\nrules:\n  layout: Follow the file.\n---\nBe brief.")
    home.write("memories/m.md", text, **fields)
    assert failed(home, home.say(ASK)) == [check]
    assert fix in home.say("/why m").reply.partition("Fix:")[2]


def test_a_memory_that_did_not_fit_is_told_apart_from_one_that_was_not_found(home):
    home.write("soul.md", "Be kind. " * 640)
    home.write("memories/m.md", "Indent code with tabs, " + "and then more tabs, " * 16)
    turn = home.say(ASK)
    assert failed(home, turn) == [why.DELIVERED]
    assert any("did not fit" in warning for warning in turn.warnings)


def test_the_checks_come_from_the_trace_and_not_from_todays_vault(home):
    home.write("memories/m.md", "Indent code with tabs.")
    turn = home.say(ASK)
    home.say("/scope m private")
    home.write("memories/later.md", "Indent code deeply.")
    home.say("/memory")
    assert failed(home, turn) == []
    assert home.explain(turn, "m")[-1].answer == "cannot tell"
    assert failed(home, turn, "later") == [why.STORED]
    assert "failed at check 1" in home.say("/why the colour of my bicycle").reply
