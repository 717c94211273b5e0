//! What was played next where a pattern occurs, and who won.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::batch::Origin;
use crate::board::Color;
use crate::error::{Result, plural};
use crate::output::tables::values::point_name;
use crate::output::tables::{Cell, ColumnType, Schema, TableFormat, TableWriter};
use crate::patterns::{Hit, Pattern, Search};
use crate::record::Outcome;

/// The letters of the most frequent moves. They leave out those of the wildcards.
const LABELS: &str = "abcdefghijklmnpqrstuvwyz";

/// The games in which one move came next, or in which none did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Games {
    games: u64,
    at_once: u64,
    /// Those of the side that played the move. Without a move, they are those of the diagram's Black.
    wins: u64,
    losses: u64,
    years: Option<[u32; 2]>,
}

impl Games {
    fn merge(&mut self, other: &Games) {
        let years =
            self.years.into_iter().chain(other.years).reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])]);
        let (games, at_once) = (self.games + other.games, self.at_once + other.at_once);
        *self = Games { games, at_once, wins: self.wins + other.wins, losses: self.losses + other.losses, years };
    }

    fn win_rate(&self) -> Option<f64> {
        (self.wins + self.losses > 0).then(|| self.wins as f64 / (self.wins + self.losses) as f64)
    }
}

/// A column and a row of the diagram, and whether White played there.
type Move = ([usize; 2], bool);

/// The summary that `stonecount find --summary` prints. Moves and colours are the diagram's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Continuations {
    pattern: Pattern,
    by_move: BTreeMap<Option<Move>, Games>,
}

impl Continuations {
    const COLUMNS: [(&str, ColumnType); 13] = {
        use ColumnType::*;
        [
            ("label", Text),
            ("point", Text),
            ("column", Integer),
            ("row", Integer),
            ("color", Text),
            ("games", Integer),
            ("at_once", Integer),
            ("after_elsewhere", Integer),
            ("wins", Integer),
            ("losses", Integer),
            ("win_rate", Real),
            ("first_year", Integer),
            ("last_year", Integer),
        ]
    };

    pub(crate) fn new(pattern: Pattern) -> Continuations {
        Continuations { pattern, by_move: BTreeMap::new() }
    }

    pub(crate) fn add(&mut self, search: &Search, origin: &Origin, hit: Hit) {
        let (info, black) = (origin.info(), if search.turn_of(hit.fit).1 { Color::White } else { Color::Black });
        let mover = hit.continuation.map_or(black, |next| next.color);
        let winner =
            info.and_then(|info| if let Outcome::Win(winner, _) = info.outcome()? { Some(winner) } else { None });
        let game = Games {
            games: 1,
            at_once: hit.continuation.is_some_and(|next| next.number == hit.played + 1).into(),
            wins: (winner == Some(mover)).into(),
            losses: (winner == Some(mover.opposite())).into(),
            years: info.and_then(|info| info.date()).map(|date| [date.year; 2]),
        };
        let next = hit
            .continuation
            .map(|next| search.in_diagram(hit.fit, next))
            .map(|(point, color)| (point, color == Color::White));
        self.by_move.entry(next).or_default().merge(&game);
    }

    pub(crate) fn merge(&mut self, other: Continuations) {
        other.by_move.iter().for_each(|(next, games)| self.by_move.entry(*next).or_default().merge(games));
    }

    fn all(&self) -> Games {
        let mut all = Games::default();
        self.by_move.values().for_each(|games| all.merge(games));
        all
    }

    /// The games that match. A board that is from no game counts as one.
    pub fn games(&self) -> u64 {
        self.all().games
    }

    /// The points that were played, the most frequent first.
    fn points(&self) -> Vec<[usize; 2]> {
        let mut games = BTreeMap::<_, u64>::new();
        self.by_move
            .iter()
            .filter_map(|(next, own)| Some((next.as_ref()?.0, own.games)))
            .for_each(|(point, own)| *games.entry(point).or_default() += own);
        let mut points: Vec<_> = games.keys().copied().collect();
        points.sort_by_key(|point| Reverse(games[point]));
        points
    }

    /// Each move of each side with its letter, if it has one, and last the games without a move.
    fn moves(&self) -> impl Iterator<Item = (Option<&'static str>, Option<Move>, &Games)> {
        let of_point = |(rank, point)| [false, true].map(|is_white| (LABELS.get(rank..=rank), Some((point, is_white))));
        let moves = self.points().into_iter().enumerate().flat_map(of_point).chain([(None, None)]);
        moves.filter_map(|(label, next)| Some((label, next, self.by_move.get(&next)?)))
    }

    fn point_name(&self, point: [usize; 2]) -> &'static str {
        point_name(point.map(|at| at as u8), self.pattern.size)
    }

    pub(crate) fn schema() -> Schema {
        Schema::new(Continuations::COLUMNS)
    }

    /// The rows of the table: one for each move of each side, and last one for the games in which no move followed.
    pub fn rows(&self) -> impl Iterator<Item = [Cell<'static>; 13]> {
        self.moves().map(|(label, next, games)| {
            let (point, is_white) = next.unzip();
            [
                label.into(),
                point.map(|point| self.point_name(point)).into(),
                point.map(|[column, _]| column).into(),
                point.map(|[_, row]| row).into(),
                is_white.map(|is_white| if is_white { "White" } else { "Black" }).into(),
                games.games.into(),
                games.at_once.into(),
                next.map_or(0, |_| games.games - games.at_once).into(),
                games.wins.into(),
                games.losses.into(),
                games.win_rate().into(),
                games.years.map(|[first, _]| first).into(),
                games.years.map(|[_, last]| last).into(),
            ]
        })
    }

    /// The fields of `stonecount find --summary --format json`.
    pub fn to_json(&self) -> Map<String, Value> {
        let object = |row: [Cell; 13]| {
            Value::from_iter(Continuations::COLUMNS.iter().zip(&row).map(|((name, _), cell)| (*name, cell.to_json())))
        };
        let (all, moves) = (self.all(), self.rows().filter(|row| !row[1].is_null()).map(object).collect());
        let fields = [
            ("games", json!(all.games)),
            ("without_continuation", json!(self.by_move.get(&None).map_or(0, |games| games.games))),
            ("first_year", json!(all.years.map(|[first, _]| first))),
            ("last_year", json!(all.years.map(|[_, last]| last))),
            ("continuations", moves),
        ];
        fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
    }

    /// The diagram with the moves lettered, and their figures below.
    pub fn to_text(&self) -> String {
        let years = |games: &Games| {
            games
                .years
                .map(|[first, last]| if first == last { first.to_string() } else { format!("{first} to {last}") })
        };
        let (all, lettered) = (self.all(), self.points().into_iter().zip(LABELS.chars()).collect::<BTreeMap<_, _>>());
        let mut text = self
            .pattern
            .draw(|column, row| lettered.get(&[column, row]).copied().unwrap_or(self.pattern.at(column, row).symbol()));
        _ = writeln!(
            text,
            "\n{}{}",
            plural(all.games, "game"),
            years(&all).map(|years| format!(", {years}")).unwrap_or_default()
        );
        let mut line = |[label, point, side, games, at_once, later, won, years]: [&str; 8]| {
            _ = writeln!(
                text,
                "{}",
                format!("{label:<2}{point:<6}{side:<6}{games:>9}{at_once:>9}{later:>17}{won:>7}  {years}").trim_end()
            );
        };
        if !lettered.is_empty() {
            line(["", "point", "side", "games", "at once", "after elsewhere", "won", "years"]);
        }
        let mut others = 0;
        for (label, next, games) in self.moves() {
            let Some((label, (point, is_white))) = label.zip(next) else {
                others += next.map_or(0, |_| games.games);
                continue;
            };
            let [all, at_once, later] =
                [games.games, games.at_once, games.games - games.at_once].map(|number| number.to_string());
            let (won, side) = (
                games.win_rate().map(|rate| format!("{:.0}%", 100.0 * rate)),
                if is_white { "White" } else { "Black" },
            );
            line([
                label,
                self.point_name(point),
                side,
                &all,
                &at_once,
                &later,
                &won.unwrap_or_default(),
                &years(games).unwrap_or_default(),
            ]);
        }
        for (what, games) in [("others", others), ("none", self.by_move.get(&None).map_or(0, |games| games.games))] {
            if games > 0 && !lettered.is_empty() {
                line(["", what, "", &games.to_string(), "", "", "", ""]);
            }
        }
        text
    }

    /// Writes the text for [`TableFormat::Cases`], one object for JSON, and else the table.
    pub fn write(&self, format: TableFormat, out: &mut (dyn Write + Send)) -> Result<()> {
        match format {
            TableFormat::Cases => Ok(out.write_all(self.to_text().as_bytes())?),
            TableFormat::Json | TableFormat::Jsonl => {
                Ok(out.write_all(format!("{}\n", Value::from(self.to_json())).as_bytes())?)
            }
            _ => {
                let mut table = TableWriter::new(format, Continuations::schema(), out)?;
                self.rows().try_for_each(|row| table.push(&row))?;
                table.finish().map(drop)
            }
        }
    }

    pub(crate) fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub(super) fn to_sums(&self) -> Value {
        json!({"diagram": self.pattern.to_string(), "fixed_colors": self.pattern.has_fixed_colors, "moves": self.by_move.iter().collect::<Vec<_>>()})
    }

    /// The inverse of [`to_sums`](Self::to_sums), for a summary that must have so many `games`.
    pub(super) fn from_sums(sums: &Value, mut games: u64) -> Option<Continuations> {
        let pattern = crate::formats::parse_diagram(sums.get("diagram")?.as_str()?)
            .ok()?
            .fixed_colors(sums.get("fixed_colors")?.as_bool()?);
        let (size, mut all) = (pattern.size, Continuations::new(pattern));
        for (next, own) in Vec::<(Option<Move>, Games)>::deserialize(sums.get("moves")?).ok()? {
            let is_inside = next.is_none_or(|([column, row], _)| column < size.width() && row < size.height());
            let is_sound =
                is_inside && own.at_once.max(own.wins.checked_add(own.losses)?) <= own.games && own.games < 1 << 40;
            games = games.checked_sub(own.games).filter(|_| is_sound)?;
            all.by_move.entry(next).or_default().merge(&own);
        }
        (games == 0).then_some(all)
    }
}
