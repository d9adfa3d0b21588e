FROM python:3.12-slim

COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt /src \
    && rm -r /src \
    && useradd --create-home --uid 1000 gridmill \
    && install --directory --owner gridmill --group gridmill /home/gridmill/.cache

USER gridmill
WORKDIR /home/gridmill
CMD ["gridmill", "worker"]
