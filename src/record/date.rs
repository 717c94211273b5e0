//! When a game began.

use chrono::NaiveDate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameDate {
    pub year: u32,
    /// The first day of play, if the record gives it.
    pub day: Option<NaiveDate>,
}

/// Reads the first date of text such as `1996-05-06,07`, `1996/5/6`, `19960506` or `Summer 1850`.
///
/// The day is taken only where the year comes first, since `05-06-1996` has two readings.
pub(super) fn parse(text: &str) -> Option<GameDate> {
    let mut rest = text;
    loop {
        let (digits, after) = split_digits(rest.trim_start_matches(|c: char| !c.is_ascii_digit()));
        match digits.len() {
            0 => return None,
            // A decade, such as `1850s`, is no year.
            4 if !after.starts_with('s') => return with_day(digits, month_and_day(after)),
            8 => return with_day(&digits[..4], Some((&digits[4..6], &digits[6..]))).filter(|date| date.day.is_some()),
            _ => rest = after,
        }
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn month_and_day(after_year: &str) -> Option<(&str, &str)> {
    let (month, rest) = split_digits(after_year.strip_prefix(['-', '/', '.', '年', '년'])?.trim_start());
    Some((month, split_digits(rest.strip_prefix(['-', '/', '.', '月', '월'])?.trim_start()).0))
}

fn with_day(year: &str, month_and_day: Option<(&str, &str)>) -> Option<GameDate> {
    let year = year.parse().ok().filter(|&year: &u32| year > 0)?;
    let day = |(month, day): (&str, &str)| NaiveDate::from_ymd_opt(year as i32, month.parse().ok()?, day.parse().ok()?);
    Some(GameDate { year, day: month_and_day.and_then(day) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_day_is_found() {
        let texts = ["1996-05-06", "1996-05-06,07", "1996-05-06..06-01", "1996/5/6 12:30", "19960506", "1996年5月6日"];
        for text in texts {
            assert_eq!(parse(text), Some(GameDate { year: 1996, day: NaiveDate::from_ymd_opt(1996, 5, 6) }), "{text}");
        }
    }

    #[test]
    fn an_unknown_day_leaves_the_year() {
        for text in ["1996", "1996-05", "1996-05,06", "1996-00-00", "1996-02-30", "05-06-1996", "ca. 1996"] {
            assert_eq!(parse(text), Some(GameDate { year: 1996, day: None }), "{text}");
        }
        ["?", "1850s", "0000-00-00", "Not played"].iter().for_each(|text| assert_eq!(parse(text), None, "{text}"));
    }
}
