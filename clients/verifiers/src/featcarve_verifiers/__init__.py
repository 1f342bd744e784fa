"""The tasks of a `featcarve serve`, as a verifiers environment."""

from .taskset import FeatcarveHarness, FeatcarveTaskset

__all__ = ["FeatcarveHarness", "FeatcarveTaskset"]
