//! A network's weights, and the pass from inputs to raw outputs.

mod blocks;
mod file;
mod parser;
mod random;
mod tokens;

use std::fmt;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use blocks::Block;
pub use random::RandomNetwork;

use super::features::{Briefing, Features, Symmetry};
use super::kernels::{Activated, Buffer, Filter, Kernel, Line, Precision, Scratch};
use super::layers::{Dense, InputLayer, Norm, Pass, Pooling, RmsNorm};
use crate::error::{Error, Result, message, setting_with};
use crate::go::rules::Game;

/// The trainer starts the name of each network with this.
const OWN_NAME_PREFIX: &str = "stonecount-";

/// A network from a KataGo model file. All threads share one, each through an evaluator of its own.
pub struct Network {
    name: String,
    version: usize,
    pub(super) is_transformer: bool,
    /// Whether it was trained on areas that suppose suicide to be legal, whatever the rules.
    supposes_suicide: bool,
    pub(super) precision: Precision,
    pub(super) scales: OutputScales,
    input: InputLayer,
    blocks: Vec<Box<dyn Block>>,
    trunk_rms: Option<RmsNorm>,
    trunk_norm: Norm,
    /// The first convolutions of both heads: the policy's, the policy's pooled one, and the value's.
    heads: Filter,
    policy: PolicyHead,
    value: ValueHead,
}

/// The factors that turn raw outputs into their units.
#[derive(Clone, Copy)]
pub struct OutputScales {
    pub score_mean: f32,
    pub score_stdev: f32,
    pub lead: f32,
    pub variance_time: f32,
    pub value_error: f32,
    pub score_error: f32,
}

struct PolicyHead {
    pooled_norm: Norm,
    to_bias: Dense,
    norm: Norm,
    to_points: Filter,
    to_pass: Vec<Dense>,
}

struct ValueHead {
    norm: Norm,
    hidden: Dense,
    to_outcome: Dense,
    to_score: Dense,
    to_ownership: Filter,
}

/// The memory that a pass works in.
#[derive(Default)]
pub struct Workspace {
    scratch: Scratch,
    trunk: Buffer,
    middles: [Buffer; blocks::BUFFERS],
    policy: Buffer,
    ownership: Buffer,
}

/// What a network says of one board, from the mover's side, before any softmax or scaling.
pub struct RawOutputs<'a> {
    /// A line for each point. The first channel is the policy; from version 12 the second is the optimistic policy.
    pub policy: &'a [Line],
    pub pass: Vec<f32>,
    /// Win, loss and no result.
    pub outcome: Vec<f32>,
    /// Mean, deviation, lead and variance time; from version 9 also the short-term errors of value and score.
    pub score: Vec<f32>,
    /// A line for each point, of which the first channel counts.
    pub ownership: &'a [Line],
}

impl Network {
    /// Reads a model file of version 8 to 17: binary or text, gzipped or not.
    pub fn load(path: &Path) -> Result<Network> {
        File::open(path).map_err(Error::from).and_then(Network::read).map_err(|error| error.in_file(path.display()))
    }

    /// Reads the file at `path`, or without one the network that comes with the crate.
    pub fn load_or_built_in(path: Option<&Path>) -> Result<Network> {
        path.map_or_else(|| Network::read(&include_bytes!("shipped.bin.gz")[..]), Network::load)
    }

    /// As [`Network::load`], from the bytes of such a file.
    pub fn read(mut source: impl Read) -> Result<Network> {
        const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
        let mut start = Vec::new();
        source.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
        let whole = start.as_slice().chain(source);
        if start == GZIP_MAGIC {
            file::parse(&mut BufReader::with_capacity(1 << 16, flate2::read::MultiGzDecoder::new(whole)))
        } else {
            file::parse(&mut BufReader::new(whole))
        }
    }

    /// The name that the file gives itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The version of the model format, from 8 to 17.
    pub fn version(&self) -> usize {
        self.version
    }

    /// Sets the precision of the evaluators that are made of it. Fails if this CPU lacks the instructions.
    pub fn with_precision(self, precision: Precision) -> Result<Network> {
        if Kernel::fastest().with_precision(precision).is_none() {
            let needs = if precision == Precision::Bf16 { "AVX-512 BF16" } else { "AVX-512 VNNI or AVX-VNNI" };
            let given = setting_with("precision", precision.word());
            return Err(Error::usage(message![given, " needs ", needs, ", which this CPU lacks"]));
        }
        Ok(Network { precision: if self.is_transformer { precision } else { Precision::F32 }, ..self })
    }

    /// Whether it knows of an advantage in playouts. The rows that `go label` and `go selfplay` write never have one.
    pub fn knows_advantage(&self) -> bool {
        !self.name.starts_with(OWN_NAME_PREFIX)
    }

    /// As [`Features::encode`], by the conventions that this network was trained with.
    pub fn encode(&self, game: &Game, symmetry: Symmetry, briefing: impl Into<Briefing>) -> Result<Features> {
        let mut briefing = briefing.into();
        if !self.knows_advantage() {
            briefing.advantage = 0.0;
        }
        Features::encode_with(game, symmetry, briefing, self.supposes_suicide)
    }

    /// Runs a batch that is not empty, and whose boards have one size.
    pub(super) fn run<'a>(
        &self,
        kernel: Kernel,
        batch: &[Features],
        workspace: &'a mut Workspace,
    ) -> Vec<RawOutputs<'a>> {
        let Workspace { scratch, trunk, middles, policy, ownership } = workspace;
        let size = batch[0].size();
        let pass = &mut Pass { kernel, size, boards: batch.len(), scratch };
        let trunk = self.input.apply(pass, batch, trunk);
        self.blocks.iter().for_each(|block| block.apply(pass, trunk, middles));
        // The heads are little work, and nothing after them would average their errors out.
        pass.kernel = kernel.in_floats();
        let [normalised, heads, ..] = middles;
        let trunk = self.trunk_rms.as_ref().map_or(&*trunk, |norm| norm.apply(pass, trunk, normalised));
        let heads = pass.convolve(pass.activated(&self.trunk_norm, trunk, 0), &self.heads, heads);

        let PolicyHead { pooled_norm, to_bias, norm, to_points, to_pass } = &self.policy;
        let pooled_input = pass.activated(pooled_norm, heads, norm.lines());
        let policy_pooled = pass.pool(pooled_input, pooled_norm.channels, Pooling::WithMaximum);
        let shifts = &norm.shifts_with_bias(to_bias, &policy_pooled);
        let policy = pass.convolve(Activated { shifts, ..pass.activated(norm, heads, 0) }, to_points, policy);

        let value_input = pass.activated(&self.value.norm, heads, norm.lines() + pooled_norm.lines());
        let value_pooled = pass.pool(value_input, self.value.norm.channels, Pooling::MeansOnly);
        let ownership = pass.convolve(value_input, &self.value.to_ownership, ownership);

        let planes = policy.chunks(size.points()).zip(ownership.chunks(size.points()));
        let pooled = policy_pooled.into_iter().zip(value_pooled);
        let outputs = planes.zip(pooled).map(|((policy, ownership), (policy_pooled, value_pooled))| {
            let hidden = self.value.hidden.of(&value_pooled);
            let (outcome, score) = (self.value.to_outcome.of(&hidden), self.value.to_score.of(&hidden));
            let pass = to_pass.iter().fold(policy_pooled, |values, layer| layer.of(&values));
            RawOutputs { policy, pass, outcome, score, ownership }
        });
        outputs.collect()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("name", &self.name).field("version", &self.version).finish_non_exhaustive()
    }
}
