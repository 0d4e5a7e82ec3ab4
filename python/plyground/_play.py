"""A person against a player, through `input` and `print`, so that it works in a terminal and in a notebook."""

import random
import secrets
from collections.abc import Mapping

from ._game import Game
from ._guests import AnyPlayer
from ._jobs import analyze
from ._native import State
from ._types import Evaluator, Network


def play(
    game: str | Game,
    opponent: AnyPlayer | None = "mcts:sims=1000",
    *,
    second: bool = False,
    position: str | None = None,
    seed: int | None = None,
    evaluators: Mapping[str, Evaluator] | None = None,
    networks: Mapping[str, Network] | None = None,
) -> State:
    """Lets you play one game against `opponent`, and returns its last state. With None, two people play.

    `second` takes the second player's side. The opponent also gives hints, and in a one-player game nothing else.
    """
    seed = secrets.randbits(32) if seed is None else seed
    dice = random.Random(seed)

    def rolled(state: State) -> State:
        while outcomes := state.chance_outcomes():
            (outcome, _), *_ = dice.choices(outcomes, [probability for _, probability in outcomes])
            print(f"Chance gives {state.move_name(outcome)}.")
            state = state.child(outcome)
        return state

    line = [rolled(State(game, position=position, seed=seed))]
    is_solo = len(line[0].returns()) == 1
    if second and is_solo:
        raise ValueError("this game has one player; leave out `second`")
    computer = None if is_solo or opponent is None else int(not second)

    def best(state: State, player: AnyPlayer) -> str:
        return str(analyze(state, player, seed=seed, evaluators=evaluators, networks=networks)["best"])

    if opponent is not None and line[0].to_move() not in (None, computer):
        # A bad spec is refused before the person has thought about a move.
        best(line[0], opponent)
    print("Type a move, or hint, undo or quit.")
    while (mover := (state := line[-1]).to_move()) is not None:
        if opponent is not None and mover == computer:
            print(f"The computer plays {(name := best(state, opponent))}.")
            line.append(rolled(state.child(name)))
            continue
        names = [state.move_name(action) for action in state.legal_actions()]
        print(f"\n{state.render()}Moves: {' '.join(names)}")
        typed = _ask("Your move: " if is_solo or computer is not None else f"Player {mover + 1}'s move: ")
        if typed in (known := [name.lower() for name in names]):
            line.append(rolled(state.child(state.legal_actions()[known.index(typed)])))
        elif typed in ("quit", "exit", "q"):
            return state
        elif typed == "hint":
            print(f"Try {best(state, opponent or 'mcts:sims=1000')}.")
        elif typed == "undo":
            turns = [ply for ply, earlier in enumerate(line[:-1]) if earlier.to_move() != computer]
            del line[turns[-1] + 1 if turns else len(line) :]
        elif f"move{typed}" in known:
            line.append(rolled(state.child(f"move{typed}")))
        else:
            print(f"{typed!r} is not a legal move.")
    print(f"\n{state.render()}{_verdict(state.returns(), computer)}")
    return state


def _ask(prompt: str) -> str:
    try:
        return input(prompt).strip().lower()
    except EOFError:
        return "quit"


def _verdict(returns: list[float], computer: int | None) -> str:
    if len(returns) == 1:
        return f"You scored {returns[0]:.0f}."
    if returns[0] == 0:
        return "It is a draw."
    winner = returns.index(1)
    return (
        f"Player {winner + 1} wins." if computer is None else "The computer wins." if winner == computer else "You win!"
    )
