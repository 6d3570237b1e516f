import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture
def start_console():
    """Runs `deepweb serve` in the test's folder, and gives the address that it prints."""
    with ExitStack() as stack:

        def start(*options):
            command = [sys.executable, "-m", "deepweb_spiders", "serve", "--port", "0", *options]
            server = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            )
            stack.callback(server.send_signal, signal.SIGINT)
            return server.stdout.readline().split()[-1]

        yield start


@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)


@pytest.fixture
def tab(browser):
    """A tab that fails its test on a script error or a dialog."""
    trouble = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        yield page
    assert not trouble
