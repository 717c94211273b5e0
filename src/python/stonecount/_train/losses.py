"""The loss that training lowers, and the figures that show its progress."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from .model import SCORE_UNIT, Outputs

#: The policy and the outcome have a weight of 1. Scores are in points, and ownership is a mean over the board.
_OWNERSHIP_WEIGHT, _SCORE_WEIGHT, _DEVIATION_WEIGHT, _LEAD_WEIGHT = 20.0, 0.01, 0.02, 0.03
#: An error of more points than this counts only in proportion.
_HUBER_POINTS = 3.0


def loss(outputs: Outputs, batch: dict[str, Tensor]) -> Tensor:
    """The mean over a batch."""
    (score, variance, lead), weights = batch["score"].unbind(1), batch["weights"].unbind(1)
    mean = SCORE_UNIT * outputs.score[:, 0]
    deviation = SCORE_UNIT * functional.softplus(outputs.score[:, 1]) + 0.1
    # The negative log-likelihood of a normal distribution, over the target's own distribution.
    deviation_loss = deviation.log() + (variance + (score - mean.detach()) ** 2) / (2 * deviation**2)
    owned = (1 + batch["ownership"]) / 2
    ownership = functional.binary_cross_entropy_with_logits(2 * outputs.ownership, owned, reduction="none").mean(1)
    terms = (
        _cross_entropy(outputs.policy, batch["policy"]),
        _cross_entropy(outputs.outcome, batch["outcome"]),
        _OWNERSHIP_WEIGHT * ownership + _SCORE_WEIGHT * _huber(mean, score) + _DEVIATION_WEIGHT * deviation_loss,
        _LEAD_WEIGHT * _huber(SCORE_UNIT * outputs.score[:, 2], lead),
    )
    return (torch.stack(terms) * torch.stack(weights)).sum(0).mean()


def figures(outputs: Outputs, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Each figure's values, for the examples that have its target."""
    has_policy, has_outcome, has_ownership, has_lead = (batch["weights"] > 0).unbind(1)
    target = batch["policy"]
    return {
        "policy_loss": _cross_entropy(outputs.policy, target)[has_policy],
        "top_move": (outputs.policy.argmax(1) == target.argmax(1))[has_policy].float(),
        "value_loss": _cross_entropy(outputs.outcome, batch["outcome"])[has_outcome],
        "winner": (outputs.outcome.argmax(1) == batch["outcome"].argmax(1))[has_outcome].float(),
        "lead_error": (SCORE_UNIT * outputs.score[:, 2] - batch["score"][:, 2]).abs()[has_lead],
        "ownership_error": (outputs.ownership.tanh() - batch["ownership"]).abs().mean(1)[has_ownership],
    }


def _cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    return functional.cross_entropy(logits, target, reduction="none")


def _huber(points: Tensor, target: Tensor) -> Tensor:
    return functional.smooth_l1_loss(points, target, reduction="none", beta=_HUBER_POINTS)
