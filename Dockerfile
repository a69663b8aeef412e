FROM python:3.11-slim AS build
COPY . /src
RUN python -m venv /opt/ledger \
    && /opt/ledger/bin/pip install --no-cache-dir -c /src/constraints.txt "/src[notify,postgres]"

FROM python:3.11-slim
COPY --from=build /opt/ledger /opt/ledger
# Group 0 may write too, so that the image also runs as the user who owns an agent's files.
RUN useradd --uid 10001 --no-create-home --home-dir /data ledger \
    && install -d -o 10001 -g 0 -m 0770 /data
# A container's own name changes each time it is made, so the host label is fixed.
ENV PATH=/opt/ledger/bin:$PATH \
    HOME=/data \
    RTK_LEDGER_DB=/data/ledger.db \
    RTK_LEDGER_HOST=container \
    RTK_LEDGER_TZ=UTC
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8484
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-I", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8484); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["rtk-ledger"]
CMD ["serve", "--bind", "0.0.0.0", "--port", "8484", "--no-import"]
