"""The loss of each head."""

from torch import Tensor
from torch.nn import functional

from sparring.learner.window import Samples
from sparring.models.networks.network import MARGIN_UNIT, Heads

MASKED_LOGIT = -1e9  # finite, so that a zero target times its log-probability is zero


def head_losses(heads: Heads[Tensor], samples: Samples) -> Heads[Tensor]:
    """Each head's mean loss, in fp32 whatever the network ran in. The logits are of its actions."""
    logits = heads.policy.float().masked_fill(~samples.legal, MASKED_LOGIT)
    policy = -(samples.policy * logits.log_softmax(dim=1)).sum(dim=1).mean()
    value = _cross_entropy(heads.value.float().squeeze(1), samples.value)
    if heads.ownership is None or heads.margin is None:
        return Heads(policy, value)
    ownership = _cross_entropy(heads.ownership.float(), samples.ownership)
    lead = samples.margin / (MARGIN_UNIT * heads.ownership.shape[1])
    return Heads(policy, value, ownership, functional.huber_loss(heads.margin.float()[:, 0], lead))


def _cross_entropy(x: Tensor, target: Tensor) -> Tensor:
    """Between tanh(x) and a target in [-1, 1], both read as chances: (1 + tanh x) / 2 = s(2x)."""
    return functional.binary_cross_entropy_with_logits(2 * x, (1 + target) / 2)
