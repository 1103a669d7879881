"""How a service runs on NATS: its subscriptions, its outbox relay and its upkeep."""
