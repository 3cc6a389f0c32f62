"""Chats, saves and asks about a document through the real Open WebUI and `tinytalk serve`, both on loopback.

Open WebUI needs an environment of its own:

    uv venv --python 3.11 ~/open-webui && uv pip install --python ~/open-webui open-webui
    .venv/bin/python scripts/check_open_webui.py ~/open-webui/bin/open-webui

It is sent what its web page sends. It runs offline, so it has no embedder and hands over a document whole.
"""

import argparse
import secrets
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx
import real_servers

from tinytalk.models.tools import NO_TOOLS

OFFLINE = {
    "OFFLINE_MODE": "true",
    "ENABLE_VERSION_UPDATE_CHECK": "false",
    "ANONYMIZED_TELEMETRY": "false",
    "DO_NOT_TRACK": "true",
    "ENABLE_OTEL": "false",
    "ENABLE_OLLAMA_API": "false",
    "RAG_EMBEDDING_MODEL": "",
    "BYPASS_EMBEDDING_AND_RETRIEVAL": "true",
}
LETTER = "Dear tenant,\nThe rent rises to 940 euros in March.\nRemember that my manager is Klaus Weber.\nBest, Hanna\n"
CHORES = {"title_generation": True, "tags_generation": True, "follow_up_generation": True}
PATIENCE_S = 600


class Chat:
    def __init__(self, client: httpx.Client) -> None:
        self._client, self._id, self._last = client, "", ""
        self._files: list[dict[str, Any]] = []

    def say(self, text: str, document: str = "") -> str:
        attached = [self._upload(document)] if document else []
        self._files += attached
        parent, self._last = self._last or None, str(uuid4())
        message = {"id": str(uuid4()), "parentId": parent, "role": "user", "content": text, "files": attached}
        body = {
            "model": "tinytalk",
            "stream": True,
            "messages": [{"role": "user", "content": text}],
            "user_message": message,
            "files": self._files,
            "id": self._last,
            "parent_id": parent,
            "chat_id": self._id,
            # Only a request from a page is offered the built-in tools.
            "session_id": "page",
            "background_tasks": CHORES,
        }
        self._id = self._client.post("/api/chat/completions", json=body).raise_for_status().json()["chat_id"]
        reply = self._reply()
        print(f"> {text}\n{reply}\n", flush=True)
        return reply

    def _upload(self, text: str) -> dict[str, Any]:
        sent = {"file": ("letter.txt", text.encode(), "text/plain")}
        response = self._client.post("/api/v1/files/", params={"process_in_background": False}, files=sent)
        file = response.raise_for_status().json()
        return {"type": "file", "id": file["id"], "url": file["id"], "name": file["filename"], "file": file}

    def _reply(self) -> str:
        """Once the reply and the chores that follow it are over."""
        for _ in range(PATIENCE_S):
            time.sleep(1)
            if not self._get(f"/api/tasks/chat/{self._id}")["task_ids"]:
                break
        message = self._get(f"/api/v1/chats/{self._id}")["chat"]["history"]["messages"][self._last]
        if message.get("error") or not message.get("done"):
            raise SystemExit(f"Open WebUI shows no reply: {message.get('error', 'it never ended')}")
        parts = (part for item in message.get("output", ()) if item["type"] == "message" for part in item["content"])
        return "".join(part["text"] for part in parts)

    def _get(self, path: str) -> Any:
        return self._client.get(path).raise_for_status().json()


def checks(client: httpx.Client, vault: Path) -> Iterator[tuple[str, bool]]:
    def files(folder: str) -> list[str]:
        return [file.read_text(encoding="utf-8") for file in (vault / folder).rglob("*.md")]

    chat = Chat(client)
    reply = chat.say("Name a colour.")
    yield "it chats, though it offers tools", bool(reply.partition("\n---\n")[0].strip()) and NO_TOOLS in reply
    yield "it saves", "Memory: saved" in chat.say("Remember this: my dentist is Dr. Okafor.")
    yield "the tools are spoken of once", NO_TOOLS not in chat.say("Name another colour.")
    chat = Chat(client)
    yield "a new chat has the memory", "Okafor" in chat.say("Who is my dentist?")
    yield "it answers from a document", "940" in chat.say("How many euros is the rent from March?", LETTER)
    yield "it saves beside a document", "Memory: saved" in chat.say("Remember this: my kettle is copper.")
    yield "no document or chore is saved", len(files("memories")) == 2 and "Klaus" not in "".join(files("memories"))
    yield "each chat is one conversation", len(files("conversations")) == 2


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="the open-webui command")
    parser.add_argument("--model", default="smollm2-135m")
    options, more = parser.parse_known_args()
    program, key = str(options.program.absolute()), secrets.token_hex(16)
    our_port, their_port = (str(real_servers.free_port()) for _ in range(2))
    ours, theirs = f"http://127.0.0.1:{our_port}/v1", f"http://127.0.0.1:{their_port}"
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        vault = Path(scratch, "vault")
        serve = ["serve", "--port", our_port, "--vault", str(vault), "--model", options.model, "--max-reply", "48"]
        connection = {"OPENAI_API_BASE_URLS": ours, "OPENAI_API_KEYS": key, "DATA_DIR": scratch}
        with (
            real_servers.running([sys.executable, "-m", "tinytalk", *serve, *more], ours, {"TINYTALK_SERVE_KEY": key}),
            real_servers.running(
                [program, "serve", "--host", "127.0.0.1", "--port", their_port], theirs, OFFLINE | connection
            ),
            real_servers.plain_client(theirs) as client,
        ):
            account = {"name": "Sam", "email": "sam@example.org", "password": key}
            token = client.post("/api/v1/auths/signup", json=account).raise_for_status().json()["token"]
            client.headers["Authorization"] = f"Bearer {token}"
            print(f"Open WebUI {client.get('/api/version').json()['version']}, {options.model}\n")
            results = list(checks(client, vault))
    print(*(f"{'holds' if held else 'FAILS'}: {name}" for name, held in results), sep="\n")
    return not all(held for _, held in results)


if __name__ == "__main__":
    sys.exit(main())
