# docker build -t puffwatch .
# docker run -v puffwatch:/var/lib/puffwatch puffwatch run --contact you@example.org
#
# To reach /healthz and /metrics from outside the container, mount a config that
# sets listen = ":8080", and name it with --config.

FROM golang:1.26-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-pip && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN make install PREFIX=/opt/puffwatch VERSION="$VERSION"

FROM debian:bookworm-slim AS cpu
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libstdc++6 && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/puffwatch puffwatch
COPY --from=build /opt/puffwatch /opt/puffwatch
ENV PATH=/opt/puffwatch/bin:$PATH
USER 10001
WORKDIR /var/lib/puffwatch
VOLUME /var/lib/puffwatch
ENTRYPOINT ["puffwatch"]
CMD ["run"]
