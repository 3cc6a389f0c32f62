import pytest

from tinytalk.vault.vault import VaultFolder


@pytest.fixture
def vault(tmp_path):
    opened = VaultFolder.open(tmp_path / "vault", "sam")
    yield opened
    opened.close()
