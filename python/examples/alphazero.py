"""AlphaZero on 6x6 Othello, with a PyTorch net and Plyground's self-play.

    pip install torch
    python python/examples/alphazero.py --minutes 10

Each generation plays games with the net guiding the search, and then teaches the net what the search found. Plyground's
search is Gumbel AlphaZero's (Danihelka and others, 2022), which learns from few simulations.
"""

import argparse
import tempfile
import time
from collections import deque
from typing import Any, Protocol

import numpy as np
import plyground
from numpy.typing import NDArray

Array = NDArray[Any]
GAME, SIDE, ACTIONS = "othello:size=6", 6, 37
GAMES, SIMS, BATCH, CHANNELS = 256, 16, 256, 32
# The generations that are learned from, and how often each new position is drawn.
REPLAY, REUSE = 8, 3


class Net(Protocol):
    def __call__(self, observations: Array, masks: Array) -> tuple[Array, Array]: ...
    def learn(self, observations: Array, masks: Array, policies: Array, values: Array) -> float: ...


class TorchNet:
    def __init__(self, seed: int) -> None:
        # Imported here, so that the loop below also serves a net from another library.
        import torch

        torch.manual_seed(seed)
        nn, layers = torch.nn, []
        for inputs in (3, CHANNELS, CHANNELS):
            layers += [nn.Conv2d(inputs, CHANNELS, 3, padding=1), nn.BatchNorm2d(CHANNELS), nn.ReLU()]
        # The outputs are a logit for each action, and then the value's.
        head = [nn.Flatten(), nn.Linear(CHANNELS * SIDE**2, 128), nn.ReLU(), nn.Linear(128, ACTIONS + 1)]
        self.torch, self.layers = torch, nn.Sequential(*layers, *head).to(memory_format=torch.channels_last)
        self.optimiser = torch.optim.AdamW(self.layers.parameters(), 2e-3)

    def __call__(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        with self.torch.inference_mode():
            outputs = self.layers.eval()(self.torch.from_numpy(observations))
        return outputs[:, -1].tanh().numpy(), outputs[:, :-1].numpy()

    def learn(self, observations: Array, masks: Array, policies: Array, values: Array) -> float:
        seen, legal, policy, value = map(self.torch.from_numpy, (observations, masks, policies, values))
        outputs = self.layers.train()(seen)
        log_prior = outputs[:, :-1].masked_fill(~legal, -1e9).log_softmax(1)
        loss = (outputs[:, -1].tanh() - value).square().mean() - (policy * log_prior).sum(1).mean()
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        return float(loss.item())


def play(net: Net, seed: int) -> list[Array]:
    """A generation's observations, masks, improved policies and value targets."""
    with tempfile.TemporaryDirectory() as folder:
        played = plyground.selfplay(GAME, net, out=folder, games=GAMES, sims=SIMS, lambda_=0.8, seed=seed)
        shards = [dict(np.load(path)) for path in played["shards"]]
    return [np.concatenate([s[name] for s in shards]) for name in ("observations", "masks", "policies", "values")]


def mirrored(batch: list[Array], symmetry: int) -> list[Array]:
    """The batch under one of the board's eight symmetries. The pass, which is the last action, stays."""
    board = np.rot90(np.arange(SIDE**2).reshape(SIDE, SIDE), symmetry)
    cells = (board.T if symmetry >= 4 else board).ravel()
    observations, masks, policies, values = batch
    planes = observations.reshape(len(values), -1, SIDE**2).take(cells, 2).reshape(observations.shape)
    actions = [*cells, SIDE**2]
    return [planes.astype(np.float32), masks.take(actions, 1), policies.take(actions, 1), values]


def generation(net: Net, replay: deque[list[Array]], random: np.random.Generator) -> float:
    """Plays and learns, and returns the mean loss."""
    replay.append(play(net, int(random.integers(2**32))))
    arrays, losses = [np.concatenate(parts) for parts in zip(*replay, strict=True)], []
    for _ in range(REUSE * len(replay[-1][0]) // BATCH):
        rows = random.integers(len(arrays[0]), size=BATCH)
        losses.append(net.learn(*mirrored([array[rows] for array in arrays], int(random.integers(8)))))
    return float(np.mean(losses))


def against_uct(net: Net, games: int, sims: int = 100) -> dict[str, Any]:
    players = [f"mcts:sims={sims},model=net,batch=8", f"mcts:sims={sims}"]
    return dict(plyground.evaluate(GAME, players, games=games, networks={"net": net}, threads=16)["players"][0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="AlphaZero on 6x6 Othello")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    arguments, began = parser.parse_args(), time.monotonic()
    net, random = TorchNet(arguments.seed), np.random.default_rng(arguments.seed)
    replay: deque[list[Array]] = deque([], REPLAY)
    while time.monotonic() < began + 60 * arguments.minutes:
        print(f"loss {generation(net, replay, random):.3f} after {time.monotonic() - began:.0f} s", flush=True)
    result = against_uct(net, 400)
    print("{:.3f} against plain mcts (95% interval {:.3f} to {:.3f})".format(result["score"], *result["score_ci"]))
