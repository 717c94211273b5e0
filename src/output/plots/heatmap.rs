//! A heat map, drawn as a board for each side.

use super::diagram::is_star_point;
use super::svg::Svg;
use crate::board::column_label;
use crate::error::plural;
use crate::output::summary::Heatmap;

const STEP: f64 = 28.0;
const TOP: f64 = 76.0;
/// The colour of the largest share. A share of 0 is white.
const DARKEST: [f64; 3] = [240.0, 110.0, 20.0];

pub fn to_svg(heatmap: &Heatmap) -> String {
    let (size, shares) = (heatmap.size(), heatmap.shares());
    let (board_width, most) =
        (((size.width() + 2) as f64 * STEP).max(280.0), shares.iter().copied().fold(1e-9, f64::max));
    let title = format!("Percent of {} of {size} with a stone on each point", plural(heatmap.boards(), "board"));
    let mut svg = Svg::new(2.0 * board_width, TOP + (size.height() as f64 + 0.5) * STEP, &title);
    svg.text([board_width, 20.0], "middle", &title);
    for (side, (shares, name)) in shares.chunks(size.points()).zip(heatmap.sides.names()).enumerate() {
        let corner = |column: usize, row: usize| {
            [side as f64 * board_width + (column as f64 + 1.2) * STEP, TOP + row as f64 * STEP]
        };
        svg.text([corner(0, 0)[0], TOP - 28.0], "start", &format!("{name} stones"));
        for (point, share) in shares.iter().enumerate() {
            let (column, row) = (point % size.width(), point / size.width());
            let ([x, y], [red, green, blue]) =
                (corner(column, row), DARKEST.map(|dark| (255.0 + (dark - 255.0) * share / most) as u8));
            svg.rect([x, y, STEP - 1.0, STEP - 1.0], &format!("#{red:02x}{green:02x}{blue:02x}"));
            svg.text([x + STEP / 2.0 - 0.5, y + STEP / 2.0 + 4.0], "middle", &format!("{:.0}", 100.0 * share));
            if is_star_point(size, column, row) {
                svg.element(format_args!(
                    "rect x=\"{x}\" y=\"{y}\" width=\"{0}\" height=\"{0}\" fill=\"none\" stroke=\"#222\"",
                    STEP - 1.0
                ));
            }
            if row == 0 {
                svg.text([x + STEP / 2.0, y - 6.0], "middle", &column_label(column).to_string());
            }
            if column == 0 {
                svg.text([x - 6.0, y + STEP / 2.0 + 4.0], "end", &(size.height() - row).to_string());
            }
        }
    }
    svg.finish()
}
