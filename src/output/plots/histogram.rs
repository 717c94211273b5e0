//! The distributions of a summary, drawn for a terminal or as SVG.

use std::fmt::Write;

use super::svg::Svg;
use crate::output::summary::Summary;

/// Boards by value, in bins of equal width.
struct Histogram {
    title: String,
    /// The least value of the first bin.
    start: i64,
    width: i64,
    bins: Vec<u64>,
}

/// The least of 1, 2, 5, 10, 20 and so on that covers `span` in at most `steps` steps.
fn round_step(span: u64, steps: u64) -> u64 {
    let rounds = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    rounds.into_iter().find(|step| span.div_ceil(*step) <= steps).unwrap_or(u64::MAX)
}

impl Histogram {
    fn both(summary: &Summary, max_bins: u64) -> [Histogram; 2] {
        let [black, white] = summary.sides.names();
        [
            Histogram::new(format!("Boards by lead ({black} less {white})"), summary.leads().collect(), max_bins),
            Histogram::new("Boards by number of stones".into(), summary.stones().collect(), max_bins),
        ]
    }

    fn new(title: String, values: Vec<(i64, u64)>, max_bins: u64) -> Histogram {
        let (Some(&(least, _)), Some(&(most, _))) = (values.first(), values.last()) else {
            return Histogram { title, start: 0, width: 1, bins: Vec::new() };
        };
        let width = round_step((most - least + 1) as u64, max_bins) as i64;
        let start = least.div_euclid(width) * width;
        let mut bins = vec![0; ((most - start) / width + 1) as usize];
        values.iter().for_each(|(value, boards)| bins[((value - start) / width) as usize] += boards);
        Histogram { title, start, width, bins }
    }

    fn tallest(&self) -> u64 {
        self.bins.iter().copied().max().unwrap_or(1)
    }

    fn to_text(&self) -> String {
        const BAR: f64 = 40.0;
        let mut text = format!("\n{}\n", self.title);
        for (least, &boards) in (self.start..).step_by(self.width as usize).zip(&self.bins) {
            let label =
                if self.width == 1 { least.to_string() } else { format!("{least} to {:>4}", least + self.width - 1) };
            let eighths = (boards as f64 / self.tallest() as f64 * BAR * 8.0).ceil() as usize;
            let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
            let _ = writeln!(text, "{}", format!("{label:>16}{boards:>16} {bar}").trim_end());
        }
        text
    }

    fn draw(&self, svg: &mut Svg, [left, top, width, height]: [f64; 4]) {
        let (bottom, span) = (top + height, (self.bins.len().max(1) as i64 * self.width) as f64);
        let y_step = round_step(self.tallest(), 5);
        let y_steps = self.tallest().div_ceil(y_step);
        // A bar is centred on its values.
        let x = |value: i64| left + ((value - self.start) as f64 + 0.5) / span * width;
        let y = |boards: u64| bottom - boards as f64 / (y_steps as f64 * y_step as f64) * height;
        svg.text([left, top - 14.0], "start", &self.title);
        for boards in (0..=y_steps).map(|step| step.saturating_mul(y_step)) {
            svg.line([left, y(boards), left + width, y(boards)], if boards == 0 { "#222" } else { "#ddd" });
            svg.text([left - 8.0, y(boards) + 4.0], "end", &boards.to_string());
        }
        let bar = self.width as f64 / span * width;
        for (index, &boards) in self.bins.iter().enumerate().filter(|(_, boards)| **boards > 0) {
            let tall = (bottom - y(boards)).max(1.0);
            svg.rect([left + (index as f64 + 0.05) * bar, bottom - tall, 0.9 * bar, tall], "#3b6ea5");
        }
        let x_step = round_step(span as u64, 12) as i64;
        for value in (self.start..self.start + span as i64).filter(|value| value % x_step == 0) {
            svg.line([x(value), bottom, x(value), bottom + 4.0], "#222");
            svg.text([x(value), bottom + 18.0], "middle", &value.to_string());
        }
    }
}

pub fn to_text(summary: &Summary) -> String {
    Histogram::both(summary, 20).iter().filter(|histogram| !histogram.bins.is_empty()).map(Histogram::to_text).collect()
}

pub fn to_svg(summary: &Summary) -> String {
    let mut svg = Svg::new(800.0, 600.0, &format!("Lead and stones of {} boards", summary.totals().boards));
    for (histogram, top) in Histogram::both(summary, 130).iter().zip([40.0, 335.0]) {
        histogram.draw(&mut svg, [100.0, top, 670.0, 220.0]);
    }
    svg.finish()
}
