//! Line charts as SVG, stacked over one horizontal axis.

use super::svg::Svg;

const WIDTH: f64 = 760.0;
const PANEL_HEIGHT: f64 = 250.0;
const LEFT: f64 = 56.0;
const RIGHT: f64 = WIDTH - 24.0;
const MARK_RADIUS: f64 = 3.5;
/// No digit of the font is larger than this.
const CHARACTER_WIDTH: f64 = 8.5;
const LINE_HEIGHT: f64 = 15.0;
pub(super) const COLORS: [&str; 6] = ["#1f5fa8", "#c8551b", "#2e7d32", "#777777", "#8e44ad", "#b8860b"];

pub struct Series {
    /// An empty name stays out of the legend.
    pub name: String,
    pub points: Vec<[f64; 2]>,
}

pub struct Panel {
    pub title: String,
    pub range: [f64; 2],
    pub series: Vec<Series>,
    /// Points to single out, each with a short label.
    pub marks: Vec<([f64; 2], String)>,
}

pub fn to_svg(title: &str, x_label: &str, [first, last]: [f64; 2], panels: &[Panel]) -> String {
    let height = 56.0 + PANEL_HEIGHT * panels.len() as f64;
    let last = if last > first { last } else { first + 1.0 };
    let x = |value: f64| LEFT + (value - first) / (last - first) * (RIGHT - LEFT);
    let mut svg = Svg::new(WIDTH, height, title);
    svg.text([WIDTH / 2.0, 20.0], "middle", title);
    for (index, panel) in panels.iter().enumerate() {
        let top = 56.0 + PANEL_HEIGHT * index as f64;
        let (bottom, [low, high]) = (top + PANEL_HEIGHT - 52.0, panel.range);
        let y = |value: f64| bottom - (value.clamp(low, high) - low) / (high - low) * (bottom - top);
        svg.text([LEFT, top - 10.0], "start", &panel.title);
        for tick in ticks(low, high) {
            svg.line([LEFT, y(tick), RIGHT, y(tick)], "#ddd");
            svg.text([LEFT - 6.0, y(tick) + 4.0], "end", &tick.to_string());
        }
        svg.line([LEFT, (top + bottom) / 2.0, RIGHT, (top + bottom) / 2.0], "#888");
        for tick in ticks(first, last) {
            svg.line([x(tick), bottom, x(tick), bottom + 4.0], "#888");
            svg.text([x(tick), bottom + 17.0], "middle", &tick.to_string());
        }
        let mut legend_x = RIGHT;
        for (series, color) in panel.series.iter().zip(COLORS.iter().cycle()) {
            let points: Vec<_> = series.points.iter().map(|&[a, b]| format!("{:.1},{:.1}", x(a), y(b))).collect();
            let points = points.join(" ");
            svg.element(format_args!(
                "polyline points=\"{points}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"2\""
            ));
            if !series.name.is_empty() {
                legend_x -= 34.0 + 6.5 * series.name.chars().count() as f64;
                svg.rect([legend_x + 12.0, top - 16.0, 14.0, 3.0], color);
                svg.text([legend_x + 30.0, top - 10.0], "start", &series.name);
            }
        }
        let marks: Vec<_> = panel.marks.iter().map(|([a, b], label)| ([x(*a), y(*b)], label.as_str())).collect();
        draw_marks(&mut svg, &marks, [top, bottom]);
    }
    svg.text([WIDTH / 2.0, height - 16.0], "middle", x_label);
    svg.finish()
}

/// Draws each mark with its label in the nearest free place above or below it. A label with no room is left out.
fn draw_marks(svg: &mut Svg, marks: &[([f64; 2], &str)], [top, bottom]: [f64; 2]) {
    // A box is its centre and its half width. All are one line high.
    let mut taken: Vec<([f64; 2], f64)> = marks.iter().map(|&(centre, _)| (centre, MARK_RADIUS)).collect();
    for &([x, y], label) in marks {
        let half_width = CHARACTER_WIDTH * label.chars().count() as f64 / 2.0;
        let label_x = x.clamp(LEFT + half_width, WIDTH - half_width);
        let is_free = |middle: &f64| {
            let is_apart = |&([a, b], half): &([f64; 2], f64)| {
                (a - label_x).abs() > half + half_width || (b - middle).abs() > LINE_HEIGHT - 0.01
            };
            (top + LINE_HEIGHT / 2.0..bottom - LINE_HEIGHT / 2.0).contains(middle) && taken.iter().all(is_apart)
        };
        let lines = (1..(PANEL_HEIGHT / LINE_HEIGHT) as i32).flat_map(|line| [-line, line]);
        if let Some(middle) = lines.map(|line| y + f64::from(line) * LINE_HEIGHT).find(is_free) {
            svg.line([x, y, label_x, middle + LINE_HEIGHT / 2.0 * (y - middle).signum()], "#bbb");
            svg.text([label_x, middle + 4.0], "middle", label);
            taken.push(([label_x, middle], half_width));
        }
    }
    marks.iter().for_each(|&([x, y], _)| svg.circle([x, y, MARK_RADIUS], "#ffd54f"));
}

/// Round values from `low` to `high`, about eight at most.
fn ticks(low: f64, high: f64) -> impl Iterator<Item = f64> {
    let magnitude = 10f64.powf(((high - low) / 8.0).log10().floor());
    let step =
        magnitude * [1.0, 2.0, 5.0].into_iter().find(|step| (high - low) / (step * magnitude) <= 8.0).unwrap_or(10.0);
    ((low / step).ceil() as i64..=(high / step + 1e-9).floor() as i64)
        .map(move |index| (index as f64 * step * 1e6).round() / 1e6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_labels_of_close_marks_do_not_collide() {
        let marks = (1..=12).map(|at| ([f64::from(3 * at), f64::from(at % 3)], (3 * at).to_string())).collect();
        let panel = Panel { title: String::new(), range: [-30.0, 30.0], series: Vec::new(), marks };
        let svg = to_svg("", "", [0.0, 300.0], &[panel]);
        let label = |line: &str| {
            let parts: Vec<&str> = line.strip_prefix("<text")?.split(['"', '>', '<']).collect();
            let digits =
                parts[7].parse::<u32>().map(|_| parts[7].len() as f64).ok().filter(|_| parts[5] == "middle")?;
            Some((parts[1].parse::<f64>().ok()?, parts[3].parse::<f64>().ok()?, 3.5 * digits))
        };
        let labels: Vec<_> = svg.lines().filter_map(label).collect();
        assert!(labels.len() > 12, "{svg}");
        for (index, a) in labels.iter().enumerate() {
            let is_apart = |b: &(f64, f64, f64)| (a.0 - b.0).abs() > a.2 + b.2 || (a.1 - b.1).abs() > 12.0;
            assert!(labels[..index].iter().all(is_apart), "{a:?}");
        }
    }
}
