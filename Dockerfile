# Any Debian-like image with Python 3.11 or newer, venv and CA certificates will do.
ARG BASE=python:3.13-slim-bookworm

FROM ${BASE} AS build
RUN python3 -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir uv==0.13.15
# Compiled now, since a read-only root could never keep the bytecode.
ENV UV_PROJECT_ENVIRONMENT=/opt/driftwatch \
    UV_COMPILE_BYTECODE=1 \
    UV_NO_CACHE=1 \
    UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN /opt/uv/bin/uv sync --frozen --no-dev --extra postgres --no-install-project
COPY README.md LICENSE ./
COPY src src
RUN /opt/uv/bin/uv sync --locked --no-dev --extra postgres --no-editable

FROM ${BASE}
LABEL org.opencontainers.image.title="driftwatch" \
      org.opencontainers.image.licenses="Apache-2.0"
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/*
RUN groupadd --gid 10001 driftwatch \
    && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /tmp driftwatch \
    && mkdir /etc/driftwatch \
    && install --directory --owner 10001 --group 10001 /var/lib/driftwatch
COPY --from=build /opt/driftwatch /opt/driftwatch
ENV PATH=/opt/driftwatch/bin:$PATH \
    LANG=C.UTF-8 \
    DRIFTWATCH_CONFIG=/etc/driftwatch/driftwatch.yaml \
    DRIFTWATCH_STORE=sqlite:////var/lib/driftwatch/driftwatch.db \
    DRIFTWATCH_LISTEN=0.0.0.0:9464
WORKDIR /etc/driftwatch
USER 10001:10001
VOLUME /var/lib/driftwatch
EXPOSE 9464
# http.client, since urllib would send the check through HTTP_PROXY.
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "-c", "\
import http.client, os, sys; \
daemon = http.client.HTTPConnection('127.0.0.1', int(os.environ['DRIFTWATCH_LISTEN'].split(':')[-1])); \
daemon.request('GET', '/healthz'); \
sys.exit(daemon.getresponse().status != 200)"]
# tini reaps the processes that your own Python functions leave behind.
ENTRYPOINT ["tini", "-s", "--", "driftwatch"]
CMD ["serve"]
