import pytest

from tools.site.browser import chromium


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser
