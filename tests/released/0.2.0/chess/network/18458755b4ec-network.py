"""A network of your own: sparring train --set network.module=examples/network.py:Convolutions"""

from torch import Tensor, nn

from sparring.config.schema import NetworkConfig
from sparring.games import Game

CHANNELS = 16


class Convolutions(nn.Module):
    def __init__(self, game: Game, config: NetworkConfig) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(game.planes, CHANNELS, 3, padding=1),
            nn.BatchNorm2d(CHANNELS),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(CHANNELS * game.rows * game.columns, config.width),
            nn.ReLU(),
        )
        self.policy = nn.Linear(config.width, game.actions)
        self.value = nn.Linear(config.width, 1)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        x = self.body(planes)
        return self.policy(x), self.value(x)
