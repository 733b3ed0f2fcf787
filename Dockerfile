# Any image with Rust 1.95 or later and a C linker will do.
ARG BUILDER=docker.io/library/rust:1.95-slim

FROM ${BUILDER} AS build
WORKDIR /src
COPY . .
# Naming the target keeps crt-static away from procedural macros, which cannot be static.
RUN target="$(rustc --print host-tuple)" \
    && RUSTFLAGS="-C target-feature=+crt-static -C force-unwind-tables=no" \
        cargo build --release --locked --target "$target" \
    && install -D "target/$target/release/krm-workload" /image/krm-workload
# kpt and kustomize ask for the user `nobody` by name.
RUN mkdir /image/etc && echo 'nobody:x:65534:65534::/:' > /image/etc/passwd

FROM scratch
LABEL org.opencontainers.image.title="krm-workload" \
      org.opencontainers.image.description="A KRM function that expands Workloads and checks FunctionConfig tag constraints" \
      org.opencontainers.image.version="0.4.0" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /image/ /
# `nobody` as a number, since Kubernetes cannot check a name for runAsNonRoot.
USER 65534:65534
ENTRYPOINT ["/krm-workload"]
