"""Who decides the waiting items: the configured models in turn, and then the local judge."""
