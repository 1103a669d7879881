"""Draws a run as an SVG: each trial's number, the best so far, and the baseline's noise."""

import math
from dataclasses import dataclass
from html import escape

from signalforge_lab.tuner.measurement import figure
from signalforge_lab.tuner.record import Run, Trial
from signalforge_lab.tuner.summary import trial_line

WIDTH, HEIGHT = 720, 340
LEFT, RIGHT, TOP, BOTTOM = 76, 700, 44, 280
GREEN, GREY, RED, BAND = "#1a7f4b", "#6b7280", "#c2410c", "#dbeafe"


@dataclass(frozen=True)
class _Axes:
    trials: int
    low: float
    high: float

    def x(self, trial: float) -> float:
        return round(LEFT + 12 + (RIGHT - LEFT - 24) * trial / max(self.trials, 1), 1)

    def y(self, value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - self.low) / (self.high - self.low), 1)


def draw_chart(run: Run) -> str:
    mean, noise = run.baseline.mean, run.baseline.noise
    values = [mean - noise, mean + noise, *(t.value for t in run.trials if t.value is not None)]
    margin = max((max(values) - min(values)) * 0.08, abs(mean) * 1e-4) or 1
    axes = _Axes(len(run.trials), min(values) - margin, max(values) + margin)
    top, bottom = axes.y(mean + noise), axes.y(mean - noise)
    steps = "".join(f"H{axes.x(t.number)}V{axes.y(t.value or 0)}" for t in run.kept)
    better = "Higher" if run.spec.direction == "max" else "Lower"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'font-family="sans-serif" font-size="12" fill="{GREY}">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        f'<rect x="{LEFT}" y="{top}" width="{RIGHT - LEFT}" height="{max(bottom - top, 1):.1f}" '
        f'fill="{BAND}"/>',
        *_grid(axes),
        f'<text x="{LEFT}" y="22">{better} is better</text>',
        f'<text x="{RIGHT}" y="22" text-anchor="end"><tspan fill="{GREEN}">● kept</tspan>'
        f'<tspan dx="14">○ discarded</tspan><tspan dx="14" fill="{RED}">× crashed or broke a rule'
        f'</tspan><tspan dx="14" fill="#6b9be0">■ baseline ± noise</tspan></text>',
        f'<path d="M{axes.x(0)} {axes.y(mean)}{steps}H{RIGHT}" fill="none" stroke="{GREEN}" '
        'stroke-width="2"/>',
        *(_mark(axes, trial) for trial in run.trials),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _grid(axes: _Axes) -> list[str]:
    parts = [f'<text x="{(LEFT + RIGHT) / 2}" y="{HEIGHT - 8}" text-anchor="middle">Trial</text>']
    step = _round_step(axes.high - axes.low, 6)
    for tick in range(math.ceil(axes.low / step), math.floor(axes.high / step) + 1):
        y = axes.y(tick * step)
        parts += [
            f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#e5e7eb"/>',
            f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{figure(tick * step)}</text>',
        ]
    for trial in range(0, axes.trials + 1, math.ceil(_round_step(max(axes.trials, 1), 15))):
        parts += [
            f'<text x="{axes.x(trial)}" y="{BOTTOM + 32}" text-anchor="middle">{trial}</text>'
        ]
    return parts


def _round_step(span: float, most_ticks: int) -> float:
    power = 10.0 ** math.floor(math.log10(span / most_ticks))
    return next(power * size for size in (1, 2, 5, 10, 20) if power * size >= span / most_ticks)


def _mark(axes: _Axes, trial: Trial) -> str:
    """A trial with no number sits below the plot."""
    x, y = axes.x(trial.number), BOTTOM + 10 if trial.value is None else axes.y(trial.value)
    title = f"<title>{escape(trial_line(trial).strip())}</title>"
    if not trial.valid:
        cross = f"M{x - 4} {y - 4}l8 8m0 -8l-8 8"
        return f'<path d="{cross}" stroke="{RED}" stroke-width="2">{title}</path>'
    paint = f'fill="{GREEN}"' if trial.status == "keep" else f'fill="white" stroke="{GREY}"'
    return f'<circle cx="{x}" cy="{y}" r="4.5" {paint}>{title}</circle>'
