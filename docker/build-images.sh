#!/bin/sh
# Builds the images of images.txt. Arguments go to `docker build`, as in: ./build-images.sh --network host
# The install gets pip's index variables, and the certificate that PIP_CERT or SSL_CERT_FILE names.
set -eu
certificate=${PIP_CERT:-${SSL_CERT_FILE:-}}
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

status=0
while read -r image context; do
  echo "Building $image from $context" >&2
  rm -rf "$scratch/context"
  cp -R "$here/$context" "$scratch/context"
  if [ -f "$certificate" ]; then cp "$certificate" "$scratch/context/install/certificate.pem"; fi
  docker build --force-rm --tag "$image" \
    --build-arg PIP_INDEX_URL --build-arg PIP_EXTRA_INDEX_URL --build-arg PIP_TRUSTED_HOST \
    "$@" "$scratch/context" </dev/null || { status=1; echo "Could not build $context" >&2; }
done <"$here/images.txt"
exit $status
