"""Start a real JupyterLab on this machine, and work it as a reader would."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tools.notebooks import ROOT
from tools.notebooks.running import ONE_THREAD

PATIENCE = 180  # seconds, for a chapter to run on a busy machine
OFFLINE = [
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.news_url=",
    "--LabApp.extension_manager=readonly",
]
NO_NEWS = "@jupyterlab/apputils-extension/notification.jupyterlab-settings"
expect.set_options(timeout=30_000)


@contextmanager
def jupyterlab(command, folder, home):
    """Serve `folder` with none of this user's settings. Yield its address and token."""
    settings = home / "config/lab/user-settings" / NO_NEWS
    settings.parent.mkdir(parents=True)
    settings.write_text('{"fetchNews": "false"}')
    places = {
        "JUPYTER_CONFIG_DIR": home / "config",
        "JUPYTER_DATA_DIR": home / "data",
        "JUPYTER_RUNTIME_DIR": home / "runtime",
        "IPYTHONDIR": home / "ipython",
        "PYTHONPATH": ROOT,
    }
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", *OFFLINE]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", *command, *options, "--expose-app-in-browser"],
            cwd=folder,
            env=os.environ
            | ONE_THREAD
            | places
            | {"JUPYTER_TOKEN": secrets.token_hex()},
            stdout=log,
            stderr=log,
        )
    try:
        yield _announcement(server, home)
    finally:
        server.terminate()
        server.wait(PATIENCE)


def _announcement(server, home):
    file = home / f"runtime/jpserver-{server.pid}.json"
    deadline = time.monotonic() + PATIENCE
    while not (file.exists() and file.read_text().endswith("}")):
        alive = server.poll() is None and time.monotonic() < deadline
        assert alive, (home / "log").read_text()
        time.sleep(0.2)
    return json.loads(file.read_text())


class Lab:
    def __init__(self, page, server):
        self.page, self.server = page, server
        page.set_default_timeout(PATIENCE * 1000)
        self.document = page.locator(".jp-MainAreaWidget.jp-Document:visible")
        self.heading = self.document.get_by_role("heading", level=1)

    def visit(self, path=""):
        url, token = self.server["url"], self.server["token"]
        self.page.goto(f"{url}{path}?token={token}&reset")

    def open(self, name):
        self.visit(f"lab/tree/{name}")
        self.wait_until_idle()

    def wait_until_idle(self):
        self.page.wait_for_function(
            """() => {
              const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
              return context?.isReady && context.session?.kernel?.status == "idle";
            }"""
        )

    def cell(self, text):
        cell = self.document.locator(".jp-Cell", has_text=text).first
        cell.scroll_into_view_if_needed()
        return cell

    def run_all(self):
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

    def retype(self, text, source):
        """Replace the code of the cell that holds `text`, and return the cell."""
        place = self.cell(text).get_attribute("data-windowed-list-index")
        cell = self.document.locator(f".jp-Cell[data-windowed-list-index='{place}']")
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        return cell

    def run_cell(self):
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")

    def save(self):
        self.page.evaluate("jupyterapp.commands.execute('docmanager:save')")
