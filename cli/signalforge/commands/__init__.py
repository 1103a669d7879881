"""The commands, one module each. A module offers `command`: a function, or a Typer of subcommands.

Only the module of the command that runs is imported, so `--help` stays quick. The summaries that
it lists are here for that reason.
"""

SUMMARIES: dict[str, str] = {
    # Reading the news
    "export": "Write items, decisions, the ledger or briefs as JSON Lines.",
    # The watchlist
    # Looking after it
    # Measuring
}
