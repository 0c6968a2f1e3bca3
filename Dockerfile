# The image of the site and its workers, and two small ones for compose.yaml.
ARG BASE=debian:trixie-slim

FROM ${BASE} AS debian
ENV DEBIAN_FRONTEND=noninteractive LANG=C.UTF-8

FROM debian AS database
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-17 \
    && rm -rf /var/lib/apt/lists/* /var/lib/postgresql/17 \
    && install -d -m 700 -o postgres /database
ENV PATH=/usr/lib/postgresql/17/bin:$PATH PGDATA=/database
USER postgres
STOPSIGNAL SIGINT

FROM debian AS broker
RUN apt-get update \
    && apt-get install --yes --no-install-recommends valkey-server \
    && rm -rf /var/lib/apt/lists/*
USER valkey

FROM debian AS site
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates libseccomp2 python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 noj \
    && install -d -m 700 -o noj /data \
    && python3 -m venv /opt/noj
ENV PATH=/opt/noj/bin:$PATH NOJ_DATA_DIR=/data
COPY requirements-all.txt /source/
RUN pip install --no-cache-dir -r /source/requirements-all.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source && rm -rf /source
USER noj
EXPOSE 8000
ENTRYPOINT ["noj"]
CMD ["web", "--host", "0.0.0.0"]
