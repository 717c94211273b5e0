//! The job that says what an input holds.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{Findings, Scan};
use crate::board::Sides;
use crate::error::Result;
use crate::input::detect::Format;
use crate::pipeline::{CONTINUE, lock};
use crate::settings::Needs;

impl Scan<'_> {
    /// Reads all, and returns the fields of `stonecount info --format json` that follow `file`.
    pub fn describe(&self) -> Result<Map<String, Value>> {
        let bytes: Option<u64> = lock(&self.inputs).iter().map(|input| input.file_len()).sum();
        let (mut by_size, mut by_sides, mut games, mut last_game) = (BTreeMap::new(), [0; 2], 0u64, None);
        let Findings { inventory, .. } =
            self.for_each_run(Needs { mixed_sides: true, ..Needs::default() }, &mut |run| {
                let origin = run.origin;
                *by_size.entry((origin.size.width(), origin.size.height())).or_default() += run.len() as u64;
                by_sides[origin.sides as usize] += run.len() as u64;
                let game = origin.game.as_ref().map(|game| (origin.file.clone(), game.number));
                games += u64::from(game.is_some() && game != last_game);
                last_game = game;
                CONTINUE
            })?;
        let sizes = by_size.into_iter().rev().map(|((width, height), boards)| (format!("{width}x{height}"), boards));
        let sides = [Sides::Colors, Sides::Movers].map(|it| (it.names().join(" and "), by_sides[it as usize]));
        let facts = [
            ("format", json!(Format::describe(&inventory.layers))),
            ("bytes", json!(bytes)),
            ("files", counted(inventory.files.iter().map(|(format, &files)| (format.name().into(), files)))),
            ("skipped_files", json!(inventory.skipped)),
            ("games", json!(Some(games).filter(|&games| games > 0))),
            ("boards", json!(by_sides.iter().sum::<u64>())),
            ("sizes", counted(sizes)),
            ("sides", counted(sides)),
        ];
        Ok(facts.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

fn counted(pairs: impl IntoIterator<Item = (String, u64)>) -> Value {
    pairs.into_iter().filter(|&(_, count)| count > 0).collect()
}
