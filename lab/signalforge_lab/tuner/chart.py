"""Draws a run as an SVG: each trial's number, the best so far, and the holdout beside them."""

import math
from dataclasses import dataclass
from html import escape

from signalforge_lab.tuner.holdout import Holdout
from signalforge_lab.tuner.measurement import figure
from signalforge_lab.tuner.record import Run, Trial
from signalforge_lab.tuner.shell import one_line
from signalforge_lab.tuner.summary import headline, trial_line

WIDTH, HEIGHT = 760, 400
LEFT, RIGHT = 76, 600
TOP, BOTTOM = 72, 330
STRIP = 28  # The height of the row for trials that have no valid number.
HOLDOUT_BEFORE, HOLDOUT_AFTER = 655, 720
GREEN, GREY, RED, BLUE, BAND = "#1a7f4b", "#6b7280", "#c2410c", "#2563eb", "#dbeafe"
_TITLE_CHARACTERS = 60


@dataclass(frozen=True)
class _Axes:
    trials: int
    low: float
    high: float
    top: float
    bottom: float
    strip: float
    """The middle of the strip, which lies beyond the worst number."""

    def x(self, trial: float) -> float:
        return round(LEFT + 12 + (RIGHT - LEFT - 24) * trial / max(self.trials, 1), 1)

    def y(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.bottom - (self.bottom - self.top) * share, 1)


def draw_chart(run: Run) -> str:
    spec, mean, noise = run.spec, run.baseline.mean, run.baseline.noise
    axes = _axes(run)
    top, bottom = axes.y(mean + noise), axes.y(mean - noise)
    steps = "".join(f"H{axes.x(t.number)}V{axes.y(t.value or 0)}" for t in run.kept)
    better = "higher" if spec.direction == "max" else "lower"
    subject = f"{spec.metric} from {spec.measure}" if spec.metric else spec.measure
    title = escape(f"{one_line(subject, _TITLE_CHARACTERS)} ({better} is better)")
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'font-family="sans-serif" font-size="12" fill="{GREY}">',
        f"<title>{title}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        f'<text x="16" y="26" font-size="15" font-weight="bold" fill="#111827">{title}</text>',
        f'<text x="16" y="46">{escape(headline(run))}</text>',
        f'<rect x="{LEFT}" y="{top}" width="{RIGHT - LEFT}" height="{max(bottom - top, 1):.1f}" '
        f'fill="{BAND}"/>',
        *_grid(axes),
        *(_strip(axes) if not all(trial.valid for trial in run.trials) else []),
        f'<path d="M{axes.x(0)} {axes.y(mean)}{steps}H{RIGHT}" fill="none" stroke="{GREEN}" '
        'stroke-width="2"/>',
        *(_mark(axes, trial) for trial in run.trials),
        *_holdout(run.holdout or run.leaders_holdout),
        f'<text x="{LEFT}" y="{HEIGHT - 12}"><tspan fill="{GREEN}">● kept</tspan>'
        f'<tspan dx="14" fill="{BLUE}">● pooled</tspan><tspan dx="14">○ discarded</tspan>'
        f'<tspan dx="14" fill="{RED}">× crashed or broke a rule</tspan>'
        '<tspan dx="14" fill="#6b9be0">■ baseline ± noise</tspan></text>',
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _axes(run: Run) -> _Axes:
    mean, noise = run.baseline.mean, run.baseline.noise
    values = [mean - noise, mean + noise]
    values += [trial.value for trial in run.trials if trial.valid and trial.value is not None]
    margin = max((max(values) - min(values)) * 0.08, abs(mean) * 1e-4) or 1
    span = len(run.trials), min(values) - margin, max(values) + margin
    if run.spec.direction == "max":
        return _Axes(*span, TOP, BOTTOM - STRIP, BOTTOM - STRIP / 2 + 2)
    return _Axes(*span, TOP + STRIP, BOTTOM, TOP + STRIP / 2 - 2)


def _grid(axes: _Axes) -> list[str]:
    parts = [_label((LEFT + RIGHT) / 2, BOTTOM + 36, "Trial")]
    step = _round_step(axes.high - axes.low, 6)
    for tick in range(math.ceil(axes.low / step), math.floor(axes.high / step) + 1):
        y = axes.y(tick * step)
        parts += [
            f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#e5e7eb"/>',
            f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{figure(tick * step)}</text>',
        ]
    for trial in range(0, axes.trials + 1, math.ceil(_round_step(max(axes.trials, 1), 15))):
        parts += [_label(axes.x(trial), BOTTOM + 18, str(trial))]
    return parts


def _round_step(span: float, most_ticks: int) -> float:
    power = 10.0 ** math.floor(math.log10(span / most_ticks))
    return next(power * size for size in (1, 2, 5, 10, 20) if power * size >= span / most_ticks)


def _strip(axes: _Axes) -> list[str]:
    return [
        f'<rect x="{LEFT}" y="{axes.strip - 10}" width="{RIGHT - LEFT}" height="20" fill="#fef2f2"/>',
        f'<text x="{LEFT - 8}" y="{axes.strip + 4}" text-anchor="end" fill="{RED}">failed</text>',
    ]


def _mark(axes: _Axes, trial: Trial) -> str:
    """Broken code is often the fastest, so a failed trial is never drawn at its number."""
    x, title = axes.x(trial.number), f"<title>{escape(trial_line(trial).strip())}</title>"
    if not trial.valid or trial.value is None:
        cross = f"M{x - 4} {axes.strip - 4}l8 8m0 -8l-8 8"
        return f'<path d="{cross}" stroke="{RED}" stroke-width="2">{title}</path>'
    paint = f'fill="{BLUE}"' if trial.pooled else f'fill="white" stroke="{GREY}"'
    if trial.status == "keep":
        paint = f'fill="{GREEN}"'
    return f'<circle cx="{x}" cy="{axes.y(trial.value)}" r="4.5" {paint}>{title}</circle>'


def _holdout(holdout: Holdout | None) -> list[str]:
    """Two bars from zero, on a scale of their own, since the holdout is other data."""
    middle = (HOLDOUT_BEFORE + HOLDOUT_AFTER) / 2
    verdict = holdout.verdict if holdout else "not checked"
    colour = {"confirmed": GREEN, "regressed": RED}.get(verdict, GREY)
    parts = [_label(middle, TOP + 4, f"Holdout: {verdict}", colour)]
    if holdout is None or holdout.baseline is None or holdout.best is None:
        return parts
    ends = (0, holdout.baseline, holdout.best)
    scale = _Axes(0, min(ends), max(ends) if any(ends) else 1, TOP + 36, BOTTOM, 0)
    for x, name, value, fill in (
        (HOLDOUT_BEFORE, "before", holdout.baseline, BAND),
        (HOLDOUT_AFTER, "after", holdout.best, colour),
    ):
        top, bottom = sorted([scale.y(value), scale.y(0)])
        parts += [
            f'<rect x="{x - 20}" y="{top}" width="40" height="{bottom - top:.1f}" fill="{fill}"/>',
            _label(x, top - 6, figure(value)),
            _label(x, BOTTOM + 18, name),
        ]
    return parts


def _label(x: float, y: float, text: str, colour: str = GREY) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="middle" fill="{colour}">{text}</text>'
