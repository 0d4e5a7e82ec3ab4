"""The Gymnasium environment, and the registered ids."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium import spaces

from . import _native
from ._game import Game
from ._guests import AnyPlayer
from ._render import RENDER_MODES, Frame, check_render_mode
from ._settings import HasEnv, agent_settings, checked_seed, position_option
from ._types import Evaluator, Flags, Floats, Json, Network

METADATA: Json = {"render_modes": RENDER_MODES, "render_fps": 2}


def register() -> None:
    for name, title in _native.GAMES:
        gymnasium.register(
            f"plyground/{title}-v0",
            entry_point="plyground:GymEnv",
            vector_entry_point="plyground:GymVectorEnv",
            kwargs={"game": name, "opponent": "random" if _native.Rules(name, "result").players == 2 else None},
        )


def observation_space(rules: _native.Rules) -> spaces.Space[Any]:
    return spaces.Box(0.0, 1.0, rules.shape, np.float32)


class GymEnv(HasEnv, gymnasium.Env[Floats, SupportsIndex]):
    """An agent against `opponent`, or with None in every seat. The reward is the agent's, after the reply.

    `opponent` is a player spec or a function (observation, mask) -> action. `colour` is black, white or random.
    `illegal` is "lose" or "raise". Other keywords are the game's keys, like `size=6`.
    """

    metadata = METADATA

    def __init__(
        self,
        game: str | Game,
        *,
        opponent: AnyPlayer | None = None,
        colour: str | int = "black",
        illegal: str = "lose",
        reward: str = "result",
        evaluators: Mapping[str, Evaluator] | None = None,
        networks: Mapping[str, Network] | None = None,
        render_mode: str | None = None,
        **keys: Any,
    ) -> None:
        self.render_mode = check_render_mode(render_mode)
        self._open(agent_settings(game, opponent, colour, illegal, reward, evaluators, networks, keys))
        self.observation_space = observation_space(self._rules)
        self.action_space = spaces.Discrete(self._rules.actions)
        self._seeded = False

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Floats, Json]:
        """Starts an episode, from `options["position"]` if there is one. The opponent moves first if it is its turn."""
        seed = None if seed is None else checked_seed(seed)
        super().reset(seed=seed)
        if seed is None and not self._seeded:
            seed = int(self.np_random.integers(2**63))
        self._env.reset(seed, position_option(options))
        self._seeded = True
        if self.render_mode == "human":
            self.render()
        return self._env.observe(), {"action_mask": self._env.mask().view(np.int8), "illegal": False}

    def step(self, action: SupportsIndex) -> tuple[Floats, float, bool, bool, Json]:
        observation, reward, terminated, truncated, mask, illegal = self._env.step(action)
        if self.render_mode == "human":
            self.render()
        return observation, reward, terminated, truncated, {"action_mask": mask.view(np.int8), "illegal": illegal}

    def action_masks(self) -> Flags:
        """The legal actions, `[actions]`."""
        return self._env.mask()

    def seat(self) -> int:
        """The agent's seat in this episode: 0 is black. Without an opponent, the mover's."""
        return self._env.seat()

    def render(self) -> Frame:
        return self._frame(self.render_mode)
