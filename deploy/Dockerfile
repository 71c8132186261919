# From the repository's root: docker build -f deploy/Dockerfile -t frostline .
FROM python:3.13-slim AS build
WORKDIR /src
COPY pyproject.toml README.md LICENSE config.yaml deploy/constraints.txt ./
COPY bot bot
COPY engine engine
RUN python -m venv /opt/frostline \
    && /opt/frostline/bin/pip install --no-cache-dir -c constraints.txt ".[broker]"

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home frostline \
    && install -d -o frostline -g frostline -m 700 /data /cache
COPY --from=build /opt/frostline /opt/frostline
ENV PATH=/opt/frostline/bin:$PATH \
    FROSTLINE_DATA_DIR=/data \
    FROSTLINE_CACHE_DIR=/cache \
    FROSTLINE_SERVER__HOST=0.0.0.0 \
    FROSTLINE_SERVER__PORT=8080 \
    MPLCONFIGDIR=/cache/matplotlib \
    XDG_CACHE_HOME=/cache
USER 10001
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"FROSTLINE_SERVER__PORT\"]}/healthz', timeout=4)"]
ENTRYPOINT ["frostline"]
CMD ["serve"]
