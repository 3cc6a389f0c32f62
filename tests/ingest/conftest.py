import pytest

from tinytalk.memory.opening import open_vault


@pytest.fixture
def vault(tmp_path):
    opened = open_vault(tmp_path / "vault", "sam")
    yield opened
    opened.close()
