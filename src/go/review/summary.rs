//! How well one side played a game, as a row of a table.

use serde::{Deserialize, Serialize};

use super::games::{Subject, game_columns, player};
use super::mistakes::Review;
use crate::board::{Color, Sides, Size};
use crate::error::printable;
use crate::go::rules::{Grid, rounded};
use crate::output::tables::{Cell, ColumnType, Schema};

pub(super) const PHASES: [&str; 3] = ["opening", "middle game", "endgame"];
/// The first two phases end after so many moves for each point of the board: moves 50 and 150 on 19x19.
const PHASE_ENDS: [f32; 2] = [50.0 / 361.0, 150.0 / 361.0];

const COLUMNS: [(&str, ColumnType); 11] = [
    ("color", ColumnType::Text),
    ("player", ColumnType::Text),
    ("moves", ColumnType::Integer),
    ("mean_points_lost", ColumnType::Real),
    ("mean_points_lost_opening", ColumnType::Real),
    ("mean_points_lost_middle_game", ColumnType::Real),
    ("mean_points_lost_endgame", ColumnType::Real),
    ("best_move_share", ColumnType::Real),
    ("worst_move", ColumnType::Integer),
    ("worst_move_played", ColumnType::Text),
    ("worst_move_points_lost", ColumnType::Real),
];

/// The index into [`PHASES`] of move `number`.
pub(super) fn phase(size: Size, number: usize) -> usize {
    PHASE_ENDS.iter().filter(|&end| number as f32 > (end * size.points() as f32).round()).count()
}

/// Moves whose losses were measured, and the points that they lost.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Loss {
    pub moves: usize,
    pub points: f32,
}

impl Loss {
    pub fn total(parts: impl IntoIterator<Item = Loss>) -> Loss {
        let add = |sum: Loss, part: Loss| Loss { moves: sum.moves + part.moves, points: sum.points + part.points };
        parts.into_iter().fold(Loss::default(), add)
    }

    pub fn mean(self) -> Option<f64> {
        (self.moves > 0).then(|| rounded(self.points / self.moves as f32, 2))
    }
}

#[derive(Clone, Deserialize, Serialize)]
pub struct WorstMove {
    pub number: usize,
    pub played: String,
    pub points_lost: f32,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Performance {
    is_white: bool,
    moves: usize,
    /// By phase. A rough engine measures none.
    pub losses: [Loss; 3],
    /// The moves that were the engine's choice.
    best_moves: usize,
    pub worst: Option<WorstMove>,
}

impl Review {
    /// That of each side in the review's scope.
    pub fn performances(&self) -> Vec<Performance> {
        let sides =
            [Color::Black, Color::White].into_iter().filter(|&it| self.scope.side.is_none_or(|side| side == it));
        sides.map(|color| self.performance(color)).collect()
    }

    fn performance(&self, color: Color) -> Performance {
        let (size, mut losses) = (self.course[0].board.size(), [Loss::default(); 3]);
        let own = self.course.iter().enumerate().filter_map(|(number, it)| Some((number, it.played?)));
        let own: Vec<_> =
            own.filter(|(_, played)| played.0 == color).map(|(number, played)| (number, played.1)).collect();
        for (number, points) in own.iter().filter_map(|&(number, _)| Some((number, self.points_lost(number)?))) {
            losses[phase(size, number)] = Loss::total([losses[phase(size, number)], Loss { moves: 1, points }]);
        }
        let is_best = |number| self.was_best(number) == Some(true);
        let candidates = own.iter().filter(|it| !is_best(it.0)).filter_map(|&(number, point)| {
            let points_lost = self.points_lost(number).or(self.turning_point(number).map(|turn| turn.points_lost()))?;
            Some(WorstMove { number, played: Grid::new(size).name(point), points_lost })
        });
        Performance {
            is_white: color == Color::White,
            moves: own.len(),
            losses,
            best_moves: own.iter().filter(|it| is_best(it.0)).count(),
            worst: candidates.filter(|it| it.points_lost > 0.0).max_by(|a, b| a.points_lost.total_cmp(&b.points_lost)),
        }
    }
}

pub fn schema() -> Schema {
    Schema::new(Schema::of(&game_columns(), Sides::Colors).fields.into_iter().chain(COLUMNS))
}

/// The heading of [`Performance::to_text`].
pub const TEXT_HEADING: &str = "The mean points that a move lost, the share of the engine's own moves, and the worst move\n\
     case  side   moves   lost  opening  middle    end   best  worst move         player and game\n";

impl Performance {
    pub fn color(&self) -> Color {
        if self.is_white { Color::White } else { Color::Black }
    }

    /// The mean loss of a move in the whole game, and then in each phase.
    pub fn means(&self) -> [Option<f64>; 4] {
        let [opening, middle, end] = self.losses;
        [Loss::total(self.losses), opening, middle, end].map(Loss::mean)
    }

    pub fn best_move_share(&self) -> Option<f64> {
        self.means()[0].map(|_| rounded(self.best_moves as f32 / self.moves as f32, 3))
    }

    pub(super) fn worst_in_words(&self) -> String {
        let words = |it: &WorstMove| format!("{} {}, {:.1}", it.number, it.played, it.points_lost);
        self.worst.as_ref().map_or("-".into(), words)
    }

    pub fn cells<'a>(&'a self, subject: &'a Subject) -> Vec<Cell<'a>> {
        let (mut cells, worst) = (subject.cells.clone(), self.worst.as_ref());
        cells.extend([
            self.color().name().into(),
            player(&subject.game.record, self.color()).into(),
            self.moves.into(),
        ]);
        cells.extend(self.means().into_iter().chain([self.best_move_share()]).map(Cell::from));
        cells.extend([worst.map(|it| it.number).into(), worst.map(|it| it.played.as_str()).into()]);
        cells.push(worst.map(|it| rounded(it.points_lost, 2)).into());
        cells
    }

    pub fn to_text(&self, subject: &Subject) -> String {
        let [all, opening, middle, end] = self.means().map(|mean| mean.map_or("-".into(), |mean| format!("{mean:.2}")));
        let best = self.best_move_share().map_or("-".into(), |share| format!("{:.0}%", 100.0 * share));
        let (case, side, moves, game) = (subject.cells[0].to_json(), self.color().name(), self.moves, &subject.game);
        let who = format!("{}; {}, game {}", player(&game.record, self.color()).unwrap_or("?"), game.file, game.number);
        let (case, worst, who) = (case.to_string(), self.worst_in_words(), printable(&who));
        format!("{case:>4}  {side:5}{moves:7}{all:>7}{opening:>9}{middle:>8}{end:>7}{best:>7}  {worst:19}{who}\n")
    }
}
