//! One file of a data set, with its index. It takes runs of boards, or the items that a shuffle has stored of them.

use std::sync::Arc;

use super::criteria::refuse_bare_boards;
use super::shuffle::{append_framed, take_framed};
use super::sink::Sink;
use super::table_sink::TableSink;
use super::target::{OutputFormat, Target};
use crate::batch::{Origin, Run};
use crate::board::{Color, Counts, Sides};
use crate::error::{Error, Result};
use crate::formats::games::{decode_game, encode_game};
use crate::input::Cancel;
use crate::output::Destination;
use crate::output::tables::values::RunValues;
use crate::output::tables::{Cell, Column, TableFormat};
use crate::record::{Field, GameInfo};
use crate::settings::{GameDetail, Needs};

/// What a format of boards holds of each.
const OF_PACKED_BOARDS: [Column; 3] = [Column::Board, Column::ToMove, Column::Meta(Field::Komi)];

/// What each file holds.
pub(crate) struct Layout {
    pub target: Target,
    /// Those of a format that has columns.
    pub columns: Vec<Column>,
    pub index: Option<(TableFormat, Vec<Column>)>,
    pub threads: usize,
}

impl Layout {
    /// The columns that make up a board of the output. A game is stored whole instead.
    fn own_columns(&self) -> &[Column] {
        match self.target.format {
            OutputFormat::Packed => &OF_PACKED_BOARDS,
            OutputFormat::Text | OutputFormat::Npy => &OF_PACKED_BOARDS[..1],
            _ => &self.columns,
        }
    }

    fn all_columns(&self) -> impl Iterator<Item = Column> {
        self.own_columns().iter().chain(self.index.iter().flat_map(|(_, columns)| columns)).copied()
    }

    pub fn needs(&self) -> Needs {
        let games = if self.target.holds_games() { GameDetail::Record } else { GameDetail::Number };
        Column::needs(&self.all_columns().collect::<Vec<_>>()).and(Needs::games(games))
    }

    /// Hands `take` an item for each board, which starts with `tag` and then has all that a shard needs of it.
    pub(super) fn store(&self, run: Run, tag: u8, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (origin, mut item) = (run.origin, vec![tag]);
        if self.target.holds_games() {
            let (game, record) =
                origin.game.as_ref().zip(origin.record()).ok_or_else(|| refuse_bare_boards(&origin.file))?;
            append_framed(&encode_game(&origin.file, game.number, record)?, &mut item);
        }
        let start = item.len();
        RunValues::new(run).try_for_each_row(&self.all_columns().collect::<Vec<_>>(), |cells| {
            item.truncate(start);
            cells.iter().for_each(|cell| cell.encode(&mut item));
            take(&item)
        })
    }
}

pub(super) struct Shard {
    sink: Sink,
    index: Option<TableSink<Destination>>,
    /// The boards written, or the games for a format of games.
    pub rows: u64,
}

impl Shard {
    pub fn new(layout: &Layout, destination: Destination, index: Option<Destination>) -> Result<Shard> {
        let index = layout
            .index
            .as_ref()
            .zip(index)
            .map(|((format, columns), out)| TableSink::new(*format, columns, true, out));
        Ok(Shard { sink: Sink::new(layout, destination)?, index, rows: 0 })
    }

    pub fn push(&mut self, layout: &Layout, run: Run) -> Result<()> {
        self.rows += run.len() as u64;
        self.sink.push(layout, run)?;
        self.index.iter_mut().try_for_each(|index| index.push(run))
    }

    /// Adds what [`Layout::store`] has made of a board with these sides.
    pub fn push_stored(&mut self, layout: &Layout, mut item: &[u8], sides: Sides) -> Result<()> {
        let damaged = || Error::from(std::io::Error::other("a temporary file has changed while it was in use"));
        let game =
            layout.target.holds_games().then(|| take_framed(&mut item).and_then(decode_game).ok_or_else(damaged));
        let mut cells = Vec::with_capacity(16);
        cells.extend(Cell::decode_all(item));
        let (own, of_index) = cells.split_at_mut_checked(layout.own_columns().len()).ok_or_else(damaged)?;
        let run = |origin: &Origin, planes: &[u8], to_move: &[Option<Color>], sink: &mut Sink| {
            sink.push(
                layout,
                Run { origin, first_case: 0, first_move: 0, counts: &[Counts::default()], planes, to_move },
            )
        };
        match (&mut self.sink, game.transpose()?, own) {
            (Sink::Table(sink), _, own) => sink.push_cells(own, sides)?,
            #[cfg(feature = "archives")]
            (Sink::Arrays(sink), _, own) => sink.push(own, sides)?,
            (sink, Some(game), _) => run(&game, &[], &[], sink)?,
            (sink, None, [Cell::Board(board), terms @ ..]) => {
                let to_move =
                    [Color::Black, Color::White].into_iter().find(|color| terms.first() == Some(&color.name().into()));
                let stated =
                    if let [_, Cell::Real(komi)] = *terms { Some(Arc::new(GameInfo::of_komi(komi))) } else { None };
                run(
                    &Origin { stated, ..Origin::new(&Arc::default(), board.size(), sides) },
                    board.planes(),
                    &[to_move],
                    sink,
                )?
            }
            _ => return Err(damaged()),
        }
        self.rows += 1;
        self.index.iter_mut().try_for_each(|index| index.push_cells(of_index, sides))
    }

    /// Completes the file and its index, which the caller may then commit. `progress` gets the bytes done and to do.
    pub fn finish(self, cancel: &Cancel, progress: impl FnMut(u64, u64) + Send) -> Result<Vec<Destination>> {
        [self.sink.finish(cancel, progress)].into_iter().chain(self.index.map(TableSink::finish)).collect()
    }
}
