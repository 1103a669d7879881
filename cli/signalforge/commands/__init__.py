"""The commands, one module each. A module offers `command`: a function, or a Typer of subcommands.

Only the module of the command that runs is imported, so `--help` stays quick. The summaries that
it lists are here for that reason.
"""

SUMMARIES: dict[str, str] = {
    # Reading the news
    "up": "Start everything, serve the reader and keep the schedule.",
    "run": "Collect now, and print the brief.",
    "demo": "See it work on three days of invented news.",
    "brief": "Print a published brief.",
    "why": "Follow one article from collection to the brief.",
    "export": "Write items, decisions, the ledger or briefs as JSON Lines.",
    # Shaping it
    "sources": "Show and change the watchlist.",
    # Looking after it
    "status": "Show health and spend.",
    # Measuring
    "replay": "Send dated items through the services.",
    "eval": "Score the curator against a labelled file.",
    "train": "Train the local judge on labelled files.",
}
