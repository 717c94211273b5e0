//! Reads komi in the units that servers and books use.

use super::numerals::{is_odd_multiple, normalize, quantity};

/// A larger komi, for either side, is a mistake or is in an unknown unit.
pub(super) const MAX_POINTS: f64 = 150.0;
/// How the Fox server writes a komi of 0.5.
pub(super) const FOX_HALF_POINT: f64 = 50.0;

/// Returns the komi in points. `expects_half_point` says that the source is Fox or that the game has a handicap.
pub(super) fn parse(text: &str, expects_half_point: bool) -> Option<f64> {
    let written = quantity(&normalize(text))?;
    let size = written.abs();
    let is_odd_multiple = |unit: f64| is_odd_multiple(size, unit);
    let points = match size {
        FOX_HALF_POINT if expects_half_point => written / 100.0,
        // Chinese sources count in stones, and a stone is worth two points.
        2.0..5.0 if is_odd_multiple(0.25) => written * 2.0,
        // Fox writes hundredths of a stone or hundredths of a point, and other programs keep the number.
        200.0..500.0 if is_odd_multiple(25.0) || size == 350.0 => written / 50.0,
        450.0..1000.0 if is_odd_multiple(50.0) || size == 700.0 => written / 100.0,
        _ => written,
    };
    // Adding zero turns -0.0 into 0.0.
    (points.abs() <= MAX_POINTS).then_some(points + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_becomes_points() {
        let cases = [
            (
                &[
                    "7.5",
                    "7,5",
                    " 7.50 ",
                    "750",
                    "375",
                    "3.75",
                    "7.5 points",
                    "7½",
                    "7 1/2",
                    "7目半",
                    "3又3/4子",
                    "７．５",
                ][..],
                7.5,
            ),
            (&["650", "325", "3.25"], 6.5),
            (&["550", "275", "2.75"], 5.5),
            (&["700", "350", "7"], 7.0),
            (&["-750", "-3.75", "-7.5"], -7.5),
            (&["6.25"], 6.25),
            (&["90"], 90.0),
        ];
        for (texts, points) in cases {
            texts.iter().for_each(|text| assert_eq!(parse(text, false), Some(points), "{text}"));
        }
        assert_eq!([true, false].map(|fox| parse("50", fox)), [Some(0.5), Some(50.0)]);
    }

    #[test]
    fn unreadable_and_absurd_komi_is_unknown() {
        for text in ["", "six", "?", "6.5.5", "3/2", "1e9", "999", "400", "-7500", "NaN"] {
            assert_eq!(parse(text, true), None, "{text}");
        }
    }
}
