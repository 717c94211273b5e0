//! The index of a folder of reviews: the trend over time, the loss by phase, and the worst games.

use crate::board::Color;
use crate::error::plural;
use crate::go::review::games::{Subject, game_columns, player};
use crate::go::review::report::{PAGE_MARK, PAGE_STYLE, short_name};
use crate::go::review::summary::{Loss, PHASES, Performance};
use crate::output::plots::chart::{self, Panel, Series};
use crate::output::plots::svg::escape;
use crate::output::tables::{Cell, Column};

const WORST_GAMES: usize = 10;
/// The trend is the mean of up to this many games.
const TREND_GAMES: usize = 10;

/// One side of one game.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub subject: &'a Subject,
    /// The name of its page, without the ending.
    pub page: &'a str,
    pub side: &'a Performance,
}

impl Entry<'_> {
    /// The day, or else the year.
    fn date(&self) -> Option<String> {
        let cell =
            |wanted| game_columns().into_iter().zip(&self.subject.cells).find(|it| it.0 == wanted).map(|it| it.1);
        match (cell(Column::Date)?, cell(Column::Year)?) {
            (Cell::Date(day), _) => Some(day.to_string()),
            (_, Cell::Integer(year)) => Some(format!("{year:04}")),
            _ => None,
        }
    }

    fn name(&self, color: Color) -> String {
        escape(player(&self.subject.game.record, color).unwrap_or("?"))
    }

    fn row(&self) -> Vec<String> {
        let (Entry { subject: Subject { game, .. }, page, side }, color) = (self, self.side.color());
        let (own, other, file) = (self.name(color), self.name(color.opposite()), escape(short_name(&game.file)));
        let title = format!("<a href=\"{page}.html\">{own} ({}) against {other}</a>", color.name());
        let worst = side
            .worst
            .as_ref()
            .map(|it| format!("<a href=\"{page}.html#{}\">{}</a>", it.number, side.worst_in_words()));
        vec![
            format!("{title}<br><small>{} {file}, game {}</small>", self.date().unwrap_or_default(), game.number),
            figure(side.means()[0]),
            side.best_move_share().map_or("-".into(), |share| format!("{:.0}%", 100.0 * share)),
            worst.unwrap_or("-".into()),
        ]
    }
}

fn figure(mean: Option<f64>) -> String {
    mean.map_or("-".into(), |mean| format!("{mean:.2}"))
}

/// The cells are HTML already.
fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows.map(|cells| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))).collect();
    format!("<table>\n<tr><th>{}</th></tr>\n{rows}</table>", headings.join("</th><th>"))
}

fn games_table(entries: &[Entry]) -> String {
    table(
        &["Game", "Points lost a move", "Engine's choice", "Worst move, and its loss"],
        entries.iter().map(Entry::row),
    )
}

fn phases_table(entries: &[Entry]) -> String {
    let row = |(label, color): (&str, Option<Color>)| {
        let sides = || entries.iter().map(|entry| entry.side).filter(|side| color.is_none_or(|it| it == side.color()));
        let losses = [0, 1, 2].map(|phase| Loss::total(sides().map(|side| side.losses[phase])));
        let means = losses.into_iter().chain([Loss::total(losses)]).map(|loss| figure(loss.mean()));
        [label.to_owned()].into_iter().chain(means).collect()
    };
    let rows = [("As Black", Some(Color::Black)), ("As White", Some(Color::White)), ("All", None)];
    table(&[&[""][..], &PHASES, &["whole game"]].concat(), rows.into_iter().map(row))
}

/// `entries` are in the order of time.
fn trend(entries: &[Entry]) -> String {
    let games = entries.chunk_by(|a, b| a.page == b.page);
    let losses: Vec<_> = games.map(|sides| Loss::total(sides.iter().flat_map(|entry| entry.side.losses))).collect();
    let series = |name: String, span: usize| {
        let mean =
            |last: usize| Some([last as f64, Loss::total(losses[last.saturating_sub(span)..last].to_vec()).mean()?]);
        Series { name, points: (1..=losses.len()).filter_map(mean).collect() }
    };
    let series = vec![series("each game".into(), 1), series(format!("the last {TREND_GAMES}"), TREND_GAMES)];
    let highest = series[0].points.iter().map(|point| point[1]).fold(1.0, f64::max).ceil();
    let dates = || entries.iter().filter_map(Entry::date);
    let span = dates().next().zip(dates().next_back()).map(|(first, last)| format!(", from {first} to {last}"));
    let panel = Panel { title: "Points lost a move".into(), range: [0.0, highest], series, marks: Vec::new() };
    chart::to_svg("", &format!("game{}", span.unwrap_or_default()), [1.0, losses.len() as f64], &[panel])
}

pub fn to_html(mut entries: Vec<Entry>) -> String {
    // Games without a date come last, in the order of the input.
    entries.sort_by_cached_key(|entry| (entry.date().is_none(), entry.date()));
    let mut worst: Vec<_> = entries.iter().copied().filter(|entry| entry.side.means()[0].is_some()).collect();
    worst.sort_by(|a, b| b.side.means()[0].unwrap_or(0.0).total_cmp(&a.side.means()[0].unwrap_or(0.0)));
    worst.truncate(WORST_GAMES);
    let names: Vec<_> = entries.iter().map(|entry| entry.name(entry.side.color())).collect();
    let pupil = names.first().filter(|&first| first != "?" && names.iter().all(|name| name == first));
    let games = plural(entries.chunk_by(|a, b| a.page == b.page).count() as u64, "game");
    format!(
        include_str!("index.html"),
        mark = PAGE_MARK,
        style = PAGE_STYLE,
        title = format!("A review of {games}{}", pupil.map(|name| format!(" by {name}")).unwrap_or_default()),
        trend = trend(&entries),
        phases = phases_table(&entries),
        worst = games_table(&worst),
        all = games_table(&entries),
    )
}
