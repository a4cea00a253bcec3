FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/niban \
    && /opt/niban/bin/pip install --no-cache-dir --constraint /source/requirements-dev.txt /source

FROM python:3.11-slim
COPY --from=build /opt/niban /opt/niban
RUN useradd --create-home --uid 1000 niban && install -d -o niban -g niban -m 700 /data
# The installation is read-only to this user, so Numba keeps its compiled kernels with the data.
ENV PATH=/opt/niban/bin:$PATH NIBAN_HOME=/data NUMBA_CACHE_DIR=/data/numba PYTHONUNBUFFERED=1
USER niban
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["niban"]
CMD ["serve", "--host", "0.0.0.0"]
