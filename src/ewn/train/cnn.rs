//! Trains the convolutional network with candle, on the games and values of the dense network.

use candle_core::{D, Device, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};

use super::schedule::{FinalError, Round, Trained, TrainingPlan};
use super::self_play::{self, EvaluatedPosition};
use crate::error::{Error, Result};
use crate::ewn::networks::cnn::{LAYERS, SECOND_WINDOWS, each_windowed_input, output_of};
use crate::ewn::networks::weights::Network;
use crate::ewn::networks::{Cnn, Dense};
use crate::ewn::rules::State;
use crate::random::Random;

const BATCH_SIZE: usize = 256;
const INITIAL_LEARNING_RATE: f64 = 0.004;
/// The softmax temperature of the policy targets: a move that is worse by this much is e times less likely.
const TEMPERATURE: f32 = 0.02;
/// The weight of the value loss. A position has one value target and six policy targets, which would outweigh it.
const VALUE_LOSS_WEIGHT: f64 = 4.0;
/// This is added to the logit of a slot that holds no legal move, which removes it from the softmax.
const ILLEGAL_LOGIT: f32 = -30.0;

/// Trains the network to imitate `teacher`. `on_progress` is called with the number of games just played.
pub fn cnn(plan: TrainingPlan, teacher: &Dense, on_progress: &dyn Fn(u64)) -> Result<Trained<Cnn>> {
    train(plan, teacher, on_progress).map_err(|error| Error::usage(format!("the training failed: {error}")))
}

fn train(plan: TrainingPlan, teacher: &Dense, on_progress: &dyn Fn(u64)) -> candle_core::Result<Trained<Cnn>> {
    let model = Model::untrained(&mut Random::new(plan.seed))?;
    let variables = model.0.iter().flatten().cloned().collect();
    let mut optimizer = AdamW::new(variables, ParamsAdamW { weight_decay: 0.0, ..ParamsAdamW::default() })?;
    let mut errors = FinalError::default();
    for round in Round::all(plan) {
        optimizer.set_learning_rate(INITIAL_LEARNING_RATE * f64::from(round.remaining));
        let positions = round.play(|random| self_play::with_lookahead_targets(teacher, random));
        for batch in positions.chunks(positions.len().div_ceil(positions.len().div_ceil(BATCH_SIZE))) {
            let outputs = model.forward(batch.iter().map(|evaluated| evaluated.state))?;
            let logits = outputs.narrow(1, 0, 1)?.flatten_all()?;
            let targets = Tensor::from_iter(batch.iter().map(|evaluated| evaluated.win_probability), &Device::Cpu)?;
            let squares = (candle_nn::ops::sigmoid(&logits)? - &targets)?.sqr()?.sum_all()?;
            errors.add(&round, squares.to_scalar()?, batch.len());
            let loss = ((value_loss(&logits, &targets)? * VALUE_LOSS_WEIGHT)? + policy_loss(&outputs, batch)?)?;
            optimizer.backward_step(&loss)?;
        }
        on_progress(round.games());
    }
    Ok(errors.finish(model.export()?))
}

/// The cross entropy, in a form that stays finite for any logit.
fn value_loss(logits: &Tensor, targets: &Tensor) -> candle_core::Result<Tensor> {
    let softplus = (logits.relu()? + (logits.abs()?.neg()?.exp()? + 1.0)?.log()?)?;
    (softplus - (logits * targets)?)?.mean_all()
}

/// The cross entropy of the policy, over the moves that each face allows (six at most).
fn policy_loss(outputs: &Tensor, batch: &[EvaluatedPosition]) -> candle_core::Result<Tensor> {
    let size = batch.len() * 36;
    let (mut picks, mut illegal_mask, mut targets) = (vec![0u32; size], vec![ILLEGAL_LOGIT; size], vec![0f32; size]);
    for (choice, targets) in targets.chunks_mut(6).enumerate() {
        let EvaluatedPosition { state, steps, .. } = &batch[choice / 6];
        for (index, step) in state.steps_for(choice % 6).enumerate() {
            (picks[6 * choice + index], illegal_mask[6 * choice + index]) = (output_of(*state, step) as u32, 0.0);
            targets[index] = (steps[step.slot()] / TEMPERATURE).exp();
        }
        let total: f32 = targets.iter().sum();
        targets.iter_mut().for_each(|target| *target /= total);
    }
    let choices = |values| Tensor::from_vec(values, (6 * batch.len(), 6), &Device::Cpu);
    let logits = outputs.gather(&Tensor::from_vec(picks, (batch.len(), 36), &Device::Cpu)?, 1)?.reshape(((), 6))?;
    let chosen = candle_nn::ops::log_softmax(&(logits + choices(illegal_mask)?)?, D::Minus1)?;
    (chosen * choices(targets)?)?.sum_all()? / -(6.0 * batch.len() as f64)
}

/// The weights and the biases of each layer.
struct Model(Vec<[Var; 2]>);

impl Model {
    fn untrained(random: &mut Random) -> candle_core::Result<Model> {
        let layer = |[inputs, outputs]: [usize; 2]| {
            let weights = (0..inputs * outputs).map(|_| (random.normal() * (2.0 / inputs as f64).sqrt()) as f32);
            let weights = Var::from_vec(weights.collect(), (inputs, outputs), &Device::Cpu)?;
            Ok([weights, Var::from_vec(vec![0f32; outputs], (1, outputs), &Device::Cpu)?])
        };
        LAYERS.into_iter().map(layer).collect::<candle_core::Result<_>>().map(Model)
    }

    /// The convolutions are products with gathered windows, which on so small a board is faster than `conv2d`.
    fn forward(&self, states: impl ExactSizeIterator<Item = State>) -> candle_core::Result<Tensor> {
        let (count, width) = (states.len(), LAYERS[0][0]);
        let mut windows = vec![0f32; count * 9 * width];
        for (windows, state) in windows.chunks_mut(9 * width).zip(states) {
            each_windowed_input(state, |cell, input, value| windows[cell * width + input] = value);
        }
        let layer = |layer: usize, inputs: Tensor| {
            let ([weights, biases], inputs) = (&self.0[layer], inputs.reshape(((), LAYERS[layer][0]))?);
            // Adding the biases as a product gives them their gradient by `matmul`, and not by a slow strided sum.
            let ones = Tensor::ones((inputs.dim(0)?, 1), inputs.dtype(), &Device::Cpu)?;
            inputs.matmul(weights)? + ones.matmul(biases)?
        };
        let grid = layer(0, Tensor::from_vec(windows, (count * 9, width), &Device::Cpu)?)?.relu()?;
        let cells = Tensor::from_iter(SECOND_WINDOWS.as_flattened().iter().map(|&cell| cell as u32), &Device::Cpu)?;
        let second = layer(1, grid.reshape((count, 9, ()))?.index_select(&cells, 1)?)?.relu()?;
        layer(3, layer(2, second)?.relu()?)
    }

    fn export(&self) -> candle_core::Result<Cnn> {
        let parts = self.0.iter().flatten().map(|part| part.flatten_all()?.to_vec1::<f32>());
        Ok(Cnn::from_weights(parts.collect::<candle_core::Result<Vec<_>>>()?.concat()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ewn::networks::Networks;
    use crate::ewn::networks::cnn::{PLANES, each_input};

    fn states() -> Vec<State> {
        let mut random = Random::new(1);
        (0..72).map(|index| State::random_position([1 + index % 6, 1 + index / 6 % 6], &mut random)).collect()
    }

    fn assert_same(network: &Cnn, outputs: &Tensor) {
        for (state, expected) in states().into_iter().zip(outputs.to_vec2::<f32>().unwrap()) {
            let found = network.forward(state).0;
            assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?} {expected:?}");
        }
    }

    #[test]
    fn inference_matches_the_model_in_training() {
        let model = Model::untrained(&mut Random::new(2)).unwrap();
        assert_same(&model.export().unwrap(), &model.forward(states().into_iter()).unwrap());
    }

    #[test]
    fn the_shipped_network_matches_the_librarys_convolutions() -> candle_core::Result<()> {
        let (network, mut planes) = (Networks::default().cnn(), vec![0f32; states().len() * PLANES * 25]);
        for (planes, state) in planes.chunks_mut(PLANES * 25).zip(states()) {
            each_input(state, |square, plane, value| planes[plane * 25 + square] = value);
        }
        let mut values = Tensor::from_vec(planes, (states().len(), PLANES, 5, 5), &Device::Cpu)?;
        // A fully connected layer is a convolution whose window is the whole grid.
        for (layer, side) in [3, 2, 2, 1].into_iter().enumerate() {
            let [inputs, outputs] = LAYERS[layer];
            let (weights, biases) = network.layer(layer).split_at(inputs * outputs);
            let kernel = Tensor::new(weights, &Device::Cpu)?.reshape((side, side, (), outputs))?;
            let biases = Tensor::new(biases, &Device::Cpu)?.reshape((1, outputs, 1, 1))?;
            values = values.conv2d(&kernel.permute((3, 2, 0, 1))?.contiguous()?, 0, 1, 1, 1)?.broadcast_add(&biases)?;
            values = if layer < 3 { values.relu()? } else { values.flatten_from(1)? };
        }
        assert_same(&network, &values);
        Ok(())
    }
}
