import pytest

from tests.mail.office import Office
from tests.support import daemons


@pytest.fixture(scope="session")
def dovecot():
    with daemons.dovecot() as server:
        yield server


@pytest.fixture
def office(archive, web, smtp, dovecot):
    return Office(archive, web, smtp, dovecot)
