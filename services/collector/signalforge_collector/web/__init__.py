"""HTTP, with limits on what a server can make the collector do."""
