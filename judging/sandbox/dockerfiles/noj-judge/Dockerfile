# The compilers and runtimes that submissions use. Build it with `noj images build`.
ARG BASE=debian:trixie-slim
FROM ${BASE}

ARG EXTRA_PACKAGES=""
# The JDK's installer needs the man directory that slim images omit.
RUN mkdir -p /usr/share/man/man1 \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        python3 pypy3 gcc g++ libc6-dev mold default-jdk-headless ${EXTRA_PACKAGES} \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/*

LABEL neuro_oj.extra_packages="${EXTRA_PACKAGES}"
USER 65534:65534
