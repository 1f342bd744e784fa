
# FeatureBench restores /testbed from /root/my_repo, and activates a conda environment that is a venv here.
# `fb infer` leaves the row's patch, which is the solution in reverse, in /tmp: every shell deletes it.
RUN set -e; \
    cp -a /testbed /root/my_repo; \
    mkdir -p /opt/miniconda3/etc/profile.d; \
    echo 'conda() { [ "$1" = activate ] && . /etc/profile.d/featcarve.sh; }' >/opt/miniconda3/etc/profile.d/conda.sh; \
    printf '%s\n' 'rm -f /tmp/mask.patch' '. /opt/miniconda3/etc/profile.d/conda.sh' >/root/.bashrc
