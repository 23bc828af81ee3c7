"""docs/figures refuses what would be illegible, and notices a stale SVG."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

REDRAW = Path(__file__).resolve().parents[3] / "docs/figures/redraw.py"


def redraw(folder, body, *flags, name="sample"):
    (folder / "draw.py").write_text(
        f"import drawing as d\ndef {name}():\n  f = d.Figure('A <title>')\n  {body}\n  return f\nFIGURES = [{name}]\n"
    )
    return subprocess.run(
        [sys.executable, REDRAW, folder, *flags], capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("f.text((200, 20), 'tiny', size=11)", "needs at least 12"),
        ("f.text((380, 20), 'over the edge')", "leaves the canvas"),
        ("f.text((200, 20), 'one'); f.text((210, 28), 'another')", "overlaps 'one'"),
        ("d.row(f, (20, 20), [1234])", "but its shape is"),
    ],
)
def test_illegible_text_is_refused(tmp_path, body, complaint):
    result = redraw(tmp_path, body)
    assert result.returncode == 1
    assert "draw.py:4: in sample.svg" in result.stderr
    assert complaint in result.stderr
    assert not (tmp_path / "sample.svg").exists()


def test_text_stays_text(tmp_path):
    assert redraw(tmp_path, "d.caption(f, 'if `a < b && c` **holds**')").returncode == 0
    text = ElementTree.parse(tmp_path / "sample.svg").find("{*}text")
    assert "".join(text.itertext()) == "if a < b && c holds"


def test_check_finds_a_stale_or_abandoned_figure(tmp_path):
    (tmp_path / "by_hand.svg").write_text("<svg/>")
    redraw(tmp_path, "d.caption(f, 'old')")
    assert redraw(tmp_path, "d.caption(f, 'old')", "--check").returncode == 0
    stale = redraw(tmp_path, "d.caption(f, 'new')", "--check")
    assert stale.returncode == 1
    assert "sample.svg is stale" in stale.stderr
    assert "sample.svg is no longer drawn" in redraw(tmp_path, "pass", "--check", name="renamed").stderr
    redraw(tmp_path, "pass", name="renamed")
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == ["by_hand.svg", "renamed.svg"]
