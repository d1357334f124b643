FROM python:3.11-bookworm AS build
ARG TARGETARCH
# "all" adds PyTorch.
ARG EXTRAS=""
WORKDIR /src
COPY . .
# hnswlib compiles for the building machine's processor unless it is given a baseline.
RUN if [ "$TARGETARCH" = amd64 ]; then export CFLAGS=-march=x86-64-v3 CXXFLAGS=-march=x86-64-v3; fi \
    && python -m venv /opt/vecbridge \
    && HNSWLIB_NO_NATIVE=1 /opt/vecbridge/bin/pip install --no-cache-dir -c constraints.txt \
        ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim-bookworm
RUN useradd --uid 1000 --create-home vecbridge && install -d -o vecbridge /data
COPY --from=build /opt/vecbridge /opt/vecbridge
ENV PATH=/opt/vecbridge/bin:$PATH VECBRIDGE_DATA_DIR=/data VECBRIDGE_KEYS_DIR=/data/keys
USER 1000
WORKDIR /home/vecbridge
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["vecbridge"]
CMD ["serve", "--host", "0.0.0.0"]
