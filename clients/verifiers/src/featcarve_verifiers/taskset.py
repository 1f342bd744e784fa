"""Each rollout is an episode: it opens at the start, is graded at the end, and is then closed."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import verifiers.v1 as vf
from verifiers.v1.harnesses.null import NullHarness

from featcarve_client import Client, Spec

from .state import EpisodeState
from .tools import EpisodeTools

T = TypeVar("T")

INSTRUCTIONS = (
    "Build what the task asks for, in the workspace of the bash tool. Hidden tests will check your work. "
    "Where the task leaves something open, ask its author. When you are done, say so and call no tool."
)

# In asyncio's small pool, rollouts that wait for a free episode would hold up those that close one.
_THREADS = ThreadPoolExecutor(max_workers=4096)


async def _in_thread(call: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, call)


class FeatcarveData(vf.TaskData):
    url: str
    instance_id: str
    spec: Spec


class FeatcarveTask(vf.Task[FeatcarveData, EpisodeState]):
    @classmethod
    def toolsets(cls, config: vf.TaskConfig) -> list[vf.Toolset[Any, Any]]:
        return [EpisodeTools(vf.ToolsetConfig())]

    async def setup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        data = self.data
        episode = await _in_thread(lambda: Client(data.url).open(data.instance_id, spec=data.spec))
        trace.state.url, trace.state.episode_id = data.url, episode.id

    @vf.reward
    async def hidden_tests(self, trace: vf.Trace) -> float:
        """It raises for a fault of the machine, which verifiers then records as an error and not as 0."""
        state: EpisodeState = trace.state
        if state.fault:
            raise RuntimeError(state.fault)
        result = await _in_thread(state.episode().grade)
        if result["reward"] is None:
            raise RuntimeError(result.get("reason") or "The server could not grade the episode.")
        trace.record_metric("resolved", float(result["status"] == "resolved"))
        trace.record_metric("suspicious", float(bool(result.get("suspicious"))))
        return result["reward"]


class FeatcarveConfig(vf.TasksetConfig):
    url: str = "http://127.0.0.1:8642"
    """The address of `featcarve serve`. Its token is read from FEATCARVE_TOKEN."""
    split: str | None = None
    """Only the tasks of this split, such as `train`."""
    level: int | None = None
    """Only the tasks of this level."""
    spec: Spec | None = None
    """How much the statements say. Defaults to the server's."""


class FeatcarveTaskset(vf.Taskset[FeatcarveTask, FeatcarveConfig]):
    def load(self) -> Iterator[FeatcarveTask]:
        config = self.config
        client = Client(config.url)
        for listed in client.tasks(split=config.split, level=config.level):
            task = client.task(listed["instance_id"], spec=config.spec)
            data = FeatcarveData(
                id=task["instance_id"],
                name=task["title"],
                system_prompt=INSTRUCTIONS,
                prompt=task["statement"],
                url=config.url,
                instance_id=task["instance_id"],
                spec=task["spec"],
            )
            yield FeatcarveTask(data, config.task)


class FeatcarveHarness(NullHarness):
    """A chat loop with no tool of its own. The default one has a shell, which could reach the server."""

    async def cleanup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        """Unlike a task's hooks, this also runs after a rollout that failed."""
        state: EpisodeState = trace.state
        if state.episode_id:
            await _in_thread(state.episode().close)
