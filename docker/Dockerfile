# The system layer under every environment: a base image, Debian packages and the sandbox's folders.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}

ARG SCOPE
LABEL featcarve.scope=${SCOPE}
USER 0:0

# FALLBACKS holds words of the form program=package,package: what to add where the image lacks a program.
ARG PACKAGES
ARG FALLBACKS
RUN set -ef; \
    for fallback in $FALLBACKS; do \
      command -v "${fallback%%=*}" >/dev/null || PACKAGES="$PACKAGES $(echo "${fallback#*=}" | tr , ' ')"; \
    done; \
    if [ -n "$PACKAGES" ]; then \
      apt-get update -qq; \
      DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends -- $PACKAGES; \
      apt-get clean; \
      rm -rf /var/lib/apt/lists; \
    fi; \
    rm -rf /tmp; \
    mkdir -m 1777 /tmp; \
    mkdir -p /featcarve/home /featcarve/cache /featcarve-env; \
    chown -R 65534:65534 /featcarve /featcarve-env

# The official Python images ship no bytecode for the standard library, and a sandbox cannot write any, so every
# run would compile it anew. A file that does not compile only stays slow.
RUN if command -v python3 >/dev/null; then \
      python3 -I -m compileall -qq -x '/(site-packages|dist-packages|test|tests|idlelib)/' \
        "$(python3 -I -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')" || true; \
    fi
