"""The notifier: sends published briefs by email, webhook and chat."""
