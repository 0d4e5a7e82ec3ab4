"""The PettingZoo AEC environment."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ._game import Game
from ._gymnasium import METADATA, observation_space
from ._render import Frame, check_render_mode
from ._settings import ILLEGAL, HasEnv, any_seed, checked_seed, choice, game_settings, position_option
from ._types import Json

__all__ = ["BoardEnv", "env"]


class BoardEnv(HasEnv, AECEnv):  # type: ignore[misc]
    """The agents are `player_0` (black) and `player_1`. Each sees the board from its own side, with its mask."""

    metadata = METADATA | {"name": "plyground_v0", "is_parallelizable": False}

    def __init__(
        self,
        game: str | Game,
        *,
        illegal: str = "lose",
        reward: str = "result",
        render_mode: str | None = None,
        **keys: Any,
    ) -> None:
        super().__init__()
        self.render_mode = check_render_mode(render_mode)
        self._open({**game_settings(game, keys), "reward": reward, "forfeits": choice("illegal", illegal, ILLEGAL)})
        self.possible_agents = [f"player_{seat}" for seat in range(self._rules.players)]
        self.agents: list[str] = []
        self.action_spaces = {agent: spaces.Discrete(self._rules.actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_space(self._rules),
                action_mask=spaces.Box(0, 1, (self._rules.actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seeded = False

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        """Starts a game, from `options["position"]` if there is one."""
        if seed is None and not self._seeded:
            seed = any_seed()
        self._env.reset(None if seed is None else checked_seed(seed), position_option(options))
        self._seeded = True
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Json] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._env.seat()]
        if self.render_mode == "human":
            self.render()

    def last(self, observe: bool = True) -> Any:
        if not self._seeded:
            raise ValueError("environment 0: the episode has not begun; call reset() first")
        return super().last(observe)

    def observe(self, agent: str) -> Json:
        seat = self.possible_agents.index(agent)
        mask = self._env.mask() & (seat == self._env.seat())
        return {"observation": self._env.observe(seat), "action_mask": mask.view(np.int8)}

    def step(self, action: SupportsIndex | None) -> None:
        """Moves for `agent_selection`. An agent whose game is over takes one last step, with None."""
        if not self.agents:
            raise ValueError("environment 0: the episode has ended or has not begun; call reset() before the next step")
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"environment 0: {mover} must move; None is only for an agent whose game is over")
        _, reward, terminated, _, _, illegal = self._env.step(action)
        self.rewards = {agent: reward if agent == mover else 0.0 - reward for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.infos = {agent: {"illegal": True} if illegal and agent == mover else {} for agent in self.agents}
        self._cumulative_rewards[mover] = 0.0
        self._accumulate_rewards()
        self.agent_selection = self.agents[self._env.seat()]
        if self.render_mode == "human":
            self.render()

    def render(self) -> Frame:
        return self._frame(self.render_mode)

    def close(self) -> None:
        pass


def env(game: str | Game, **settings: Any) -> BoardEnv:
    """The environment for a game's spec. `settings` are `illegal`, `reward`, `render_mode` and the game's keys."""
    return BoardEnv(game, **settings)
