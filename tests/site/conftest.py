import pytest
from playwright.sync_api import expect

from tests.site.built import SITE
from tools.site.browser import served

# A chapter can take more than the usual five seconds to open on a busy machine.
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def address():
    with served(SITE) as address:
        yield address


@pytest.fixture
def visit(browser, address):
    """Open a page as a new visitor. Whatever the test then does there, it fails on a
    console error, a missing file or a request that leaves the site."""
    faults, pages = [], []

    def check_console(message):
        if message.type == "error":
            faults.append(f"{message.text} at {message.location['url']}")

    def keep_on_site(route):
        faults.append(f"request outside the site: {route.request.url}")
        route.abort()

    def visit(name, width=1440, **options):
        page = browser.new_page(viewport={"width": width, "height": 900}, **options)
        pages.append(page)
        page.responses = []
        page.route(lambda url: not url.startswith(address), keep_on_site)
        page.on("response", lambda response: page.responses.append(response))
        page.on("console", check_console)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(address + name)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults
