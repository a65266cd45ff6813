# Untested: this image has not been built. docs/schedules.md tells how it is meant to be used.
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# A mounted vault often belongs to another user, and git would refuse it.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 daybook \
    && install -d -o daybook /vault \
    && git config --system safe.directory /vault
COPY --from=build /src/target/release/daybook /usr/local/bin/daybook
USER 1000
ENV DAYBOOK_VAULT=/vault
VOLUME /vault
ENTRYPOINT ["daybook"]
CMD ["daemon"]
