"""The SQL that more than one package runs. The rest lives with its service."""
