"""What the tests that need a browser share: a headless Chromium, and tabs that must stay quiet and offline.

`.ci/run browser` installs what they need and runs them. They are no part of `./warpschool test`.
"""

import shutil

import pytest
from playwright.sync_api import sync_playwright

LOCAL_SCHEMES = ("file:", "data:", "blob:", "about:")


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium. Playwright allows one at a time, and each folder of tests has this fixture."""
    program = shutil.which("chromium")
    if program is None:
        pytest.fail("These tests need `chromium` on PATH. `.ci/run browser` installs it.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """A function that opens a file in a fresh tab and returns Playwright's page.

    `suffix` is a query or a fragment. Further options, such as `color_scheme`, are those of
    `Browser.new_context`. The test fails if a page logs an error, throws, opens a dialog, or asks for
    something that is missing or is not on this machine. A request to the outside is never sent.
    """
    contexts = []
    complaints = []

    def refuse(route):
        complaints.append(f"outside request: {route.request.url}")
        route.abort()

    def note_message(message):
        if message.type == "error":
            complaints.append(f"console: {message.text} ({message.location['url']})")

    def note_dialog(dialog):
        complaints.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    def open_page(file, suffix="", width=1280, height=900, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        context.route(lambda url: not url.startswith(LOCAL_SCHEMES), refuse)
        page = context.new_page()
        page.on("console", note_message)
        page.on("pageerror", lambda error: complaints.append(f"exception: {error.stack or error}"))
        page.on("dialog", note_dialog)
        page.goto(file.resolve().as_uri() + suffix)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []
