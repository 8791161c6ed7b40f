import ssl
from types import SimpleNamespace

import pytest
import trustme

pytest.register_assert_rewrite("tests.support")

from tests.support.archive import Archive  # noqa: E402
from tests.support.programs import chromium  # noqa: E402
from tests.support.smtp import MailServer  # noqa: E402
from tests.support.web import Web  # noqa: E402


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")


@pytest.fixture
def make_web(request):
    def make(*arguments, **options):
        server = Web(*arguments, **options)
        request.addfinalizer(server.close)
        return server

    return make


@pytest.fixture
def web(make_web):
    return make_web()


@pytest.fixture
def make_smtp(request):
    def make(**options):
        server = MailServer(**options)
        request.addfinalizer(server.stop)
        return server

    return make


@pytest.fixture
def smtp(make_smtp, archive):
    """A mail server that `archive` sends through."""
    server = make_smtp()
    archive.env["WATCHER_SMTP_URL"] = server.url
    return server


@pytest.fixture
def tls(tmp_path):
    """A server context for loopback, and the environment that makes watcher trust it."""
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1", "localhost")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    return SimpleNamespace(context=context, certificate=certificate, env={"SSL_CERT_FILE": tmp_path / "authority.pem"})


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium, through Playwright."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium())
