"""Proves that the commands see the copy's artifacts, by damaging those and watching for a sign."""

import re
from pathlib import PurePosixPath

from signalforge_lab.tuner.bench import Bench
from signalforge_lab.tuner.measurement import BreachError, CrashError, Standing, same
from signalforge_lab.tuner.project import Files
from signalforge_shared.errors import BadInputError

# No programming language and no format of settings accepts this.
_NONSENSE = b")]}: damaged on purpose {[(\n"
_CODE = ".py .pyx .js .mjs .ts .tsx .rs .go .c .cc .cpp .h .java .kt .cs .rb .php .swift"
_PLAINLY_MOVED = 4  # times the usual difference between two runs
# A command may wait for ever on a damaged server, and that too is a way of noticing.
_TIMES_AS_LONG, _GRACE_SECONDS = 5, 20

_REMEDY = (
    "An installed copy of the project, or a path into your own folder, is probably read instead. "
    "Use relative paths, and install a Python project in editable mode (`pip install -e .`). "
    "If this is as it should be, set check_damage = false."
)


def check_damage(bench: Bench, baseline: Standing) -> list[str]:
    """Refuse a spec that is plainly blind, and return cautions on one that may be."""
    spec, artifacts = bench.spec, bench.workspace.snapshot.artifacts
    # A prompt can be nonsense and still score, but its absence is noticed. An absent module may
    # fall back on an installed one, but nonsense in it is noticed.
    damages: list[Files] = [{}, dict.fromkeys(artifacts, _NONSENSE)]
    timeout = min(spec.timeout, _TIMES_AS_LONG * bench.longest + _GRACE_SECONDS)
    measure_sees, blind = False, list(spec.guards)
    for damaged in damages:
        if blind or not measure_sees:
            # A guard may read what the measurement writes, so that always runs first.
            measure_sees |= _measure_notices(bench, damaged, baseline, timeout)
            blind = [guard for guard in blind if not _guard_notices(bench, guard, damaged, timeout)]

    unnoticed = "with the artifacts removed, and again with nonsense in their place"
    cautions = []
    if not measure_sees:
        problem = f"`{spec.measure}` gave its usual number {unnoticed}."
        if baseline.exact:
            raise BadInputError(f"{problem}\n{_REMEDY}")
        cautions.append(f"{problem} It may be measuring nothing but noise.")

    # A guard such as `! grep eval main.py` passes anyway, but plainly reads the copy.
    names = "|".join(re.escape(bench.workspace.project.name_of(path)) for path in artifacts)
    blind = [guard for guard in blind if not re.search(rf"(?<![\w/.-])(\./)?({names})", guard)]
    is_code = any(PurePosixPath(path).suffix in _CODE.split() for path in artifacts)
    if blind and blind == spec.guards and is_code:
        raise BadInputError(f"Every guard passed {unnoticed}, so broken code would too.\n{_REMEDY}")
    return cautions + [f"The guard `{guard}` passed {unnoticed}." for guard in blind]


def _measure_notices(bench: Bench, damaged: Files, baseline: Standing, timeout: float) -> bool:
    try:
        run = bench.measure(damaged, timeout=timeout)
    except (CrashError, BreachError):
        return True
    if baseline.exact:
        return not same(run.value, baseline.mean) or run.cases != baseline.cases
    return abs(run.value - baseline.values[-1]) > _PLAINLY_MOVED * baseline.pair_noise


def _guard_notices(bench: Bench, guard: str, damaged: Files, timeout: float) -> bool:
    bench.workspace.place(damaged)
    try:
        bench.run(guard, timeout=timeout)
    except CrashError:
        return True
    return False
