"""Environments in which the caller plays every seat."""

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ._game import Game
from ._settings import HasBatch, HasEnv, any_seed, checked_seed, game_settings
from ._types import Flags, Floats, Integers


class Env(HasEnv):
    """One game. Observations are from the mover's side, and a reward belongs to the player who just acted."""

    def __init__(self, game: str | Game, *, seed: int | None = 0, reward: str = "result", **keys: Any) -> None:
        self._open({**game_settings(game, keys), "reward": reward})
        self.observation_shape: tuple[int, ...] = tuple(self._rules.shape)
        self.num_actions: int = self._rules.actions
        seed = any_seed() if seed is None else seed
        self.reset(seed)
        self._first_seed: int | None = seed

    def reset(self, seed: int | None = None, *, position: str | None = None) -> tuple[Floats, Flags]:
        """Starts a game, and returns its observation and mask. Without `seed`, the last seed's series goes on."""
        seed = self._first_seed if seed is None else seed
        self._env.reset(None if seed is None else checked_seed(seed), position)
        self._first_seed = None
        return self._env.observe(), self._env.mask()

    def step(self, action: SupportsIndex) -> tuple[Floats, float, bool, Flags]:
        """Returns the observation, reward, done and mask. A bad action raises, and changes nothing."""
        observation, reward, done, _, mask, _ = self._env.step(action)
        return observation, reward, done, mask

    def legal_actions(self) -> list[int]:
        """The legal ids, rising."""
        return self._env.legal_actions()

    def to_move(self) -> int | None:
        """0 or 1, or None when the game is over."""
        return self._env.seat() if self._env.legal_actions() else None

    def render(self) -> str:
        """The board as text."""
        return self._env.text()


class VecEnv(HasBatch):
    """Many games as in `Env`, stepped together. A finished game restarts in the same step."""

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        seed: int | None = 0,
        *,
        reward: str = "result",
        threads: int = 1,
        **keys: Any,
    ) -> None:
        self._open({**game_settings(game, keys), "reward": reward}, num_envs, "SameStep", threads)
        self.num_envs = num_envs
        self.observation_shape: tuple[int, ...] = tuple(self._rules.shape)
        self.num_actions: int = self._rules.actions
        seed = any_seed() if seed is None else seed
        self.reset(seed)
        self._first_seed: int | None = seed

    def reset(self, seed: int | None = None, *, position: str | None = None) -> tuple[Floats, Flags]:
        """Starts every game, and returns observations `[envs, planes, rows, cols]` and masks `[envs, actions]`.

        Each game's starts depend only on the seed and its index. `position` is for these first games alone.
        """
        seed = self._first_seed if seed is None else seed
        if seed is None:
            return self._batch.reset([True] * self.num_envs, [], position)
        sampling, *seeds = np.random.SeedSequence(checked_seed(seed)).generate_state(self.num_envs + 1, "u8").tolist()
        shown = self._batch.reset([True] * self.num_envs, seeds, position)
        self._batch.sample_seed, self._first_seed = sampling, None
        return shown

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags]:
        """Returns new arrays of observations, rewards, done and masks. After a bad action, no game has moved."""
        observations, rewards, done, _, masks, _ = self._batch.step(actions)
        return observations, rewards, done, masks

    def sample_actions(self) -> Integers:
        """A uniform legal action for each game, drawn from the seed."""
        return self._batch.sample()

    def to_move(self) -> Integers:
        """The player to move in each game, 0 or 1."""
        return self._batch.seats()

    def final_observations(self) -> Floats:
        """The ends of the games that the last step finished, from the side that would move next; zero elsewhere."""
        return self._batch.final_observations()
