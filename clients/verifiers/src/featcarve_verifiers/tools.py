"""The policy's two tools. Neither shows it a grade."""

import asyncio

import verifiers.v1 as vf

from featcarve_client import FeatcarveError
from featcarve_verifiers.state import EpisodeState

# Of each end. The server keeps far more than a model's context has room for.
SHOWN_CHARACTERS = 8000


class EpisodeTools(vf.Toolset[vf.ToolsetConfig, EpisodeState]):
    TOOL_PREFIX = None

    @vf.tool
    async def bash(self, command: str) -> str:
        """Run a shell command in the workspace. Files last from one call to the next; nothing else does."""
        try:
            outcome = await asyncio.to_thread(self.state.episode().run, command)
        except FeatcarveError as error:
            return self._refused(error)
        output = outcome["output"]
        if len(output) > 2 * SHOWN_CHARACTERS:
            output = f"{output[:SHOWN_CHARACTERS]}\n[... cut ...]\n{output[-SHOWN_CHARACTERS:]}"
        ending = "timed out" if outcome["timed_out"] else f"exit status {outcome['exit_code']}"
        return f"{output}\n[{ending}]"

    @vf.tool
    async def ask(self, question: str) -> str:
        """Ask the task's author one specific thing that it leaves open. Name the function or class."""
        try:
            answer = await asyncio.to_thread(self.state.episode().ask, question)
        except FeatcarveError as error:
            return self._refused(error)
        return f"{answer['answer']}\n\nQuestions left: {answer['questions_left']}"

    def _refused(self, error: FeatcarveError) -> str:
        """A bad call is the policy's to mend. Any other failure must not be scored against it."""
        if error.kind not in ("bad-request", "too-large"):
            self.state.fault = str(error)
        return error.message


if __name__ == "__main__":
    EpisodeTools.run()
