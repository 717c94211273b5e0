//! A transformer's attention block, with rotary positions and grouped keys.

use super::Block;
use crate::error::Result;
use crate::go::network::kernels::{
    Attention, Buffer, Heads, LINE, Line, Matrix, Rotations, Write, even_rows, lines_for,
};
use crate::go::network::layers::{Pass, RmsNorm};
use crate::go::network::model::parser::{ANY_CHANNELS, Parser, exactly};

/// Each head is padded to whole lines, so a great many narrow ones would take memory out of proportion.
const MAX_HEADS: usize = 64;

struct SelfAttention {
    norm: RmsNorm,
    heads: Heads,
    project: Matrix,
    rotations: Vec<Rotations>,
    join: Matrix,
}

pub fn read(parser: &mut Parser, channels: usize) -> Result<Box<dyn Block>> {
    parser.is_transformer = true;
    let queries = parser.tokens.integer("the number of heads", 1..=MAX_HEADS)?;
    let keys = parser.tokens.integer("the number of heads of keys", 1..=queries)?;
    if queries % keys != 0 {
        return Err(parser.tokens.unexpected(format_args!("heads of keys that divide the {queries} heads")));
    }
    let widths = 1..=ANY_CHANNELS.end() / queries;
    let key_width = parser.tokens.integer("the width of a key", widths.clone())?;
    let value_width = parser.tokens.integer("the width of a value", widths)?;
    let (rotates, is_learnt) = (parser.flag("the flag for rotation")?, parser.flag("the flag for learnt angles")?);
    if rotates && key_width % 2 != 0 {
        return Err(parser.tokens.error("keys that are rotated need an even width"));
    }
    let (norm, scale) = parser.point_norm(channels)?;
    let mut projection = |outputs| parser.linear(channels, exactly(outputs)).map(|it| it.with_scaled_inputs(&scale));
    let to_queries = projection(queries * key_width)?;
    let (to_keys, to_values) = (projection(keys * key_width)?, projection(keys * value_width)?);
    let join = parser.linear(queries * value_width, exactly(channels))?;
    let pairs = key_width.div_ceil(2);
    let angles = match (rotates, is_learnt) {
        (false, _) => vec![[0.0; 2]; keys * pairs],
        (true, false) => fixed_angles(parser, pairs)?.repeat(keys),
        (true, true) => learnt_angles(parser, keys, pairs)?,
    };

    let heads = Heads { queries, keys, half_lines: lines_for(pairs), value_lines: lines_for(value_width) };
    let (half, first_value) = (heads.half_lines * LINE, heads.first_value_line() * LINE);
    // From a channel of the padded heads of values to that of the file.
    let value_channel = |padded: usize| {
        let (head, channel) = (padded / (heads.value_lines * LINE), padded % (heads.value_lines * LINE));
        (channel < value_width).then_some(head * value_width + channel)
    };
    let project = Matrix::new(lines_for(channels), heads.lines(), |input, output| {
        let (head, channel) = (output / (2 * half), output % half * 2 + output / half % 2);
        if output >= first_value {
            value_channel(output - first_value).map_or(0.0, |channel| to_values.weight(input, channel))
        } else if channel >= key_width {
            0.0
        } else if head < queries {
            to_queries.weight(input, head * key_width + channel) / (key_width as f32).sqrt()
        } else {
            to_keys.weight(input, (head - queries) * key_width + channel)
        }
    });
    let join = Matrix::new(queries * heads.value_lines, lines_for(channels), |input, output| {
        value_channel(input).map_or(0.0, |channel| join.weight(channel, output))
    });
    let rotations = angles.chunks(pairs).map(Rotations::new).collect();
    Ok(Box::new(SelfAttention { norm, heads, project, rotations, join }))
}

/// The first half of the pairs turns with the row and the second with the column, each ever more slowly.
fn fixed_angles(parser: &mut Parser, pairs: usize) -> Result<Vec<[f32; 2]>> {
    parser.tokens.layer()?;
    let base = parser.tokens.positive("the base of the angles")?;
    let angle = |rank: usize| libm::powf(base, -2.0 * rank as f32 / pairs as f32);
    let by_row = (0..pairs / 2).map(|rank| [0.0, angle(rank)]);
    Ok(by_row.chain((0..pairs - pairs / 2).map(|rank| [angle(rank), 0.0])).collect())
}

fn learnt_angles(parser: &mut Parser, keys: usize, pairs: usize) -> Result<Vec<[f32; 2]>> {
    parser.tokens.layer()?;
    for (what, number) in [("the number of heads of keys", keys), ("the number of pairs", pairs), ("the axes", 2)] {
        parser.tokens.integer(what, exactly(number))?;
    }
    Ok(parser.tokens.weights(keys * pairs * 2)?.as_chunks().0.to_vec())
}

impl Block for SelfAttention {
    fn apply(&self, pass: &mut Pass, trunk: &mut [Line], buffers: &mut [Buffer]) {
        let [normalised, projections, mixed, ..] = buffers else { unreachable!("`BUFFERS` leaves three") };
        let SelfAttention { heads, ref norm, ref project, ref rotations, ref join } = *self;
        let (size, lines, step) = (pass.size, project.input_lines(), even_rows(pass.size.points()));
        let projections = projections.take(size.points() * heads.lines());
        let mixed = mixed.take(size.points() * join.input_lines());
        for board in trunk.chunks_mut(size.points() * lines) {
            for (points, output) in board.chunks(step * lines).zip(projections.chunks_mut(step * heads.lines())) {
                pass.multiply(norm.apply(pass, points, normalised), project, output, Write::Replace);
            }
            Attention { size, heads, rotations, projections, output: mixed, scratch: pass.scratch }.apply(pass.kernel);
            for (points, mixed) in board.chunks_mut(step * lines).zip(mixed.chunks(step * join.input_lines())) {
                pass.multiply(mixed, join, points, Write::Add);
            }
        }
    }
}
