import contextlib
import os
import sys

import pytest
from mcp import Client, StdioServerParameters, stdio_client
from mcp.types import Implementation

import tinytalk
from tinytalk.mcp.server import build
from tinytalk.models.servers.estimate import at_most

CLIENT = Implementation(name="Helpful Editor", version="1")


@pytest.fixture
def vault(tmp_path):
    with tinytalk.open_vault(tmp_path, user="sam") as opened:
        yield opened


@contextlib.asynccontextmanager
async def connected(server, **options):
    async with Client(server, client_info=CLIENT, **options) as client:

        async def call(tool, text, fails=False, **arguments):
            result = await client.call_tool(tool, {"text": text, **arguments})
            assert result.is_error == fails, result
            return result.content[0].text

        yield client, call


@pytest.mark.parametrize("handshake", ["legacy", "auto"])
@pytest.mark.slow
async def test_a_client_uses_the_vault_over_stdio_with_no_chat_model(vault, tmp_path, handshake):
    vault.chat("Remember this: I live in Lisbon.")
    vault.remember("I moved to Porto.")
    (cilantro,) = vault.remember("Never suggest recipes with cilantro.").ids
    arguments = ["-c", "from tinytalk.cli.main import main; main()", "mcp", "--vault", str(tmp_path)]
    env = os.environ | {"TINYTALK_MODEL": str(tmp_path / "missing.gguf")}
    server = StdioServerParameters(command=sys.executable, args=arguments, env=env)
    async with connected(stdio_client(server), mode=handshake) as (client, call):
        tools = {tool.name: tool.input_schema.get("required", []) for tool in (await client.list_tools()).tools}
        assert tools == {name: ["text"] for name in ("context", "search", "history", "remember", "done")} | {
            "agenda": [],
            "todo": [],
        }
        context = await call("context", "Give me a salsa recipe.")
        assert f"memories/{cilantro}.md" in context
        assert "Porto" in context
        assert "Lisbon" not in context
        for tool in ("history", "search"):
            assert any(
                "Lisbon" in line and "no longer true" in line for line in (await call(tool, "Lisbon")).split("\n")
            )
        assert "proposed" in await call("remember", "I moved to Faro.")
        assert "Faro" not in await call("context", "Where do I live? Faro?") + await call("history", "Porto")
        assert "0 characters" in await call("context", " ", fails=True)
    (proposal,) = (record for record in vault.memories().records if "Faro" in record.text)
    assert (proposal.status, proposal.origin) == ("proposed", "MCP client Helpful Editor")
    vault.chat("/accept all")
    assert "Faro" in vault.chat("Where do I live?").text


async def test_a_trusted_clients_save_counts_at_once(vault):
    vault.remember("I live in Lisbon.")
    async with connected(build(vault, trusted=True)) as (_, call):
        assert "in place of an earlier memory" in await call("remember", "I moved to Porto.")
    assert [(r.text, r.origin) for r in vault.memories().records] == [
        ("I moved to Porto.", "MCP client Helpful Editor")
    ]


@pytest.mark.parametrize("trusted", [False, True])
async def test_nothing_private_or_out_of_scope_leaves(vault, tmp_path, trusted):
    vault.chat("Remember this: my locker code is 1111.")
    vault.chat("Remember this privately: my locker code is 2222.")
    vault.chat("What is my locker code?")
    gym = tmp_path / "memories/gym.md"
    for content in ("---\nscope: private\n---\nThe gym locker has code 3333.", "The gym locker is blue."):
        gym.write_text(content)
        vault.memories()
    vault.forget(*vault.remember("The shed locker has code 4444.").ids)
    vault.remember("The office locker has code 5555.", scope="project:office")
    (tmp_path / "memories/bo.md").write_text("---\nowner: bo\n---\nMy locker code is 6666.")
    (tmp_path / "memories/bad.md").write_text("---\nscope: private 7777\n---\nMy locker code is 7777.")
    async with connected(build(vault, trusted=trusted)) as (_, call):
        asked = ("locker", "my locker code", "What was my locker code before?", "gym")
        told = [await call(tool, text) for tool in ("context", "search", "history") for text in asked]
        right, wrong = [await call("remember", f"My locker code is {guess}.") for guess in (2222, 9090)]
    assert right.replace("2222", "9090") == wrong
    assert "blue" in told[-1]
    assert [digit * 4 for digit in "1234567" if digit * 4 in "".join(told) + wrong] == []


async def test_an_answer_keeps_to_its_budget_and_says_what_it_left_out(vault, tmp_path):
    for number in range(6):
        (tmp_path / f"memories/{number}.md").write_text(f"---\npinned: true\n---\nRule {number}: 蜜蜂 come first.")
    async with connected(build(vault, trusted=False)) as (_, call):
        for budget in (60, 120, 200):
            answer = await call("context", "Hello", max_tokens=budget)
            assert at_most(answer) <= budget
            assert f"pessimistic estimate. {6 - answer.count('Rule')} more record" in answer
        assert (await call("context", "Hello")).count("Rule") == 6
        assert "Raise it" in await call("context", "Hello", fails=True, max_tokens=5)


async def test_a_client_gets_the_agenda_but_no_private_plan(vault):
    vault.remember("The vet is on 3 May 2099 at 10am.")
    vault.remember("The clinic is on 4 May 2099.", scope="private")
    async with connected(build(vault, trusted=False)) as (_, call):
        told = await call("agenda", "May 2099")
        assert "Sun 3 May 2099 10:00" in told
        assert "clinic" not in told
        assert "not a day or a span" in await call("agenda", "pigs fly", fails=True)
    vet, clinic = vault.agenda("all", private=True).records
    assert (vet.start.hour, str(clinic.start)) == (10, "2099-05-04")


@pytest.mark.parametrize("trusted", [False, True])
async def test_a_client_sees_open_tasks_and_only_a_trusted_one_ticks_them_off(vault, trusted):
    vault.remember("Remind me to oil the gate")
    vault.remember("Remind me to collect the prescription", scope="private")
    async with connected(build(vault, trusted=trusted)) as (_, call):
        listed = await call("todo", "")
        assert ("gate" in listed, "prescription" in listed) == (True, False)
        assert "collect" not in await call("done", "the prescription", fails=True)
        await call("done", "oiled the gate", fails=not trusted)
    assert len(vault.todo(private=True).records) == 2 - trusted


async def test_a_conversations_file_name_gives_no_forgotten_words_away(vault, tmp_path):
    said = "## sam · 2026-03-14 09:31:00+01:00\n\n> Is honey safe for toddlers?\n"
    (tmp_path / "conversations").mkdir(exist_ok=True)
    file = tmp_path / "conversations" / "2026-03-14-0931-my-biopsy-k7m2qd.md"
    file.write_text(f"---\nowner: sam\n---\n\n{said}", encoding="utf-8")
    async with connected(build(vault, trusted=False)) as (_, call):
        found = await call("search", "honey for toddlers")
    assert "honey" in found and "biopsy" not in found
