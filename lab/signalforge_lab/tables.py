"""Results as Markdown tables, which also read well in a terminal."""

from collections.abc import Iterable, Mapping, Sequence

from signalforge_shared.domain.ledger import ChangeType


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [
        list(headings),
        *([f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def confusion(counts: Mapping[str, Mapping[str, int]]) -> str:
    """A row for each label, and a column for each type that could be found."""
    order: list[str] = [*ChangeType, *["NOISE"] * any("NOISE" in row for row in counts.values())]
    labels = sorted(counts, key=lambda label: order.index(label) if label in order else len(order))
    headings = ["NONE" if name == ChangeType.NO_MATERIAL_CHANGE else name[:7] for name in order]
    rows = ([label, *(counts[label].get(name, 0) for name in order)] for label in labels)
    return table(["Label \\ found", *headings], rows)
