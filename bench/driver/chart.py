"""Draws a suite's ratios as an SVG bar chart, on a logarithmic scale."""

from html import escape
from math import ceil, floor, log2

from driver.ratios import MEAN, Ratios

_COLOURS = ("#1f6fb2", "#e08a1e")
_WIDTH, _LEFT, _RIGHT, _TOP = 760, 170, 710, 76
_BAR, _GAP = 11, 7


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def _rectangle(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw(ratios: Ratios, machine: str) -> str:
    rows = ratios.rows()
    powers = [log2(ratio) for row in rows.values() for ratio in row]
    lowest, highest = floor(min(-1, *powers)), ceil(max(1, *powers))
    pitch = _BAR * len(ratios.by_peer) + _GAP
    bottom = _TOP + pitch * len(rows)

    def position(power: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (power - lowest) / (highest - lowest)

    parts = [
        _rectangle(0, 0, _WIDTH, bottom + 28, "white"),
        _text(12, 22, "libcpudev's speed over each peer's", 'font-size="15" font-weight="bold"'),
        _text(12, 40, machine, 'fill="#555"'),
    ]
    for index, (peer, colour) in enumerate(zip(ratios.by_peer, _COLOURS)):
        parts.append(_rectangle(_LEFT + 100 * index, 52, _BAR, _BAR, colour))
        parts.append(_text(_LEFT + 100 * index + 16, 62, f"over {peer}"))
    for tick in range(lowest, highest + 1):
        colour = "#ddd" if tick else "#333"
        parts.append(_rectangle(position(tick) - 0.5, _TOP - 4, 1, bottom - _TOP + 4, colour))
        parts.append(_text(position(tick), bottom + 16, f"{2**tick:g}x", 'text-anchor="middle"'))
    for index, (name, row) in enumerate(rows.items()):
        y = _TOP + pitch * index
        weight = 'font-weight="bold"' if name == MEAN else ""
        parts.append(_text(_LEFT - 40, y + pitch / 2, name, f'text-anchor="end" {weight}'))
        for ratio, colour in zip(row, _COLOURS):
            left, right = sorted((position(0), position(log2(ratio))))
            x, anchor = (right + 4, "start") if ratio >= 1 else (left - 4, "end")
            style = f'font-size="10" text-anchor="{anchor}" {weight}'
            parts.append(_rectangle(left, y, right - left, _BAR - 1, colour))
            parts.append(_text(x, y + _BAR - 2, f"{ratio:.2f}", style))
            y += _BAR

    size = f'width="{_WIDTH}" height="{bottom + 28}" viewBox="0 0 {_WIDTH} {bottom + 28}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([svg, *parts, "</svg>\n"])
