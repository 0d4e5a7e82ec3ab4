"""The native Gymnasium vector environment."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._game import Game
from ._guests import AnyPlayer
from ._gymnasium import METADATA, observation_space
from ._render import RENDER_MODES, Frame, check_render_mode, frame
from ._settings import HasBatch, agent_settings, checked_seed, choice, position_option
from ._types import Evaluator, Flags, Floats, Integers, Json, Network

MODES = {mode.value.lower(): mode for mode in AutoresetMode}
LIST_MODES = ["ansi_list", "rgb_array_list"]


class GymVectorEnv(HasBatch, VectorEnv[Floats, Any, NDArray[Any]]):
    """`num_envs` of `GymEnv`, stepped in one call. With the same seed it gives what a `SyncVectorEnv` of them gives."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        threads: int = 1,
        opponent: AnyPlayer | None = None,
        colour: str | int = "black",
        illegal: str = "lose",
        reward: str = "result",
        evaluators: Mapping[str, Evaluator] | None = None,
        networks: Mapping[str, Network] | None = None,
        render_mode: str | None = None,
        **keys: Any,
    ) -> None:
        if max_episode_steps is not None and max_episode_steps < 1:
            raise ValueError(f"`max_episode_steps` is {max_episode_steps}; use a positive number or None")
        self.autoreset_mode = choice("autoreset_mode", getattr(autoreset_mode, "value", autoreset_mode), MODES)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.render_mode = check_render_mode(render_mode, RENDER_MODES + LIST_MODES)
        settings = agent_settings(game, opponent, colour, illegal, reward, evaluators, networks, keys)
        # A same-step reset is a second call, since `final_info` needs the masks from before it.
        restart = "NextStep" if self.autoreset_mode == AutoresetMode.NEXT_STEP else "Disabled"
        self._open({**settings, "step_limit": max_episode_steps}, num_envs, restart, threads)
        self.num_envs = num_envs
        self.single_observation_space = observation_space(self._rules)
        self.single_action_space = spaces.Discrete(self._rules.actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._seeded = False
        if self.render_mode in LIST_MODES:
            # Each episode's frames since the last `render`, and whether it has ended.
            self._frames: list[list[Frame]] = [[] for _ in range(num_envs)]
            self._ended = np.zeros(num_envs, bool)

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
        self._show(chosen, restarted=True)
        return observations, _info(masks, np.zeros_like(chosen), chosen)

    def step(self, actions: ArrayLike) -> tuple[Floats, NDArray[Any], Flags, Flags, Json]:
        if not self._seeded:
            raise ValueError("environment 0: the episode has not begun; call reset() before the first step")
        observations, rewards, terminated, truncated, masks, illegal = self._batch.step(actions)
        self._show(np.ones_like(illegal), ended=terminated | truncated)
        final: Json = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and (done := terminated | truncated).any():
            ends = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(done):
                ends[index] = observations[index].copy()
            final_info = _info(masks & done[:, None], illegal, done)
            final = {"final_obs": ends, "_final_obs": done.copy(), "final_info": final_info, "_final_info": done}
            observations, masks = self._batch.reset(done.tolist(), [], None)
            self._show(done, restarted=True)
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

    def render(self) -> tuple[Frame | list[Frame], ...]:  # type: ignore[override]
        """A frame for each environment. A mode that ends in `_list` gives its episode's frames since the last call."""
        if self.render_mode not in LIST_MODES:
            return tuple(self._draw(np.ones(self.num_envs, bool)))
        frames, self._frames = self._frames, [[] for _ in self._frames]
        return tuple(frames)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """For each environment, what a `GymEnv`'s method of that name returns, or its attribute.

        The environments are no objects of their own, so only what looks at them is offered.
        """
        methods: dict[str, Callable[..., Iterable[Any]]] = {
            "action_masks": self.action_masks,
            "seat": lambda: self.seats().tolist(),
            "position": self.positions,
            "render": self.render,
        }
        shared = {
            "game": self.game,
            "observation_space": self.single_observation_space,
            "action_space": self.single_action_space,
            "metadata": METADATA,
            "render_mode": self.render_mode,
            "spec": self.spec,
        }
        if name not in methods and name not in shared:
            raise AttributeError(f"the environments offer no {name!r}; choose from {', '.join([*methods, *shared])}")
        return tuple(methods[name](*args, **kwargs)) if name in methods else (shared[name],) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """As `call`, with no arguments."""
        return self.call(name)

    def _draw(self, chosen: Flags) -> list[Frame]:
        mode = self.render_mode and self.render_mode.removesuffix("_list")
        text, picture = self._batch.text, self._batch.picture
        return [frame(mode, partial(text, at), partial(picture, at)) for at in np.flatnonzero(chosen).tolist()]

    def _show(self, chosen: Flags, restarted: bool = False, ended: Flags | bool = False) -> None:
        """Prints or keeps the frames of the environments that have just changed, in the modes that do so."""
        if self.render_mode == "human":
            self._draw(chosen)
        elif self.render_mode in LIST_MODES:
            for at, drawn in zip(np.flatnonzero(chosen), self._draw(chosen), strict=True):
                if restarted or self._ended[at]:
                    self._frames[at] = []
                self._frames[at].append(drawn)
            self._ended[chosen] = ended


def _info(masks: Flags, illegal: Flags, present: Flags) -> Json:
    return {
        "action_mask": masks.view(np.int8),
        "_action_mask": present.copy(),
        "illegal": illegal,
        "_illegal": present.copy(),
    }
