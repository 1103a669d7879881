# One image for each service: --build-arg SERVICE=curator. "cli" is the whole command.
FROM python:3.12.11-slim-bookworm AS base

FROM base AS build
ARG SERVICE
WORKDIR /source
COPY . .
# A checkout made under a strict umask would be unreadable to the services' user.
RUN chmod -R a+rX . && pip install --no-cache-dir uv==0.13.15 && sh deploy/install.sh "$SERVICE" /opt/signalforge

FROM base
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --no-create-home signalforge \
    && for folder in state config cache nats secrets/postgres secrets/nats secrets/collector \
        secrets/curator secrets/editor secrets/validator secrets/reader secrets/notifier \
        secrets/owner; do \
        install --directory --owner 10001 "/srv/$folder"; \
    done
COPY --from=build /opt/signalforge /opt/signalforge
ENV PATH=/opt/signalforge/bin:$PATH HOME=/tmp PYTHONUNBUFFERED=1
USER 10001
