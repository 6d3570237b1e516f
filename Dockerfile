FROM python:3.12-slim

WORKDIR /source
COPY pyproject.toml README.md ./
COPY deepweb_spiders deepweb_spiders
COPY middlewares middlewares
COPY pipelines pipelines
RUN pip install --no-cache-dir '.[web]' && useradd --create-home --uid 1000 crawler

USER crawler
WORKDIR /home/crawler
ENV SCRAPY_SETTINGS_MODULE=deepweb_spiders.settings PYTHONUNBUFFERED=1
CMD ["deepweb", "--help"]
