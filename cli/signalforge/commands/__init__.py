"""The commands, one module each. A module offers `command`: a function, or a Typer of subcommands.

Only the module of the command that runs is imported, so `--help` stays quick. The summaries that
it lists are here for that reason.
"""

# These live in the lab. It stands on this package, which therefore knows them only by name.
_OF_THE_LAB = ("eval", "tune", "train")

SUMMARIES: dict[str, str] = {
    # Reading the news
    "up": "Start everything, serve the reader and keep the schedule.",
    "run": "Collect now, and print the brief.",
    "demo": "See it work on three days of invented news.",
    "brief": "Print a published brief, or catch up on several.",
    "why": "Follow one article from collection to the brief.",
    "export": "Write items, decisions, the ledger, briefs or labels as JSON Lines.",
    "mcp": "Serve the briefs to an assistant, read-only.",
    # Shaping it
    "sources": "Show and change the watchlist.",
    "story": "Merge, split, retype, mute or follow a story, or follow a topic.",
    "feedback": "Say that a story was useful, was not, or was missed.",
    "token": "Print the token that lets the reader's page change things.",
    # Looking after it
    "service": "Keep it running with no terminal open.",
    "status": "Show health and spend.",
    "doctor": "Check the set-up.",
    "notify": "Test the targets that briefs are sent to.",
    "backup": "Save everything to one file.",
    "restore": "Load a backup into an empty home.",
    "prune": "Apply the retention setting now.",
    "lineage": "List and remove lineages.",
    "parked": "Retry or drop parked events.",
    # Measuring
    "replay": "Send dated items through the services.",
    "eval": "Score the curator against a labelled file.",
    "tune": "Optimise files against a number, and leave the last word to you.",
    "train": "Train the local judge on labelled files.",
}


def module_of(name: str) -> str:
    return f"{'signalforge_lab' if name in _OF_THE_LAB else 'signalforge'}.commands.{name}"
