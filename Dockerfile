# Debian rather than Alpine: the deno package has no wheel for musl.
FROM python:3.13-slim

ENV ACADEMY_DATA_DIR=/data ACADEMY_CACHE_DIR=/cache ACADEMY_LESSONS_DIR=/lessons PYTHONUNBUFFERED=1

WORKDIR /src
COPY requirements/base.txt requirements/
RUN pip install --no-cache-dir --no-deps --require-hashes -r requirements/base.txt
COPY . .
RUN pip install --no-cache-dir --no-deps --no-build-isolation . \
    && useradd --create-home academy \
    && install -d -o academy /data /cache /lessons

USER academy
WORKDIR /data
# The runtime is built into the image, so that a container starts with no network.
RUN academy prepare

VOLUME ["/data", "/lessons"]
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
# The lessons are on a volume, so that what authors publish outlives the container. It follows each new image.
CMD ["sh", "-c", "academy update_lessons && exec academy serve --host 0.0.0.0"]
