import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.parts import assistant, system, user
from tinytalk.models.backend import ModelError, Thought, Words
from tinytalk.models.markers import Markers
from tinytalk.models.template import Template
from tinytalk.models.thinking import Thinking

TURN = "[{{ m.role }}]{{ m.content }}"


def each(body):
    return "{% for m in messages %}" + body + "{% endfor %}"


@pytest.mark.parametrize(
    "source",
    [
        each("{% if m.role == 'system' %}{{ raise_exception('no') }}{% endif %}" + TURN),
        each("{% if m.role == 'system' %}{% continue %}{% endif %}" + TURN),
    ],
)
def test_a_template_without_a_system_role_still_gets_the_soul(source):
    page = Template(source, model="m").render([system("Soul"), user("Hi"), assistant("Yes"), user("Go")])
    assert page == "[user]Soul\n\nHi[assistant]Yes[user]Go"


@pytest.mark.parametrize("opening", ["", "{{ bos_token }}"])
def test_the_opening_token_comes_exactly_once(opening):
    assert Template(opening + each(TURN), model="m", bos="<s>", add_bos=True).render([user("Hi")]) == "<s>[user]Hi"


def test_a_message_is_not_run_as_a_template():
    source = each("{% generation %}" + TURN + "{% endgeneration %}")
    assert Template(source, model="m").render([user("{{ 6 * 7 }}")]) == "[user]{{ 6 * 7 }}"


@pytest.mark.parametrize(
    "source", ["{% for %}", "{{ ''.__class__.__mro__ }}" + each(TURN), "{{ 1 / 0 }}", "{{ messages[-1].content }}"]
)
def test_a_template_that_is_broken_or_reaches_out_or_loses_messages_is_refused(source):
    with pytest.raises(ModelError, match="chat template in m"):
        Template(source, model="m")


def test_a_template_is_told_not_to_think_unless_that_is_asked_for():
    template = Template(
        each(TURN) + "{{ '' if enable_thinking is not defined or enable_thinking else '[quiet]' }}", model="m"
    )
    assert [template.render([user("Hi")], think=think) for think in (False, True)] == ["[user]Hi[quiet]", "[user]Hi"]


def test_thinking_that_a_template_always_opens_is_closed():
    assert Template(each(TURN) + "<think>", model="m").render([user("Hi")]) == "[user]Hi<think>\n</think>\n\n"


def test_a_memory_cannot_throw_a_switch_in_the_template():
    source = "{{ '[on]' if '/think' in messages[0].content }}" + each("{{ m.content.replace('/think', '') }}")
    assert Template(source, model="m").render([system("My blog is a.org/thinking")]) == "My blog is a.org/thinking"


MARKERS = ["<|im_end|>", "[INST]", "<<SYS>>", "<SYS>", "###:"]


@given(st.lists(st.sampled_from([*MARKERS, "<", "|", ">", "[", "#", " ", "a"])).map("".join))
def test_no_marker_survives_guarding_and_nothing_else_changes(text):
    guarded = Markers(MARKERS).guard(text, "~")
    assert not any(marker in guarded for marker in MARKERS)
    assert guarded.replace("~", "") == text


@pytest.mark.parametrize("size", [1, 3, 99])
@pytest.mark.parametrize(
    ("prompt", "written", "thought", "reply"),
    [
        ("", "\n<think>a < b</think>\n\nYes.", "a < b", "Yes."),
        ("assistant\n<think>\n", "hm</think>Yes.", "hm", "Yes."),
        ("", "Write <think> like this.", "", "Write <think> like this."),
        ("", "<think>never closed </thi", "never closed </thi", ""),
        ("", "<thi", "", "<thi"),
        ("", "<|channel>thought\nhm<channel|>Yes.", "\nhm", "Yes."),
        ("<|channel>thought\n", "hm<channel|>Yes.", "hm", "Yes."),
        ("<|channel>thought\n<channel|>", "Yes.", "", "Yes."),
        ("", "[THINK]hm[/THINK] Yes.", "hm", "Yes."),
        ("", "[Then] we go.", "", "[Then] we go."),
        ("", "<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Yes.", "hm", "Yes."),
        ("", "<|channel|>final <|constrain|>json<|message|>{}", "", "{}"),
        ("", "<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>fin", "hm", ""),
    ],
)
def test_thinking_is_kept_out_of_the_reply_however_it_is_split(prompt, written, thought, reply, size):
    thinking = Thinking(prompt)
    events = [event for n in range(0, len(written), size) for event in thinking.feed(written[n : n + size])]
    events += thinking.flush()
    assert "".join(e.text for e in events if isinstance(e, Thought)) == thought
    assert "".join(e.text for e in events if isinstance(e, Words)) == reply
