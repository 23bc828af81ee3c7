"""What the instructor's tests share. They need the course to have been built, and bubblewrap."""

import subprocess

import pytest


@pytest.fixture(scope="session")
def run():
    """Runs a command that must succeed, and returns its standard output."""

    def run(*words, **options):
        done = subprocess.run(
            words, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False, **options
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
