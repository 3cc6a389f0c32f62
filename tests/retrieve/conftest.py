import pytest

from tests.retrieve.vaults import Desk


@pytest.fixture
def open_desk(tmp_path):
    desks = []

    def open_one(**options):
        desks.append(Desk(tmp_path / "vault", **options))
        return desks[-1]

    yield open_one
    for desk in desks:
        desk.vault.close()


@pytest.fixture
def desk(open_desk):
    return open_desk()
