"""The Postgres and NATS servers that local mode installs and runs."""
