"""Turning a newsletter into entries: a digest into its stories, and an essay into one."""
