# One task's image: its dependencies, the workspace and a grader. It holds no solution and no hidden test.
ARG BASE_IMAGE={{base image}}
FROM ${BASE_IMAGE} AS system
USER 0:0
COPY packages.txt /tmp/packages.txt
RUN set -e; \
    command -v git >/dev/null || printf '%s\n' git ca-certificates >>/tmp/packages.txt; \
    command -v python3 >/dev/null || printf '%s\n' python3 python3-venv >>/tmp/packages.txt; \
    if [ -s /tmp/packages.txt ]; then \
      apt-get update -qq; \
      DEBIAN_FRONTEND=noninteractive xargs -a /tmp/packages.txt -d '\n' \
        apt-get install -qq -y --no-install-recommends --; \
      apt-get clean; \
      rm -rf /var/lib/apt/lists; \
    fi; \
    rm -rf /tmp; \
    mkdir -m 1777 /tmp

# Only the environment leaves this stage, so the image keeps no compiler, index setting or certificate.
FROM system AS install
COPY tools.txt /tmp/tools.txt
RUN set -e; \
    if [ -s /tmp/tools.txt ]; then \
      [ "$(command -v python3)" != /usr/bin/python3 ] || echo python3-dev >>/tmp/tools.txt; \
      apt-get update -qq; \
      DEBIAN_FRONTEND=noninteractive xargs -a /tmp/tools.txt apt-get install -qq -y --no-install-recommends --; \
    fi
ARG PIP_INDEX_URL
ARG PIP_EXTRA_INDEX_URL
ARG PIP_TRUSTED_HOST
COPY install /install
RUN cd /install && sh install.sh /featcarve-env

# The system's pip and setuptools vendor popular projects, which may hold the solution.
FROM system AS bare
COPY system /tmp/system
RUN python3 -I /tmp/system/describe_interpreter.py | python3 -I /tmp/system/empty_packages.py && rm -r /tmp/system

# A copy, so that no layer below keeps them.
FROM scratch
COPY --from=bare / /
COPY --from=install /featcarve-env /featcarve-env
COPY grader /opt/featcarve
ENV PATH=/featcarve-env/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8
CMD ["bash"]
# A login shell resets PATH.
RUN echo 'export PATH=/featcarve-env/bin:$PATH' >/etc/profile.d/featcarve.sh

# The archive stays, for the grader to put protected files back from.
COPY workspace.tar.gz /opt/featcarve/workspace.tar.gz
WORKDIR /testbed
RUN set -e; \
    tar -xmf /opt/featcarve/workspace.tar.gz; \
    git init -q; \
    git symbolic-ref HEAD refs/heads/main; \
    mkdir -p .git/info; \
    echo '* -text !eol -ident !filter !working-tree-encoding !diff' >.git/info/attributes; \
    printf '%s\n' __pycache__/ .pytest_cache/ >.git/info/exclude; \
    git config user.name featcarve; \
    git config user.email featcarve@example.invalid; \
    git add --all --force; \
    GIT_AUTHOR_DATE='946684800 +0000' GIT_COMMITTER_DATE='946684800 +0000' \
      git commit -q --allow-empty -m 'Initial commit'
