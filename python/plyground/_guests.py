"""What a caller brings to a job: a game, players, evaluation functions and networks."""

from collections.abc import Callable, Mapping
from typing import Any, SupportsIndex

from ._game import Game
from ._native import State
from ._types import Evaluator, Network, Player


class StatePlayer:
    """What `player` makes."""

    takes_state = True

    def __init__(self, choose: Callable[[State], SupportsIndex | str], deterministic: bool | None, name: str) -> None:
        self.choose, self.deterministic, self.__name__ = choose, deterministic, name

    def __call__(self, state: State) -> SupportsIndex | str:
        return self.choose(state)


AnyPlayer = str | Player | StatePlayer


def player(
    choose: Callable[[State], SupportsIndex | str], *, deterministic: bool | None = None, name: str | None = None
) -> StatePlayer:
    """A player for matches and environments, from a function of a `State` to a legal action's id or name.

    `deterministic` says whether it always gives the same move in the same game so far, so that a repeated opening is no
    new sample. An illegal move raises ValueError.
    """
    if not callable(choose):
        raise TypeError(f"`choose` is a function from a State to an action, not {choose!r}")
    return StatePlayer(choose, deterministic, name or str(getattr(choose, "__name__", type(choose).__name__)))


class Guests:
    """The Python objects of one job, under the names that its specs use. `game` is then the game's spec.

    A game written in Python gets a quick `check_game`, unless `check` is off.
    """

    def __init__(
        self,
        game: str | Game,
        evaluators: Mapping[str, Evaluator] | None = None,
        networks: Mapping[str, Network] | None = None,
        *,
        check: bool = True,
    ) -> None:
        if not isinstance(game, str | Game):
            raise TypeError(f"a game is a spec like 'othello:size=6' or an instance of plyground.Game, not {game!r}")
        self.game: str = game if isinstance(game, str) else game._spec()
        self.rules: Game | None = None if isinstance(game, str) else game
        self.players: dict[str, Player | StatePlayer] = {}
        self.evaluators = _functions(evaluators, "evaluator", "from an observation to a number")
        self.networks = _functions(networks, "network", "(observations, masks) -> (values, logits)")
        if check and self.rules is not None:
            self.rules._check_quickly()

    def spec(self, player: AnyPlayer) -> str:
        """The spec of a player. A callable is taken in, under a name that no built-in player has."""
        if isinstance(player, str):
            return player
        if not callable(player):
            raise TypeError(f"a player is a spec or a function (observation, mask) -> action, not {player!r}")
        kind = f"python{len(self.players) + 1}"
        self.players[kind] = player
        name = "".join(c for c in getattr(player, "__name__", type(player).__name__) if c not in '<>",')
        keys = [f"name={name}"] if name else []
        if (deterministic := getattr(player, "deterministic", None)) in (True, False):
            keys.append(f"deterministic={'on' if deterministic else 'off'}")
        return f"{kind}:{','.join(keys)}" if keys else kind

    def threads(self, asked: int | None) -> int | None:
        """Threads that call Python mostly wait for each other, so the default is then one."""
        return 1 if asked is None and (self.rules or self.players or self.evaluators or self.networks) else asked


def _functions(given: Mapping[str, Any] | None, kind: str, signature: str) -> dict[str, Any]:
    for name, function in (given or {}).items():
        if not callable(function):
            raise TypeError(f"{kind} `{name}` must be a function {signature}")
    return dict(given or {})
