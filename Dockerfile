FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/niban \
    && /opt/niban/bin/pip install --no-cache-dir --constraint /source/requirements-dev.txt /source

FROM python:3.11-slim
COPY --from=build /opt/niban /opt/niban
RUN useradd --create-home --uid 1000 niban && install -d -o niban -g niban -m 700 /data /opt/kernels
# The installation is read-only to this user, and Numba reads only a folder that it may write to.
ENV PATH=/opt/niban/bin:$PATH NIBAN_HOME=/data NUMBA_CACHE_DIR=/opt/kernels PYTHONUNBUFFERED=1
USER niban
# Compile now, for this machine's kind of processor, by using a throwaway site.
RUN export NIBAN_HOME=/tmp/site \
    && niban import /opt/niban/lib/*/site-packages/recipes_site/demo/*.jsonl && niban recluster \
    && python -c 'import recipes_site.wsgi' && rm -r /tmp/site
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["niban"]
CMD ["serve", "--host", "0.0.0.0"]
