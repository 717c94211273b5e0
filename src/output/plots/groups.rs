//! The leads of groups: as lines over a column of numbers, and else as bars.

use std::cmp::Reverse;

use chrono::Datelike;

use super::chart::{self, COLORS, Panel, Series};
use super::svg::Svg;
use crate::output::summary::{Groups, Leads};
use crate::output::tables::{Cell, Column};

const MAX_BARS: usize = 60;
const MAX_LABEL_CHARACTERS: usize = 32;

type Row<'a> = (Vec<Cell<'a>>, &'a Leads);

pub fn to_svg(groups: &Groups) -> String {
    let rows: Vec<_> = groups.rows().collect();
    let names: Vec<_> = groups.columns().iter().map(|column| column.name_for(groups.sides)).collect();
    let (title, sides) = (format!("Lead in stones by {}", names.join(" and ")), groups.sides.names());
    let is_axis = |&place: &usize| {
        let mut numbers = rows.iter().filter_map(|(cells, _)| number(&cells[place]));
        groups.columns()[place] != Column::Hash
            && numbers.next().is_some_and(|first| numbers.any(|other| other != first))
    };
    match (0..names.len()).find(is_axis) {
        Some(axis) => lines(&title, names[axis], sides, &rows, axis),
        None => bars(&title, sides, rows),
    }
}

fn number(cell: &Cell) -> Option<f64> {
    match *cell {
        Cell::Integer(number) => Some(number as f64),
        Cell::Real(number) => Some(number),
        Cell::Date(day) => Some(f64::from(day.year()) + f64::from(day.ordinal0()) / 366.0),
        _ => None,
    }
}

fn label<'a>(cells: impl Iterator<Item = &'a Cell<'a>>) -> String {
    let word = |cell: &Cell| match cell {
        Cell::Integer(number) => number.to_string(),
        Cell::Real(number) => number.to_string(),
        Cell::Date(day) => day.to_string(),
        Cell::Text(text) if text.is_empty() => "none".into(),
        Cell::Text(text) => text.to_string(),
        _ => "unknown".into(),
    };
    cells.map(word).collect::<Vec<_>>().join(", ").chars().take(MAX_LABEL_CHARACTERS).collect()
}

fn percent(part: u64, leads: &Leads) -> f64 {
    100.0 * part as f64 / leads.boards as f64
}

/// Each value of the other columns has a line, as far as there are colours.
fn lines(title: &str, axis_name: &str, [black, white]: [&str; 2], rows: &[Row], axis: usize) -> String {
    let mut by_name = std::collections::BTreeMap::<String, Vec<(f64, &Leads)>>::new();
    for (cells, leads) in rows {
        let others = cells.iter().enumerate().filter(|&(place, _)| place != axis).map(|(_, cell)| cell);
        number(&cells[axis])
            .into_iter()
            .for_each(|x| by_name.entry(label(others.clone())).or_default().push((x, leads)));
    }
    let mut lines: Vec<_> = by_name.into_iter().collect();
    lines.sort_by_cached_key(|(_, points)| Reverse(points.iter().map(|(_, leads)| leads.boards).sum::<u64>()));
    let title = if lines.len() > COLORS.len() {
        format!("{title}: the {} largest of {}", COLORS.len(), lines.len())
    } else {
        title.into()
    };
    lines.truncate(COLORS.len());
    type Measure<'a> = (&'a str, &'a dyn Fn(&Leads) -> f64);
    // A single line leaves colours for a second measure.
    let panel = |title: String, measures: &[Measure], range: &dyn Fn(f64) -> [f64; 2]| {
        let measures = if lines.len() == 1 { measures } else { &measures[..1] };
        let of_line = |(name, points): &(String, Vec<(f64, &Leads)>), (measure, value): &Measure| Series {
            name: if lines.len() == 1 { (*measure).into() } else { name.chars().take(12).collect() },
            points: points.iter().map(|&(x, leads)| [x, value(leads)]).collect(),
        };
        let series: Vec<_> =
            lines.iter().flat_map(|line| measures.iter().map(|measure| of_line(line, measure))).collect();
        let most = series.iter().flat_map(|series| &series.points).fold(1.0, |most, [_, y]| y.abs().max(most));
        Panel { title, range: range(most), series, marks: Vec::new() }
    };
    let leaders: [Measure; 2] =
        [(black, &|it| percent(it.black_leads, it)), (white, &|it| percent(it.white_leads, it))];
    let leader_title =
        if lines.len() == 1 { "Percent of boards led by".into() } else { format!("Percent led by {black}") };
    let panels = [
        panel(
            format!("Mean of {black} less {white}"),
            &[("mean", &Leads::mean), ("standard deviation", &Leads::sd)],
            &|most| [-most, most],
        ),
        panel(leader_title, &leaders, &|_| [0.0, 100.0]),
        panel("Boards".into(), &[("", &|leads| leads.boards as f64)], &|most| [0.0, most]),
    ];
    let numbers = || lines.iter().flat_map(|(_, points)| points).map(|&(x, _)| x);
    chart::to_svg(&title, axis_name, [numbers().fold(f64::MAX, f64::min), numbers().fold(f64::MIN, f64::max)], &panels)
}

fn bars(title: &str, [black, white]: [&str; 2], mut rows: Vec<Row>) -> String {
    let (left, width, line) = (240.0, 300.0, 20.0);
    let title =
        if rows.len() > MAX_BARS { format!("{title}: the {MAX_BARS} largest of {}", rows.len()) } else { title.into() };
    if rows.len() > MAX_BARS {
        rows.sort_by_key(|(_, leads)| Reverse(leads.boards));
        rows.truncate(MAX_BARS);
    }
    let mut svg = Svg::new(800.0, 70.0 + line * rows.len() as f64, &title);
    let figures = |svg: &mut Svg, y: f64, texts: [&str; 3]| {
        [630.0, 700.0, 785.0].iter().zip(texts).for_each(|(&x, text)| svg.text([x, y], "end", text))
    };
    svg.text([400.0, 20.0], "middle", &title);
    svg.text([left, 46.0], "start", &format!("{black} leads"));
    svg.text([left + width / 2.0, 46.0], "middle", "equal");
    svg.text([left + width, 46.0], "end", &format!("{white} leads"));
    figures(&mut svg, 46.0, ["mean lead", "deviation", "boards"]);
    for (index, (cells, leads)) in rows.iter().enumerate() {
        let (top, mut x) = (54.0 + line * index as f64, left);
        svg.text([left - 8.0, top + 12.0], "end", &label(cells.iter()));
        for (boards, color) in [(leads.black_leads, COLORS[0]), (leads.equal(), "#ccc"), (leads.white_leads, COLORS[1])]
        {
            let part = percent(boards, leads) / 100.0 * width;
            svg.rect([x, top, part, line - 4.0], color);
            x += part;
        }
        figures(
            &mut svg,
            top + 12.0,
            [&format!("{:.2}", leads.mean()), &format!("{:.2}", leads.sd()), &leads.boards.to_string()],
        );
    }
    svg.finish()
}
