# compatctl with Chromium. See docs/ci.md.
ARG BASE=docker.io/library/debian:bookworm-slim
FROM ${BASE}

# Debian's Node and npm only have to start: compatctl builds with the Node in Playwright's wheel and its own npm.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      ca-certificates chromium-headless-shell fonts-dejavu-core git npm python3-venv tini \
 && rm -rf /var/lib/apt/lists/*

COPY . /usr/src/compatctl
RUN python3 -m venv /opt/compatctl \
 && /opt/compatctl/bin/pip install --no-cache-dir /usr/src/compatctl \
 && install -d -m 1777 /cache /project

# Any user id works, so that results can belong to the caller.
ENV PATH=/opt/compatctl/bin:$PATH HOME=/tmp COMPATCTL_CACHE=/cache
USER 1000:1000
WORKDIR /project
ENTRYPOINT ["tini", "--", "compatctl"]
CMD ["--help"]
