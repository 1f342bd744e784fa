"""A client for `featcarve serve`: tasks, grading and episodes."""

from .answers import Answer, CommandOutcome, Health, Persona, Prediction, Result, Spec, Statement, Task
from .client import Client
from .episode import Episode, NewEpisode
from .transport import FeatcarveError

__all__ = [
    "Answer",
    "Client",
    "CommandOutcome",
    "Episode",
    "FeatcarveError",
    "Health",
    "NewEpisode",
    "Persona",
    "Prediction",
    "Result",
    "Spec",
    "Statement",
    "Task",
]
