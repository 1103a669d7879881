"""The sentences in which every security source tells a flaw's fix and whether it is exploited.

Each names the flaw, so that it can be quoted on its own.
"""

from collections.abc import Mapping, Sequence

_MOST_PACKAGES = 3
_MOST_VERSIONS = 6


def title(subject: str, summary: str, flaw: str) -> str:
    """Advisories often leave out what they are about, since their own page shows it."""
    named = subject.rpartition("/")[2].casefold() in summary.casefold()
    opening = "" if named else f"{subject}: "
    return opening + summary.rstrip(". ") + ("" if flaw in summary else f" ({flaw})")


def fix(flaw: str, fixed_versions: Mapping[str, Sequence[str]]) -> str:
    """From the versions that fix it, by package."""
    fixes = [
        f"{package} {_listed([*dict.fromkeys(versions)][-_MOST_VERSIONS:])}"
        for package, versions in fixed_versions.items()
        if versions
    ]
    if not fixes:
        return f"The advisory names no fixed version for {flaw}."
    return f"{flaw} is fixed in {', and in '.join(fixes[:_MOST_PACKAGES])}."


def exploited(cve: str, *, by_ransomware: bool = False) -> str:
    ransomware = ", including ransomware campaigns" if by_ransomware else ""
    return f"CISA lists {cve} as exploited in attacks{ransomware}."


def not_known_exploited(cve: str) -> str:
    return f"CISA does not list {cve} as exploited."


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
