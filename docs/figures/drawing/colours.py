"""The viewer's colours, read from its style sheet, and the ways in which a figure paints with them."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

STYLE_SHEET = Path(__file__).resolve().parents[3] / "common/viewer/page/styles/colours.css"

# The viewer's hues, in the order in which it gives them to warps.
BLUE, ORANGE, TEAL, PURPLE, YELLOW, CYAN, PINK, GREEN = range(8)


@dataclass(frozen=True)
class Paint:
    """How something is coloured. Each field names a colour of the palette."""

    fill: str = "none"  # A shape's inside.
    edge: str = "none"  # A shape's border.
    label: str = "ink"  # Text on the shape.
    line: str = "soft"  # Arrows, braces, frames and text that stands by itself.
    dashed: bool = False


INK = Paint(fill="ink", label="card", line="ink")
SOFT = Paint(fill="quieter")
QUIET = Paint(fill="quiet", label="soft")  # Memory that nothing touches.
EMPTY = Paint(fill="card", edge="rule", label="soft", line="rule")  # An idle thread.
GHOST = Paint(edge="soft", label="soft", dashed=True)  # Padding, or what is not there.
PANEL = Paint(fill="page", edge="rule")  # Something that holds other things: an SM, a block.
FAULT = Paint(fill="fault-tint", edge="fault", label="fault", line="fault")  # Waste, or a mistake.


def solid(hue: int) -> Paint:
    """An active thread, or memory that is being touched."""
    return Paint(fill=f"solid{hue % 8}", label="on-solid", line=f"line{hue % 8}")


def tint(hue: int) -> Paint:
    """Memory that belongs to a warp or a block."""
    return Paint(fill=f"tint{hue % 8}", line=f"line{hue % 8}")


def outline(hue: int) -> Paint:
    """What is still to come, or waits."""
    return Paint(fill="card", edge=f"line{hue % 8}", line=f"line{hue % 8}")


def _oklch_to_hex(lightness: float, chroma: float, hue: float) -> str:
    """Converts a colour to sRGB, since many programs that show SVG do not know oklch()."""
    a, b = chroma * math.cos(math.radians(hue)), chroma * math.sin(math.radians(hue))
    long = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3
    medium = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3
    short = (lightness - 0.0894841775 * a - 1.2914855480 * b) ** 3
    linear = (
        4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short,
        -1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short,
        -0.0041960863 * long - 0.7034186147 * medium + 1.7076147010 * short,
    )
    encoded = (
        12.92 * value if value <= 0.0031308 else 1.055 * value ** (1 / 2.4) - 0.055 for value in linear
    )
    return "#" + "".join(f"{round(255 * min(max(value, 0), 1)):02x}" for value in encoded)


def _read_palette() -> dict[str, tuple[str, str]]:
    css = STYLE_SHEET.read_text()
    hues = [float(hue) for hue in re.findall(r"--hue: (\d+)", css)]
    palette = {"none": ("none", "none")}
    for name, value in re.findall(r"--([\w-]+): (.+);", css):
        if plain := re.findall(r"#\w+", value):
            palette[name] = plain[0], plain[-1]
        elif shades := re.findall(r"oklch\(([\d.]+) ([\d.]+)", value):
            for index, hue in enumerate(hues):
                colours = [
                    _oklch_to_hex(float(lightness), float(chroma), hue) for lightness, chroma in shades
                ]
                palette[f"{name}{index}"] = colours[0], colours[-1]
    return palette


PALETTE = _read_palette()  # Each colour's value in the light theme and in the dark one.
