FROM docker.io/library/rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
# A static binary needs nothing else in the image. Naming the target, which is the builder's own,
# keeps that flag away from procedural macros.
RUN target="$(rustc --print host-tuple)" \
    && RUSTFLAGS="-C target-feature=+crt-static" \
        cargo build --release --locked --bin lifed --target "$target" \
    && cp "target/$target/release/lifed" /lifed

FROM scratch
COPY --from=build /lifed /lifed
USER 65532:65532
# Every address of IPv4, and of IPv6 if the kernel has it.
ENV LIFED_HOST=::
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s CMD ["/lifed", "healthcheck"]
ENTRYPOINT ["/lifed"]
