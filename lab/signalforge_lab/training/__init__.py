"""Training the local judge."""
