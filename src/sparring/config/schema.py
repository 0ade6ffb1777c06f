"""Every config key, beside its default. docs/config.md is generated from this file."""

import math
import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from sparring.config.architectures import ARCHITECTURES, Architecture
from sparring.config.recipes import RECIPES, Recipe

Fraction = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=1, le=10**12)]
Buckets = Annotated[int, Field(ge=1, le=20_000)]

MAX_SIMULATIONS = 1_000_000
MAX_OPENING_MOVES = 40
MAX_STAGES = 64
MAX_WIDTH, MAX_BLOCKS = 4096, 64
STALE_BROADCASTS = 10


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _read_as_meant(cls, value: Any, info: ValidationInfo) -> Any:
        """Choices ignore case, and YAML's `yes` is never taken for the number 1."""
        field = cls.model_fields[str(info.field_name)]
        if isinstance(value, bool) and field.annotation is not bool:
            raise ValueError("a yes or no does not fit here")
        is_choice = get_origin(field.annotation) is Literal
        return value.lower() if is_choice and isinstance(value, str) else value

    @field_validator("*", mode="wrap")
    @classmethod
    def _read_exponent(cls, value: Any, validate: Callable[[Any], Any]) -> Any:
        """2e6 is a whole number, though YAML 1.1 hands it over as text."""
        try:
            return validate(value)
        except ValueError:
            if isinstance(value, str) and re.fullmatch(r"\d+(\.\d*)?[eE]\+?\d\d?", value):
                return validate(float(value))
            raise


class NetworkConfig(Section):
    """The policy and value network. A run may be resumed with another, which catches up first."""

    kind: Literal[
        "pattern", "found", "mlp", "sparse", "resnet", "linear", "value", "table", "custom"
    ] = "pattern"
    """`pattern` looks up groups of cells in tables, and learns fastest on a CPU. `mlp` is
    the same without the tables. `sparse` has one layer over the pieces on their squares, and plays
    chess or checkers by alpha-beta. `resnet` is convolutional, with global pooling. `linear` only
    adds up the tables' entries, or a built-in game's own features if it has any, and `value` puts
    one hidden layer over those. These two learn as the `linear` section says. `custom` is `module`.
    `found` starts as `mlp`, and becomes `pattern` with groups that it finds in the run's games.
    `table` is no network: it has a row for each bucket of the `abstraction`, which `solver` fills.
    """
    module: str | None = None
    """Your own `torch.nn.Module`, as `FILE.py:CLASS`. Setting it makes the kind `custom`."""
    width: int = Field(384, ge=8, le=MAX_WIDTH)
    """Units in each layer, or channels in a ResNet, before any `growth`."""
    blocks: int = Field(2, ge=1, le=MAX_BLOCKS)
    """Residual blocks, before any `growth`."""
    embedding: int = Field(8, ge=1, le=128)
    """Numbers that the pattern network learns for each arrangement of a pattern."""
    symmetric: bool = True
    """Tie the pattern network's weights, so that it plays the same on a turned or mirrored board.
    `width` must then be a multiple of the game's symmetries, which for Othello are 8."""
    stages: int = Field(2, ge=1, le=MAX_STAGES)
    """A linear model has separate weights for this many stages, by the pieces on the board. In
    backgammon the last one is the race."""
    patterns: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    """Groups of cells, such as `a1 b1 a2 b2`; their symmetric images are added. A group has up to
    10 cells, or fewer with more kinds of piece: 6 in checkers. Null takes the game's own."""
    pieces: Annotated[int, Field(ge=1)] | None = None
    """How many of the observation's first planes the patterns read, one for each kind of piece.
    Null takes the game's `pieces`, and `found` works it out if the game does not say."""

    @property
    def architecture(self) -> Architecture:
        return ARCHITECTURES[self.kind](self)

    @property
    def title(self) -> str:
        """Its kind, and its blocks times its width."""
        return self.kind + f" {self.blocks}x{self.width}" * self.architecture.has_blocks


class SearchConfig(Section):
    """The tree search in self-play."""

    algorithm: Literal["gumbel", "puct", "none"] = "gumbel"
    """`gumbel` pays at a few dozen simulations, `puct` at hundreds. With `none`, moves are drawn
    from the policy, which learns as the `gradient` section says."""
    simulations: int = Field(64, ge=1, le=MAX_SIMULATIONS)
    """Simulations for each move, before any `growth`, while the learner keeps up."""
    deepen: bool = True
    """Actors that play faster than the learner can train search deeper, instead of waiting."""
    max_simulations: int = Field(100_000, ge=1, le=MAX_SIMULATIONS)
    """The most that deepening and growth lead to. At or below `simulations`, they are fixed."""
    prior_floor: float = Field(0.0, ge=0, le=0.5)
    """This share of every prior is spread evenly over the legal moves, so that a move which the
    network dislikes is still looked at."""
    decided_value: float = Field(1.0, gt=0, le=1)
    """Saves time on decided games. When four searches in a row value one side above this, the rest
    is played at two simulations a move and not trained on. One game in six is always played in
    full. 1 turns this off."""
    root_moves: int = Field(8, ge=2, le=256)
    """Gumbel: moves drawn at the root for sequential halving."""
    visit_offset: NonNegative = 50.0
    """Gumbel: the paper's c_visit, in sigma(q) = (c_visit + most visits) c_scale q."""
    value_scale: float = Field(0.4, gt=0, le=100)
    """Gumbel: the paper's c_scale, for q in [-1, 1]."""
    c_puct: Positive = 1.5
    """PUCT: the weight of the prior against the value."""
    fpu_reduction: NonNegative = 0.2
    """PUCT: how far below its parent an unvisited move is valued."""
    dirichlet_alpha: float = Field(0.8, ge=0.01, le=100)
    """PUCT: concentration of the noise at the root."""
    dirichlet_fraction: Fraction = 0.25
    """PUCT: the share of the root's prior that is noise."""
    sampled_moves: int = Field(20, ge=0, le=1000)
    """PUCT: until this move of the game, moves are drawn in proportion to their visits."""
    temperature: float = Field(1.0, ge=1, le=100)
    """The root's logits are divided by this. Each target builds on the last policy, so at 1 the
    smallest preference keeps growing. Above 1 the policy learns how good every move is."""
    opening_temperature: float = Field(2.0, ge=1, le=100)
    """Takes the place of `temperature` early in a game, or only one opening would be played."""
    opening_value_scale: float = Field(0.12, gt=0, le=100)
    """Gumbel: takes the place of `value_scale` early in a game. With the full scale, a network that
    can tell good openings apart soon plays only the very best."""
    opening_plies: int = Field(12, ge=0, le=1000)
    """For how many moves of a game those two last."""


class ActorsConfig(Section):
    """The self-play processes."""

    count: Count | None = None
    """Actors, one CPU each. Null follows the CPUs, less one for each of a CPU learner's threads
    after its first, as machines join and go. On a cluster a number is the most, and may be
    more than it has yet."""
    inference: Literal["auto", "local", "server"] = "auto"
    """With `server`, each GPU has a server that evaluates the leaves of its machine's actors, and
    with no GPU the learner has one on the CPU. With `local`, and on a machine that has no server,
    each actor evaluates its own. `auto` is `server` where a GPU is faster at it than the CPUs."""
    device: Literal["cpu", "cuda"] = "cpu"
    """`cuda` means `inference: server`, and refuses to run without a GPU."""
    opening_moves: int = Field(12, ge=0, le=MAX_OPENING_MOVES)
    """Games start after 0 to this many random moves. Without them, play narrows to a few lines."""
    lost_starts: Fraction = 0.3
    """Up to this share of games instead start inside a game that the network has just lost to a
    generated style. This teaches it the positions that weak and odd players lead it into."""
    level_starts: Fraction = 0.0
    """This share of games start a random move or two away from a recent game, where the network
    cannot tell who is winning. A strong network learns little from games that are decided."""
    max_games_in_flight: int = Field(128, ge=1, le=16384)
    """The most games an actor plays at once, which is also its batch size, or with a server twice
    that. With many more, the trees push a small network out of the CPU's cache. In the
    integer kernel, a game of your own plays at most 32."""
    game_seconds: Positive = 45.0
    """With a slow network an actor plays fewer games at once, to finish each in about this time."""
    int8: bool = True
    """Play with 8-bit weights, several times as fast as floats."""
    int8_tolerance: Positive = 0.08
    """An actor uses the float weights of any version whose int8 value or policy (in total
    variation) is off by more than this on average. A server checks its fp16 weights alike."""

    @model_validator(mode="after")
    def _inference_fits_the_device(self) -> Self:
        if self.device == "cuda" and self.inference == "local":
            raise ValueError("device is cuda, which needs a server, but inference is local")
        return self

    @property
    def wants_server(self) -> bool:
        """Whether the config asks for one, and does not leave it to the run."""
        return self.device == "cuda" or self.inference == "server"


class ReplayConfig(Section):
    """Stored games, and the window of recent ones that the learner samples."""

    orientations: int = Field(1, ge=1, le=8)
    """In how many randomly drawn symmetries each game is stored. The learner draws a fresh one for
    every sample whatever this is."""
    window_positions: Count = 3_000_000
    """The most positions in the window."""
    window_fraction: float = Field(0.4, gt=0, le=1)
    """Until it is full, the window is this share of all positions so far."""
    min_positions: Count = 8_000
    """Training starts at this many positions, and the window is never smaller."""
    held_out: float = Field(0.01, ge=0, le=0.5)
    """This share of the games is never trained on, and the losses on them are shown beside the
    training losses. A gap between the two means that the network is learning games by heart."""
    commit_seconds: Positive = 8.0
    """How often finished games are made durable. A crash loses no more than this."""
    disk_budget_gb: Positive = 10.0
    """Beyond this size the oldest segments are deleted."""

    @model_validator(mode="after")
    def _window_can_start(self) -> Self:
        if self.min_positions > self.window_positions:
            raise ValueError(
                f"min_positions ({self.min_positions}) is more than "
                f"window_positions ({self.window_positions})"
            )
        return self


class LearnerConfig(Section):
    """Gradient descent, with AdamW and Muon."""

    device: Literal["auto", "cpu", "cuda"] = "auto"
    """`auto` takes a GPU if Ray has one that works. `cuda` refuses to run without."""
    cuda_graphs: bool = True
    """On a GPU, run each update and each of a server's batches as one CUDA graph."""
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    """`auto` is bf16 where the hardware has it, fp16 with loss scaling on older GPUs such as the
    T4, and otherwise fp32."""
    threads: Count | None = None
    """CPU threads. Null is one beside a GPU, and otherwise a third of the CPUs, up to 8. A table
    takes all of its machine's."""
    batch_size: int = Field(512, ge=2, le=65536)
    """Positions in each step, or for a table, deals."""
    max_joined_steps: int = Field(4, ge=1, le=64)
    """Up to this many steps are joined into one update with a larger batch, which is quicker and
    steadier. At step t it joins sqrt(1 + 16 t / decay_steps), or if that is more, a 64th of the
    steps that the games earn in a second. Below this limit it is rounded down to a power of two."""
    learning_rate: Positive = 3e-3
    """The rate at step t is this times min(1, t / warmup_steps) / sqrt(1 + t / decay_steps)."""
    table_rate: Positive = 4.0
    """The pattern tables, whose rows are seldom read, learn this many times as fast."""
    muon: bool = True
    """Train the hidden layers of a built-in network with Muon."""
    warmup_steps: Count = 50
    """See `learning_rate`."""
    decay_steps: Count = 4_000
    """See `learning_rate`."""
    weight_decay: NonNegative = 0.02
    """Decay of everything but biases and normalisation."""
    averaging: Fraction = 0.04
    """The weights that play are a running average over this share of the steps so far. It does
    the work of a final decay of the rate, at every step, so a run needs no planned end."""
    max_averaging_steps: Count = 2_000
    """The longest that average gets."""
    value_lambda: Fraction = 0.85
    """The value target is a lambda-return of search values: 1 is the game's result alone, and 0
    the position's own search value."""
    value_weight: NonNegative = 1.5
    """Weight of the value loss; the policy loss has 1."""
    ownership_weight: NonNegative = 1.0
    """Weight of the loss on who ends up with each cell."""
    margin_weight: NonNegative = 0.5
    """Weight of the loss on the final margin."""


class GrowthConfig(Section):
    """A small network and a short search learn fastest at first, and larger ones get further."""

    steps: Count = 96_000
    """The run first grows at this step, and again whenever its steps have doubled."""
    times: int = Field(4, ge=0, le=20)
    """How often it grows. 0 keeps it as it began."""
    width: float = Field(1.33, ge=1, le=4)
    """Each time, a pattern network, an MLP or a ResNet gets about this many times as wide. Setting
    `network.width` makes this 1, unless you set both."""
    blocks: float = Field(1.0, ge=1, le=4)
    """Each time, it also gets about this many times as deep. Setting `network.blocks` makes this 1,
    unless you set both."""
    simulations: float = Field(1.5, ge=1, le=10)
    """Each time, the simulations are multiplied by this. Setting `search.simulations` makes this
    1, unless you set both."""
    bootstrap: float = Field(1.0, ge=1, le=10)
    """Each time, 1 - `learner.value_lambda` is multiplied by this. A young search's values lag far
    behind the results, and a mature one's are less noisy than they are. Setting
    `learner.value_lambda` makes this 1, unless you set both."""
    patterns_after: Count = 100_000
    """With `network.kind: found`, the run finds its patterns after this many positions."""


class LinearConfig(Section):
    """The classic learners, for `network.kind: linear` or `value`. See docs/classic.md."""

    rule: Literal["monte-carlo", "td0", "td-lambda", "td-root", "td-leaf", "treestrap"] = (
        "td-lambda"
    )
    """What is updated towards what."""
    depth: int = Field(2, ge=1, le=6)
    """Of the search in self-play and in the rules, in whole turns. 1 is greedy over afterstates."""
    epsilon: Fraction = 0.05
    """The share of self-play's moves that are random."""


class GradientConfig(Section):
    """The policy gradient, for `search.algorithm: none`. Its weights are in standard deviations of
    the game's results. See docs/hidden.md."""

    exact: bool = False
    """Compute the gradient from the game's whole tree, instead of from the games' results. It is
    the default where the tree is small enough, and brings other defaults for many keys."""
    magnet: NonNegative = 0.3
    """How hard the policy is pulled towards its own running average (`learner.averaging`), or with
    `exact` towards the network. With too little it goes round in circles, and with too much it
    learns slowly."""
    barrier: NonNegative = 0.3
    """How hard it is pulled towards random play, which is also about what that costs a player in a
    game. It keeps poor actions in play, so that the replies to them are learnt too."""
    barrier_steps: Count = 200
    """At step t the barrier is divided by sqrt(1 + t / barrier_steps)."""

    def barrier_at(self, step: int) -> float:
        return self.barrier / math.sqrt(1 + step / self.barrier_steps)


class AbstractionConfig(Section):
    """How hold'em is shrunk, for `network.kind: table`. It cannot change on a resume. See
    docs/poker.md."""

    method: Literal["distribution", "strength"] = "distribution"
    """`strength` buckets hands by their expected hand strength. `distribution` does so by the earth
    mover's distance between the distributions of that strength."""
    flop: Buckets | None = 1000
    """Buckets on the flop. Null merges only hands that differ in the names of their suits."""
    turn: Buckets = 1000
    """Buckets on the turn."""
    river: Buckets = 1000
    """Buckets on the river."""
    recall: Annotated[int, Field(ge=0, le=3)] | None = None
    """Null remembers all the betting. With a number, a player knows of the earlier rounds only who
    is still in, about how large the pot is, and who raised last in that many of them."""

    @property
    def buckets(self) -> tuple[int | None, ...]:
        return self.flop, self.turn, self.river


class SolverConfig(Section):
    """How a table is filled."""

    method: Literal["cfr", "mccfr", "smooth-uct", "uct"] = "cfr"
    """`cfr` is the quickest form of CFR for the game. `mccfr` is Monte Carlo CFR by external
    sampling, which suits any. It cannot change on a resume."""
    exploration: Positive = 0.2
    """UCT: UCB's constant is this times the pot plus half of what may still be bet."""
    memory_gb: Positive = 2.0
    """The budget for the table. A config that needs more is refused."""


class PacingConfig(Section):
    """How self-play and training wait for each other."""

    reuse: Positive = 3.0
    """Samples trained for each position played. The learner waits rather than exceed it."""
    max_lag_steps: Count = 300
    """Actors wait while the learner owes more steps than this. Games that they have already been
    asked for still arrive, which can add up to `max_staleness_steps` more."""
    publish_steps: Count = 200
    """The most steps between broadcasts of the weights. A young run broadcasts more often."""
    max_staleness_steps: Count | None = None
    """The most steps, on average, between the weights that play a move and the learner when that
    game reaches it. Among many actors, each plays fewer games at once to keep within this. Null is
    ten times `publish_steps`."""

    @property
    def staleness_limit(self) -> int:
        return self.max_staleness_steps or STALE_BROADCASTS * self.publish_steps

    @model_validator(mode="after")
    def _weights_can_be_that_fresh(self) -> Self:
        if self.staleness_limit < 2 * self.publish_steps:
            raise ValueError(
                f"max_staleness_steps ({self.max_staleness_steps}) is less than twice "
                f"publish_steps ({self.publish_steps})"
            )
        return self


class CheckpointsConfig(Section):
    """When checkpoints are saved. One is also saved whenever a run stops."""

    seconds: Positive = 30.0
    """The shortest interval."""
    growth: Fraction = 0.05
    """The interval grows to this share of the time trained so far."""
    max_seconds: Positive = 600.0
    """The interval grows no further than this."""
    keep: Annotated[int, Field(ge=2)] | None = 20
    """This many of the newest are all kept, and ever fewer of the older ones, with `best`. Null
    keeps all."""

    def interval(self, seconds_trained: float) -> float:
        return max(self.seconds, min(self.growth * seconds_trained, self.max_seconds))


class EvaluatorConfig(Section):
    """Measuring checkpoints."""

    workers: int = Field(1, ge=0, le=256)
    """Checkpoints evaluated at one time. 0 turns evaluation off."""
    cpu_share: float = Field(0.12, gt=0, le=1)
    """Checkpoints are skipped to keep evaluation within this share of the run's CPUs. A launch
    always evaluates its first, and its last if it reaches its limit."""
    league: Annotated[tuple[str, ...], Field(min_length=1, max_length=100)] | None = None
    """The fixed opponents, written as for `sparring match`. Null is the game's standard league."""
    extra_opponents: tuple[str, ...] = Field((), max_length=100)
    """More of them, such as an outside engine or another run's checkpoint."""
    league_pairs: int = Field(192, ge=1, le=100_000)
    """Openings for each checkpoint, each played from both sides. Each opponent gets at least two,
    and the rest go to the closest matchups. One that is usually beaten still gets a twelfth of this
    number, so that an upset can show. Weak bots also get a quarter of it with no search."""
    direct_pairs: int = Field(48, ge=1, le=10_000)
    """Openings against the checkpoint before. Two earlier ones get half as many each. The one with
    half the training gets as many, or with `limit.plateau` at least `league_pairs`."""
    rematch_factor: float = Field(3.0, ge=0, le=100)
    """While an alarm's test is undecided, it gets more pairs of games: at most this many times
    `league_pairs` for each checkpoint."""
    simulations: int = Field(16, ge=1, le=MAX_SIMULATIONS)
    """The checkpoint's simulations for each move. League Elo compares only at equal values."""


class ResponseConfig(Section):
    """What the run does about an alarm."""

    enabled: bool = True
    """Explore more while an alarm holds. Alarms are reported either way."""
    extra_opening_moves: int = Field(12, ge=0, le=MAX_OPENING_MOVES)
    """Added to `actors.opening_moves` by each exploration boost, up to 40 in all."""
    extra_opening_temperature: float = Field(1.0, ge=0, le=10)
    """Added to `search.opening_temperature` by each exploration boost."""
    extra_lost_starts: Fraction = 0.15
    """An `upset` is answered differently: this is added to `actors.lost_starts`, and many of those
    games come from generated styles that play like the opponent."""
    max_raises: int = Field(2, ge=0, le=10)
    """The most exploration boosts in the life of the run. Upsets have this many, and so do the
    other alarms together."""
    patience: Count = 6
    """Checkpoints that a boost is given to work before the next."""


class FaultsConfig(Section):
    """When a role is restarted, and when the run gives up."""

    heartbeat_seconds: float = Field(120.0, ge=3)
    """A role that is at work and shows no sign of life for this long is hung, and is restarted."""
    max_restarts: int = Field(5, ge=0, le=1000)
    """Of one role with no progress in between. One more failure stops the run."""


class PrometheusConfig(Section):
    """The metrics endpoint, on the coordinator's machine."""

    enabled: bool = True
    """Serve `/metrics` while the run trains."""
    host: str = "127.0.0.1"
    """The address to listen on. The endpoint has no password."""
    port: int = Field(9464, ge=0, le=65535)
    """If it is busy the run takes another, which `sparring status` shows. 0 takes any."""


class WandbConfig(Section):
    """Logging to Weights & Biases. Its own variables, such as WANDB_MODE, apply too."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    enabled: bool = False
    """Nothing is sent unless this is set."""
    project: str = "sparring"
    """The wandb project. If it is left alone, WANDB_PROJECT sets it."""
    entity: str | None = None
    """The team or user. Null is the account's default."""
    name: str | None = None
    """The run's name in wandb. Null is the name of its folder."""
    id: Annotated[str, Field(pattern=r"^[\w-]{1,64}$")] | None = None
    """The wandb run to continue. Null draws a new one, which `run.json` records."""


class LimitConfig(Section):
    """`train` or `resume` stops at the first of these that it meets. With none, Ctrl-C stops it."""

    minutes: Positive | None = None
    """Minutes of training in this launch, as `--minutes`."""
    games: Count | None = None
    """Games played in this launch, or read with `--replay`, as `--games`."""
    plateau: Positive | None = None
    """Stop once the last doubling of the run's training time has clearly bought less than this
    many Elo, such as 30."""
    elo: Positive | None = None
    """Stop once the recent checkpoints, taken together, are clearly above this league Elo."""


class Config(Section):
    """What is played."""

    game: str = "othello"
    """The game, as for `--game`. It brings defaults of its own for many keys, and
    cannot change when a run is resumed."""
    seed: Annotated[int, Field(ge=0, lt=2**53)] | None = None
    """Seeds the first weights, self-play and sampling. Null draws one, which `run.json` records.
    Runs with one seed still differ, because actors and learner do not move in step."""
    tables: str | None = None
    """A folder of endgame tables for self-play, which every machine must have at this path."""
    network: NetworkConfig = NetworkConfig()
    search: SearchConfig = SearchConfig()
    actors: ActorsConfig = ActorsConfig()
    replay: ReplayConfig = ReplayConfig()
    learner: LearnerConfig = LearnerConfig()
    growth: GrowthConfig = GrowthConfig()
    linear: LinearConfig = LinearConfig()
    gradient: GradientConfig = GradientConfig()
    abstraction: AbstractionConfig = AbstractionConfig()
    solver: SolverConfig = SolverConfig()
    pacing: PacingConfig = PacingConfig()
    checkpoints: CheckpointsConfig = CheckpointsConfig()
    evaluator: EvaluatorConfig = EvaluatorConfig()
    response: ResponseConfig = ResponseConfig()
    faults: FaultsConfig = FaultsConfig()
    prometheus: PrometheusConfig = PrometheusConfig()
    wandb: WandbConfig = WandbConfig()
    limit: LimitConfig = LimitConfig()

    @field_validator("game")
    @classmethod
    def _built_in_names_ignore_case(cls, game: str) -> str:
        return game.lower() if game.isalnum() else game

    @property
    def recipe(self) -> Recipe:
        fitting = (each for each in RECIPES if self.search.algorithm in each.algorithms)
        return next(recipe for recipe in fitting if recipe.trains(self.network))

    @property
    def positions_per_step(self) -> float:
        """The new positions that earn one step of training."""
        return self.learner.batch_size / self.pacing.reuse
