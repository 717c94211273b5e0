//! From a network's raw outputs to probabilities and points.

use super::features::Features;
use super::model::{Network, RawOutputs};

/// What a network says of a position, **from the side of the player to move**.
///
/// Points are numbered `row * width + column` from the top left of the real board, whatever symmetry was used.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The probability of a move on each point, then of a pass. Illegal moves have none, and the rest sum to 1.
    pub policy: Vec<Option<f32>>,
    /// The probability of a win. A draw counts half as a win and half as a loss.
    pub win: f32,
    /// The probability of a loss.
    pub loss: f32,
    /// The probability that a long cycle leaves the game without a result.
    pub no_result: f32,
    /// The points by which the komi would have to change to make the game even.
    pub lead: f32,
    /// The expected final score in self-play.
    pub score_mean: f32,
    /// The standard deviation of that score.
    pub score_stdev: f32,
    /// The expected final owner of each point, from 1 for the mover to -1 for the opponent.
    pub ownership: Vec<f32>,
    /// Networks have this from version 9 on.
    pub uncertainty: Option<Uncertainty>,
}

/// How far a network expects its own judgment to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uncertainty {
    /// How long the game will stay undecided, in no fixed unit. KataGo calls it `varTimeLeft`.
    pub variance_time: f32,
    /// The expected error of `win - loss` against a short search.
    pub value_error: f32,
    /// The expected error of the score against a short search.
    pub score_error: f32,
}

impl Evaluation {
    pub(super) fn new(network: &Network, features: &Features, raw: &RawOutputs, optimism: f32) -> Evaluation {
        let (size, scales) = (features.size(), network.scales);
        let as_seen = |point| features.symmetry().apply(point, size);

        let optimism = if network.version() >= 12 { optimism } else { 0.0 };
        let logit = |channels: &[f32]| channels[0] + optimism * (channels.get(1).unwrap_or(&0.0) - channels[0]);
        let on_points =
            (0..size.points()).map(|point| features.is_legal(point).then(|| logit(&raw.policy[as_seen(point)].0)));
        let mut policy: Vec<_> = on_points.chain([Some(logit(&raw.pass))]).collect();
        softmax(&mut policy);

        let mut outcome =
            [Some(raw.outcome[0]), Some(raw.outcome[1]), features.may_have_no_result().then_some(raw.outcome[2])];
        softmax(&mut outcome);
        let [win, loss, no_result] = outcome.map(Option::unwrap_or_default);

        // The raw scores suppose a result. A game without one counts as a score of zero.
        let decided = 1.0 - no_result;
        let (mean, stdev) = (raw.score[0] * scales.score_mean, softplus(raw.score[1]) * scales.score_stdev);
        let score_stdev = (decided * (stdev * stdev + no_result * mean * mean)).sqrt();
        let error = |raw: f32, scale: f32, scale_in_version_9: f32| match network.version() {
            ..10 => softplus(raw) * scale_in_version_9,
            10..14 => (softplus(raw) * scale).sqrt(),
            14.. => softplus(raw / 2.0) * scale.sqrt(),
        };
        let uncertainty = (network.version() >= 9).then(|| Uncertainty {
            variance_time: softplus(raw.score[3]) * scales.variance_time,
            value_error: error(raw.score[4], scales.value_error, 1.0),
            score_error: error(raw.score[5], scales.score_error, 10.0),
        });
        let ownership = (0..size.points()).map(|point| raw.ownership[as_seen(point)].0[0].tanh()).collect();
        let (lead, score_mean) = (decided * raw.score[2] * scales.lead, decided * mean);
        Evaluation { policy, win, loss, no_result, lead, score_mean, score_stdev, ownership, uncertainty }
    }

    /// The probability of a win, where a game without a result counts half.
    pub fn win_probability(&self) -> f32 {
        self.win + self.no_result / 2.0
    }

    /// The three numbers of [`Uncertainty`] as KataGo reports them, which is -1 where the network has none.
    pub fn reported_uncertainty(&self) -> [f32; 3] {
        self.uncertainty.map_or([-1.0; 3], |it| [it.variance_time, it.value_error, it.score_error])
    }

    pub(super) fn is_finite(&self) -> bool {
        let errors = self.reported_uncertainty();
        let values = [self.win, self.loss, self.no_result, self.lead, self.score_mean, self.score_stdev];
        self.policy.iter().flatten().chain(&self.ownership).chain(&values).chain(&errors).all(|value| value.is_finite())
    }
}

/// Turns the logits that are present into probabilities.
fn softmax(logits: &mut [Option<f32>]) {
    let largest = logits.iter().flatten().copied().fold(f32::NEG_INFINITY, f32::max);
    logits.iter_mut().flatten().for_each(|logit| *logit = (*logit - largest).exp());
    let sum: f32 = logits.iter().flatten().sum();
    logits.iter_mut().flatten().for_each(|weight| *weight /= sum);
}

fn softplus(x: f32) -> f32 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}
