"""Real memory files in a folder, and a retriever over them."""

from dataclasses import replace

from tests.household import reader
from tinytalk.domain.policy import Audience
from tinytalk.memory.change import is_news
from tinytalk.memory.opening import open_vault
from tinytalk.retrieve.memories.retriever import Retriever

SAM = Audience("sam")


class Desk:
    def __init__(self, root, **options):
        self.vault = open_vault(root, "sam")
        self.options = options
        self.restart()

    def restart(self, load=True):
        self.retriever = Retriever(
            self.vault.cache,
            is_news=lambda earlier, later: is_news(earlier, later, reader()),
            read=lambda text: reader().read(text),
            **self.options,
        )
        if load:
            self.retriever.load()

    def write(self, name, text, **fields):
        file = self.vault.root / "memories" / f"{name}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        header = "".join(f"{field}: {value}\n" for field, value in ({"owner": "sam"} | fields).items())
        file.write_text(f"---\n{header}---\n{text}\n", encoding="utf-8")

    def delete(self, name):
        (self.vault.root / "memories" / f"{name}.md").unlink()

    def select(self, text, *, earlier=(), past=False, **audience):
        return self.retriever.select(self.vault.scan(), replace(SAM, **audience), text, earlier=earlier, past=past)

    def sent(self, text, **options):
        return {verdict.memory.id: verdict for verdict in self.select(text, **options).verdicts if verdict.sent}


class Counting:
    """A real embedder that notes what it is asked to embed."""

    def __init__(self, embedder, name=None):
        self.embedder, self.name, self.texts = embedder, name or embedder.name, []

    def embed(self, texts):
        self.texts += texts
        return self.embedder.embed(texts)
