#!/bin/sh
# Builds the images of images.txt, and with --push sends each to its registry.
# Other arguments go to `docker build`, as in: ./build-images.sh --network host
# The install gets pip's index variables, NPM_CONFIG_REGISTRY, and the certificate that PIP_CERT or SSL_CERT_FILE names.
set -eu
platform=
certificate=${PIP_CERT:-${SSL_CERT_FILE:-}}
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

push=
for argument; do
  shift
  if [ "$argument" = --push ]; then push=yes; else set -- "$@" "$argument"; fi
done
# Without a registry in its name, an image would go to Docker Hub.
if [ "$push" ] && grep -q '^[^ /]* ' "$here/images.txt"; then
  echo "These images name no registry. Export again with --registry." >&2
  exit 2
fi

status=0
while read -r image context; do
  echo "Building $image from $context" >&2
  rm -rf "$scratch/context"
  cp -R "$here/$context" "$scratch/context"
  if [ -f "$certificate" ]; then cp "$certificate" "$scratch/context/install/certificate.pem"; fi
  docker build --force-rm --tag "$image" ${platform:+--platform "$platform"} \
    --build-arg PIP_INDEX_URL --build-arg PIP_EXTRA_INDEX_URL --build-arg PIP_TRUSTED_HOST --build-arg NPM_CONFIG_REGISTRY \
    "$@" "$scratch/context" </dev/null || { status=1; echo "Could not build $context" >&2; continue; }
  if [ "$push" ]; then docker push "$image" </dev/null || status=1; fi
done <"$here/images.txt"
exit $status
