//! One game as a `.games` file of its own, for holding it in a temporary file.

use std::sync::Arc;

use super::block::Block;
use super::writer::GamesWriter;
use crate::batch::Origin;
use crate::board::Sides;
use crate::error::Result;
use crate::formats::draft::Draft;
use crate::record::{Fields, GameRecord};
use crate::settings::{GameDetail, Needs};

pub(crate) fn encode_game(file: &str, number: u64, record: &GameRecord) -> Result<Vec<u8>> {
    let mut writer = GamesWriter::new(Vec::new());
    writer.push(file, number, record)?;
    Ok(writer.finish()?)
}

pub(crate) fn decode_game(bytes: &[u8]) -> Option<Origin> {
    let (game, mut draft) = (Block::parse(bytes).ok()?.game(0)?, Draft::default());
    game.fill(&mut draft, true, Some(Fields::ALL))?;
    let file: Arc<str> = String::from_utf8(game.path()?.concat()).ok()?.into();
    let tag = draft.tag(game.entry.number, Needs::games(GameDetail::Record));
    Some(Origin { game: Some(tag), ..Origin::new(&file, draft.size(), Sides::Colors) })
}
