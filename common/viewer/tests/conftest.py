"""Makes pages with the real `profile --html`. `.ci/run browser` builds the course first."""

import functools
import json
import os
import subprocess
from pathlib import Path

import pytest
from chromium import browser, visit  # noqa: F401  # pytest finds fixtures here.

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def picture(tmp_path_factory):
    """A function that returns the page for a lesson's reference, or for another answer. Each is made once."""

    @functools.cache
    def make(lesson, answer=None, *values, finding=None):
        folder = tmp_path_factory.mktemp("picture")
        choice = ["--file", ROOT / answer] if answer else ["--solution"]
        words = ["profile", lesson, *choice, "--html", "--json", "--output", folder / "page.html", *values]
        reply = subprocess.run(
            [ROOT / "build/bin/warpschool", *words],
            env=os.environ | {"WARPSCHOOL_WORKSPACE": str(folder)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert reply.returncode == (1 if finding else 0), reply.stdout + reply.stderr
        document = json.loads(reply.stdout)
        assert [one["kind"] for one in document["findings"]] == ([finding] if finding else [])
        return Path(document["page"])

    return make
