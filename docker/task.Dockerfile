# One task's image: its dependencies, the workspace and a grader. It holds no solution and no hidden test.
ARG BASE_IMAGE={{baseImage}}
FROM {{platform}}${BASE_IMAGE} AS system
USER 0:0
COPY packages.txt /tmp/packages.txt
RUN set -e; \
    command -v git >/dev/null || printf '%s\n' git ca-certificates >>/tmp/packages.txt; \
    {{addToolchain}}; \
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
      {{addHeaders}}; \
      apt-get update -qq; \
      DEBIAN_FRONTEND=noninteractive xargs -a /tmp/tools.txt apt-get install -qq -y --no-install-recommends --; \
    fi
{{indexArguments}}
COPY install /install
RUN cd /install && sh install.sh /featcarve-env

# The toolchain's own packages vendor popular projects, which may hold the solution.
FROM system AS bare
COPY system /tmp/system
RUN {{emptyPackages}} && rm -r /tmp/system

# A copy, so that no layer below keeps them.
FROM {{platform}}scratch
COPY --from=bare / /
COPY --from=install /featcarve-env /featcarve-env
COPY grader /opt/featcarve
ENV PATH=/featcarve-env/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8
CMD ["bash"]
# A login shell resets PATH.
RUN echo 'export PATH=/featcarve-env/bin:$PATH' >/etc/profile.d/featcarve.sh

# The archives stay, for the grader to put protected files back from. Other tasks share the first, and its layers.
COPY common.tar.gz /opt/featcarve/common.tar.gz
WORKDIR /testbed
RUN set -e; \
    tar -xmf /opt/featcarve/common.tar.gz; \
    git init -q; \
    git symbolic-ref HEAD refs/heads/main; \
    mkdir -p .git/info; \
    echo '* -text !eol -ident !filter !working-tree-encoding !diff' >.git/info/attributes; \
    printf '%s\n' {{ignoredByGit}} >.git/info/exclude; \
    git config user.name featcarve; \
    git config user.email featcarve@example.invalid; \
    git add --all --force

# Only the new files are added: `git add` would touch the other objects, and so copy them into this layer.
COPY workspace.tar.gz /opt/featcarve/workspace.tar.gz
RUN set -e; \
    tar -xmf /opt/featcarve/workspace.tar.gz; \
    git ls-files -z --others | git update-index --add -z --stdin; \
    GIT_AUTHOR_DATE='946684800 +0000' GIT_COMMITTER_DATE='946684800 +0000' \
      git -c gc.auto=0 -c maintenance.auto=false commit -q --allow-empty -m 'Initial commit'
