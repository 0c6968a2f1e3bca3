# Runs solutions that need machine-learning libraries. Build it with `noj images build --ai`.
# The judge mounts the SDKs, so they always match its own version.
ARG BASE=debian:trixie-slim
FROM ${BASE}

RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        python3 python3-torch python3-torchvision python3-numpy python3-scipy python3-pandas \
        python3-sklearn python3-opencv python3-pil python3-matplotlib python3-safetensors \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/*

ENV OMP_NUM_THREADS=1 MPLBACKEND=Agg
USER 65534:65534
