"""The speed-up over the fastest peer as bars on a logarithmic axis, in one SVG file."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from report.results import Results
from report.targets import lacks_fastest_peer
from report.workloads import CONTESTANTS, WORKLOADS, figure, matrix_title

COLUMN_WIDTH = 490
PLOT_LEFT = 150
PLOT_WIDTH = 160
LINE_HEIGHT = 17
MARGIN = 16
TOP = 76

# It paints its own background, since a page need not follow the reader's colour scheme.
STYLE = """
text { font: 11px system-ui, sans-serif; fill: #1f2328 }
.title { font-weight: 600; font-size: 12px } .heading { font-weight: 600; font-size: 15px }
.quiet { fill: #59636e } .ground { fill: #ffffff } .win { fill: #0969da } .loss { fill: #bc4c00 }
line { stroke: #d1d9e0 } line.level { stroke: #59636e }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .quiet { fill: #9198a1 } .ground { fill: #0d1117 }
  .win { fill: #4493f8 } .loss { fill: #f0883e }
  line { stroke: #3d444d } line.level { stroke: #9198a1 }
}
"""


@dataclass
class Bar:
    matrix: str
    peer: str
    speed_up: float


@dataclass
class Panel:
    title: str
    bars: list[Bar]

    @property
    def height(self) -> int:
        return LINE_HEIGHT * (len(self.bars) + 2)


class Axis:
    """From one power of two to another, with 1 between them."""

    def __init__(self, values: list[float]) -> None:
        self._low = min(-1, math.floor(math.log2(min(values, default=1))))
        self._high = max(1, math.ceil(math.log2(max(values, default=1))))

    def x(self, value: float) -> float:
        return PLOT_LEFT + PLOT_WIDTH * (math.log2(value) - self._low) / (self._high - self._low)

    def ticks(self) -> list[float]:
        step = math.ceil((self._high - self._low) / 5)
        return [2.0**power for power in range(self._low, self._high + 1) if power % step == 0]


def panels_of(results: Results) -> list[Panel]:
    panels = []
    for workload in WORKLOADS:
        bars = [
            Bar(matrix_title(row.matrix), CONTESTANTS[peer], speed_up)
            for row in results.rows(workload.table)
            if not row.is_file and not (results.on_gpu and lacks_fastest_peer(row))
            if (peer := row.fastest_peer()) and (speed_up := row.speed_up())
        ]
        if bars:
            panels.append(Panel(workload.title, bars))
    return panels


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    return (
        f'<text x="{x:.0f}" y="{y}" class="{style}" text-anchor="{anchor}">{escape(words)}</text>'
    )


def draw_panel(panel: Panel, axis: Axis, top: int) -> Iterable[str]:
    yield text(0, top + 12, panel.title, "title")
    y = top + LINE_HEIGHT
    for tick in axis.ticks():
        x, style = axis.x(tick), "level" if tick == 1 else ""
        bottom = y + LINE_HEIGHT * len(panel.bars)
        yield f'<line x1="{x:.1f}" x2="{x:.1f}" y1="{y}" y2="{bottom}" class="{style}"/>'
    for bar in panel.bars:
        left, right = sorted((axis.x(1), axis.x(bar.speed_up)))
        style = "win" if bar.speed_up >= 1 else "loss"
        width = max(right - left, 1)
        yield text(PLOT_LEFT - 8, y + 12, bar.matrix, anchor="end")
        yield f'<rect x="{left:.1f}" y="{y + 3}" width="{width:.1f}" height="11" class="{style}"/>'
        value = figure(bar.speed_up, suffix="×")
        yield text(PLOT_LEFT + PLOT_WIDTH + 44, y + 12, value, anchor="end")
        yield text(PLOT_LEFT + PLOT_WIDTH + 50, y + 12, bar.peer, "quiet")
        y += LINE_HEIGHT


def draw_column(panels: list[Panel], axis: Axis, left: int) -> Iterable[str]:
    yield f'<g transform="translate({left} 0)">'
    for tick in axis.ticks() if panels else []:
        label = f"{tick:g}×" if tick >= 1 else f"1/{1 / tick:g}"
        yield text(axis.x(tick), TOP - 6, label, "quiet", "middle")
    top = TOP
    for panel in panels:
        yield from draw_panel(panel, axis, top)
        top += panel.height
    yield "</g>"


def svg(results: Results) -> str:
    panels = panels_of(results)
    axis = Axis([bar.speed_up for panel in panels for bar in panel.bars])

    def height_with(split: int) -> int:
        return max(sum(panel.height for panel in part) for part in (panels[:split], panels[split:]))

    split = min(range(len(panels), -1, -1), key=height_with)
    width, height = 2 * COLUMN_WIDTH + MARGIN, TOP + height_with(split)
    heading = "Speed of lazysparse over the fastest peer"
    caption = f"{results.device}. To the right of 1× it is faster, and to the left slower."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img">',
        f"<title>{heading}</title><style>{STYLE}</style>",
        f'<rect width="{width}" height="{height}" rx="6" class="ground"/>',
        text(MARGIN, 26, heading, "heading"),
        text(MARGIN, 44, caption, "quiet"),
        *draw_column(panels[:split], axis, MARGIN),
        *draw_column(panels[split:], axis, MARGIN + COLUMN_WIDTH),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
