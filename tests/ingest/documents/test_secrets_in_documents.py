import pytest

from tinytalk.ingest.documents.documents import ingest
from tinytalk.ingest.documents.editions import PastIngests
from tinytalk.ingest.documents.readers import read_document
from tinytalk.memory.opening import open_vault

FERRY = "The Ostra ferry leaves at 7:40."
ROWS = "<tr><th>Site</th><th>User</th><th>PW</th></tr><tr><td>Shop</td><td>Kim</td><td>moonbeam</td></tr>"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "name,url,login_password\nShop,shop.example,moonbeam\nMail,mail.example,x,moonbeam2\n"),
        ("a.tsv", "field\tshop\tmail\nuser\tkim\tkim\npassword\tmoonbeam\tmoonbeam\n"),
        ("a.md", "| Site | Passphrase (old) |\n|---|---|\n| Shop | moonbeam over water |\n"),
        ("a.html", f"<table>{ROWS}</table>"),
        ("a.txt", "Site User Password\nShop Kim moonbeam\nMail Kim moonbeam2\n"),
        ("a.md", "# Passwords\n\n- Shop: moonbeam1\n- Mail: moonbeam2\n"),
        ("my-logins.txt", "Shop kim moonbeam1\n"),
        ("a.txt", "For the shop, moonbeam is the password.\n"),
    ],
)
def test_a_documents_secrets_are_private_and_no_model_reads_them(tmp_path, name, text):
    vault, folder = open_vault(tmp_path / "vault", "sam"), tmp_path / "documents"
    folder.mkdir()
    (folder / name).write_text(text)
    (folder / "ferry.txt").write_text(FERRY)
    [edition] = PastIngests([], vault.cache, "sam").compare({name: read_document(folder / name)})
    assert not any("moonbeam" in sentence.text for sentence in edition.for_the_model)

    assert "Made private" in str(ingest(folder, vault, None, accept=True))
    memories = vault.scan().memories.values()
    assert {memory.private for memory in memories if "moonbeam" in memory.text} == {True}
    assert not any("moonbeam" in memory.path or (memory.private and memory.text == FERRY) for memory in memories)
