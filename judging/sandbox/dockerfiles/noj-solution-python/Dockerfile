# Runs a student's solution of a bundle, on the standard library.
# The judge mounts the SDKs, so they always match its own version.
ARG BASE=debian:trixie-slim
FROM ${BASE}

RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        python3 ca-certificates \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/*

USER 65534:65534
