"""The native Gymnasium vector environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._gymnasium import METADATA, observation_space
from ._picture import Frame, check_render_mode, frame
from ._settings import HasBatch, agent_settings, checked_seed, choice, position_option
from ._types import Evaluator, Flags, Floats, Integers, Json, Player

MODES = {mode.value.lower(): mode for mode in AutoresetMode}


class GymVectorEnv(HasBatch, VectorEnv[Floats, Any, NDArray[Any]]):
    """`num_envs` of `GymEnv`, stepped in one call. With the same seed it gives what a `SyncVectorEnv` of them gives."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        threads: int = 1,
        opponent: str | Player | None = None,
        colour: str | int = "black",
        illegal: str = "lose",
        reward: str = "result",
        evaluators: Mapping[str, Evaluator] | None = None,
        render_mode: str | None = None,
        **keys: Any,
    ) -> None:
        if max_episode_steps is not None and max_episode_steps < 1:
            raise ValueError(f"`max_episode_steps` is {max_episode_steps}; use a positive number or None")
        self.autoreset_mode = choice("autoreset_mode", getattr(autoreset_mode, "value", autoreset_mode), MODES)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.render_mode = check_render_mode(render_mode)
        settings = agent_settings(game, opponent, colour, illegal, reward, evaluators, keys)
        # A same-step reset is a second call, since `final_info` needs the masks from before it.
        restart = "NextStep" if self.autoreset_mode == AutoresetMode.NEXT_STEP else "Disabled"
        self._open({**settings, "step_limit": max_episode_steps}, num_envs, restart, threads)
        self.num_envs = num_envs
        self.single_observation_space = observation_space(self._rules)
        self.single_action_space = spaces.Discrete(self._rules.actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._seeded = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Floats, Json]:
        """Environment i gets `seed + i`. The options are `position`, and `reset_mask` to reset only some."""
        chosen = np.array((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise ValueError(f"`reset_mask` must be a boolean array of shape ({self.num_envs},)")
        if not self._seeded and not chosen.all():
            raise ValueError("the first reset must be of every environment; leave out `reset_mask`")
        if isinstance(seed, int | np.integer):
            seed = checked_seed(seed)
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        given = [None] * self.num_envs if seed is None else seed
        seeds = [None if one is None else checked_seed(one) for one in given]
        if len(seeds) != self.num_envs:
            raise ValueError(f"{len(seeds)} seeds for {self.num_envs} environments; give one each, or one integer")
        if not self._seeded:
            seeds = [int(self.np_random.integers(2**63)) if one is None else one for one in seeds]
        observations, masks = self._batch.reset(chosen.tolist(), seeds, position_option(options))
        if seeds[0] is not None:
            self._batch.sample_seed = int(np.random.SeedSequence(seeds[0]).generate_state(1, "u8")[0])
        self._seeded = True
        return observations, _info(masks, np.zeros_like(chosen), chosen)

    def step(self, actions: ArrayLike) -> tuple[Floats, NDArray[Any], Flags, Flags, Json]:
        if not self._seeded:
            raise ValueError("environment 0: the episode has not begun; call reset() before the first step")
        observations, rewards, terminated, truncated, masks, illegal = self._batch.step(actions)
        final: Json = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and (done := terminated | truncated).any():
            ends = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(done):
                ends[index] = observations[index].copy()
            final_info = _info(masks & done[:, None], illegal, done)
            final = {"final_obs": ends, "_final_obs": done.copy(), "final_info": final_info, "_final_info": done}
            observations, masks = self._batch.reset(done.tolist(), [], None)
            illegal = np.zeros_like(illegal)
        info = {**_info(masks, illegal, np.ones_like(illegal)), **final}
        return observations, rewards.astype(np.float64), terminated, truncated, info

    def action_masks(self) -> Flags:
        """The legal actions, `[envs, actions]`."""
        return self._batch.look()[1]

    def sample_actions(self) -> Integers:
        """A uniform legal action for each environment, or 0 where there is none."""
        return self._batch.sample()

    def seats(self) -> Integers:
        """The agent's seat in each episode: 0 is black. Without an opponent, the mover's."""
        return self._batch.seats()

    def render(self) -> tuple[Frame, ...]:  # type: ignore[override]
        shown = zip(self._batch.positions(), self._batch.texts(), strict=True)
        return tuple(frame(self.render_mode, self._rules, position, text) for position, text in shown)


def _info(masks: Flags, illegal: Flags, present: Flags) -> Json:
    return {
        "action_mask": masks.view(np.int8),
        "_action_mask": present.copy(),
        "illegal": illegal,
        "_illegal": present.copy(),
    }
