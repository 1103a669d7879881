"""What the services share: domain models, events, the bus, the database and the brief rules."""
