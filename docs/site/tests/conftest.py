"""The site's tests use the same browser as the viewer's."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "common/viewer/tests"))
from chromium import browser, visit  # noqa: F401  # pytest finds fixtures here.
