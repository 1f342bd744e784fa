"""What a rollout shares with its tools, which run in another process."""

import verifiers.v1 as vf

from featcarve_client import Client, Episode


class EpisodeState(vf.State):
    url: str = ""
    episode_id: str = ""
    # Why a tool failed, where the policy is not to blame.
    fault: str = ""

    def episode(self) -> Episode:
        return Client(self.url).episode(self.episode_id)
