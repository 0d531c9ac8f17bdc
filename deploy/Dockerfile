# From the repository's root: docker build -f deploy/Dockerfile -t copom .
FROM python:3.11-slim-bookworm AS base
ENV PATH=/opt/copom/bin:$PATH \
    COPOM_DATA_DIR=/var/lib/copom \
    COPOM_CACHE_DIR=/var/cache/copom

FROM base AS build
COPY --from=ghcr.io/astral-sh/uv:0.14.0 /uv /usr/local/bin/uv
ENV UV_PROJECT_ENVIRONMENT=/opt/copom UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --no-install-project
COPY . .
RUN uv sync --locked --no-dev --no-editable
# The publishers' weights stay in this stage; only the converted models go on.
RUN python -c "from bot.settings import Settings; from knowledge.index.encoders import Encoders; \
s = Settings(); Encoders(s.embedding_model, s.rerank_model, s.cache_dir).warm()"

FROM base
RUN useradd --create-home --uid 10001 copom \
    && install -d -o copom -g copom -m 700 /var/lib/copom /var/cache/copom /var/cache/copom/vectors
COPY --from=build /opt/copom /opt/copom
COPY --from=build --chown=copom:copom /var/cache/copom/models /var/cache/copom/models
USER 10001
WORKDIR /var/lib/copom
VOLUME ["/var/lib/copom", "/var/cache/copom/vectors"]
EXPOSE 8000
# The start period covers the first download from the Banco Central and the first index.
HEALTHCHECK --interval=30s --timeout=10s --start-period=30m \
    CMD ["python", "-c", "import os, urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:%s/health' % (os.getenv('COPOM_PORT') or 8000), timeout=5)"]
ENTRYPOINT ["copom"]
CMD ["serve"]
