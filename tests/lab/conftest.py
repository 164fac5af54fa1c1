import pytest

from tests.lab.driving import Lab


@pytest.fixture
def lab(browser, server):
    """A new window on the module's `server`, which may ask nothing of another host."""
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.route(lambda url: not url.startswith(server["url"]), lambda r: r.abort())
        yield Lab(page, server)
