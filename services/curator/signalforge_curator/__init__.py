"""The curator: decides every item, keeps the ledger, and closes editions into materials."""
