"""The part of featcarve that runs inside a repository's own interpreter."""
