"""The loss that training lowers, and the figures that show its progress."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from .model import SCORE_UNIT, Outputs

#: The policy and the outcome have a weight of 1. Scores are in points, and ownership is a mean over the board.
_OWNERSHIP_WEIGHT, _SCORE_WEIGHT, _DEVIATION_WEIGHT, _LEAD_WEIGHT = 20.0, 0.015, 0.02, 0.08
#: An error of more points than this counts only in proportion.
_HUBER_POINTS = 6.0
#: The log odds of a win change by at least this much for each unit of its probability.
_LOG_ODDS_SLOPE = 4.0


def loss(outputs: Outputs, batch: dict[str, Tensor], centring: float) -> Tensor:
    """The mean over a batch.

    At a high rate, each step shifts the lead of all positions alike by several points, and mending that shift would
    take most of the gradient. So the share `centring` of the batch's mean error is taken off each error.
    """
    (score, variance, lead), weights = batch["score"].unbind(1), batch["weights"].unbind(1)

    def shift(errors: Tensor, weights: Tensor) -> Tensor:
        return centring * (errors * weights).sum() / weights.sum().clamp_min(1e-6)

    def centred(errors: Tensor, weights: Tensor) -> Tensor:
        return errors - shift(errors, weights)

    score_error = centred(SCORE_UNIT * outputs.score[:, 0] - score, weights[2])
    lead_error = centred(SCORE_UNIT * outputs.score[:, 2] - lead, weights[3])
    win_shift = _LOG_ODDS_SLOPE * shift(outputs.outcome.softmax(1)[:, 0] - batch["outcome"][:, 0], weights[1])
    outcome = outputs.outcome - functional.pad(win_shift[None], (0, 2))
    deviation = SCORE_UNIT * functional.softplus(outputs.score[:, 1]) + 0.1
    # The negative log-likelihood of a normal distribution, over the target's own distribution.
    deviation_loss = deviation.log() + (variance + score_error.detach() ** 2) / (2 * deviation**2)
    owned = (1 + batch["ownership"]) / 2
    ownership = functional.binary_cross_entropy_with_logits(2 * outputs.ownership, owned, reduction="none").mean(1)
    terms = (
        _cross_entropy(outputs.policy, batch["policy"]),
        _cross_entropy(outcome, batch["outcome"]),
        _OWNERSHIP_WEIGHT * ownership + _SCORE_WEIGHT * _huber(score_error) + _DEVIATION_WEIGHT * deviation_loss,
        _LEAD_WEIGHT * _huber(lead_error),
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


def _huber(errors: Tensor) -> Tensor:
    return functional.smooth_l1_loss(errors, torch.zeros_like(errors), reduction="none", beta=_HUBER_POINTS)
