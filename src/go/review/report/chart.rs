//! A review as a chart in SVG.

use super::Report;
use crate::go::engine::Standing;
use crate::output::plots::chart::{self, Panel, Series};

impl Report<'_> {
    pub fn to_svg(&self) -> String {
        let (course, turns, widest) = (&self.review.course, &self.review.turning_points, self.widest_lead());
        let panel = |title: &str, range: [f32; 2], value: fn(&Standing) -> f32| {
            let point = |number: usize| [number as f64, value(&course[number].standing).into()];
            let series = vec![Series { name: String::new(), points: (0..course.len()).map(point).collect() }];
            let marks = turns.iter().map(|turn| (point(turn.number), turn.number.to_string())).collect();
            Panel { title: title.into(), range: range.map(f64::from), series, marks }
        };
        let panels = [
            panel("Black's lead in points", [-widest, widest], |standing| standing.lead),
            panel("Black's win probability in percent", [0.0, 100.0], |standing| 100.0 * standing.black_wins),
        ];
        let (title, last) = (format!("{}: {}", self.short_place(), self.title()), (course.len() - 1) as f64);
        chart::to_svg(&title, "move, with the turning points marked", [0.0, last], &panels)
    }
}
