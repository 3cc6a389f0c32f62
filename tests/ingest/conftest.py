import pytest

from tinytalk.vault.vault import Vault


@pytest.fixture
def vault(tmp_path):
    opened = Vault.open(tmp_path / "vault", "sam")
    yield opened
    opened.close()
