//! How long a move may take, and the commands that set the clock.

use std::time::Duration;

use super::arguments::{color, exactly, number};
use super::protocol::Reply;
use super::session::Session;
use crate::board::Color;

pub const KINDS: &str = "none absolute byoyomi canadian fischer fischer-capped";
/// A move gets this part of its share of the time, which leaves a margin for the last evaluation and for delays.
const USED_SHARE: f64 = 0.7;

/// Main time in seconds, and what is added to it.
#[derive(Clone, Copy)]
struct TimeControl {
    main: f64,
    overtime: Overtime,
}

#[derive(Clone, Copy)]
enum Overtime {
    None,
    /// Periods of so many stones. Japanese byo-yomi has one stone in each, and its further periods are left unused.
    Periods {
        seconds: f64,
        stones: u32,
    },
    Fischer {
        increment: f64,
        max_time: f64,
        max_per_move: f64,
    },
}

fn seconds(word: &str) -> Result<f64, String> {
    // Some controllers report time that has run out as less than none.
    number(word)
        .and_then(|seconds: f64| if seconds.is_finite() { Ok(seconds.max(0.0)) } else { Err("syntax error".into()) })
}

impl TimeControl {
    /// Reads one of [`KINDS`] and its numbers. Returns `None` for no limit.
    fn parse(words: &[&str]) -> Result<Option<TimeControl>, String> {
        let cap = |word| seconds(word).map(|cap| if cap > 0.0 { cap } else { f64::INFINITY });
        let fischer = |increment, max_time, max_per_move| {
            Ok::<_, String>(Overtime::Fischer {
                increment: seconds(increment)?,
                max_time: cap(max_time)?,
                max_per_move: cap(max_per_move)?,
            })
        };
        let (main, overtime) =
            match (&*words.first().unwrap_or(&"").to_ascii_lowercase(), words.get(1..).unwrap_or(&[])) {
                ("none", []) => return Ok(None),
                ("absolute", [main]) => (main, Overtime::None),
                (kind @ ("byoyomi" | "canadian"), [main, period, count]) => match (seconds(period)?, number(count)?) {
                    (0.0, _) => (main, Overtime::None),
                    // In GTP a period without stones stands for no limit.
                    (_, 0) => return seconds(main).map(|_| None),
                    (seconds, count) => {
                        (main, Overtime::Periods { seconds, stones: if kind == "byoyomi" { 1 } else { count } })
                    }
                },
                ("fischer", [main, increment]) => (main, fischer(increment, "0", "0")?),
                ("fischer-capped", [main, increment, max_time, per_move]) => {
                    (main, fischer(increment, max_time, per_move)?)
                }
                _ => return Err(format!("syntax error: expected one of {KINDS}, and its numbers")),
            };
        let main = seconds(main)?;
        Ok((main > 0.0 || !matches!(overtime, Overtime::None)).then_some(TimeControl { main, overtime }))
    }
}

#[derive(Default)]
pub struct Clock {
    /// `None` for no limit.
    control: Option<TimeControl>,
    /// For each side, the time left and the stones to play in it, which are 0 in main time.
    left: [Option<(f64, u32)>; 2],
}

impl Clock {
    fn set(&mut self, words: &[&str]) -> Reply {
        self.control = TimeControl::parse(words)?;
        self.restart();
        Ok(String::new())
    }

    pub fn restart(&mut self) {
        self.left = [self.control.map(|control| (control.main, 0)); 2];
    }

    fn overtime(&self) -> Overtime {
        self.control.map_or(Overtime::None, |control| control.overtime)
    }

    /// Under byo-yomi, controllers give the periods that are left in the place of the stones.
    fn tell(&mut self, color: Color, seconds: f64, count: u32) {
        let most = if let Overtime::Periods { stones, .. } = self.overtime() { stones } else { count };
        self.left[color as usize] = Some((seconds, count.min(most)));
    }

    /// `lag` is the seconds that a move may take to reach the controller.
    pub fn allowance(&self, color: Color, empty_points: usize, lag: f64) -> Option<Duration> {
        let ((left, stones), moves_left) = (self.left[color as usize]?, (empty_points / 2 + 10) as f64);
        let (share, limit) = match self.overtime() {
            _ if stones > 0 => (left / f64::from(stones), left),
            Overtime::None => (left / moves_left, left),
            Overtime::Periods { seconds, stones } => (seconds / f64::from(stones) + left / moves_left, left + seconds),
            // The increment comes only after the move.
            Overtime::Fischer { increment, max_per_move, .. } => {
                (increment + left / moves_left, left.min(max_per_move))
            }
        };
        let seconds = (USED_SHARE * share.min(limit)).min((limit - lag).max(limit / 2.0));
        Some(Duration::from_secs_f64(seconds.clamp(0.0, 1e6)))
    }

    /// For controllers that do not send `time_left`.
    pub fn spend(&mut self, color: Color, time: Duration) {
        let overtime = self.overtime();
        if let Some((seconds, stones)) = &mut self.left[color as usize] {
            *seconds = if *stones == 1 { 0.0 } else { (*seconds - time.as_secs_f64()).max(0.0) };
            *stones = stones.saturating_sub(1);
            if let Overtime::Fischer { increment, max_time, .. } = overtime {
                *seconds = (*seconds + increment).min(max_time);
            }
        }
    }
}

impl Session<'_> {
    pub(super) fn time_settings(&mut self, words: &[String]) -> Reply {
        let [main, period, stones] = exactly(words)?;
        self.clock.set(&["canadian", main, period, stones])
    }

    pub(super) fn named_time_settings(&mut self, words: &[String]) -> Reply {
        self.clock.set(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub(super) fn time_left(&mut self, words: &[String]) -> Reply {
        let [side, time, count] = exactly(words)?;
        self.clock.tell(color(side)?, seconds(time)?, number(count)?);
        Ok(String::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(control: &str) -> Clock {
        let mut clock = Clock::default();
        clock.set(&control.split(' ').collect::<Vec<_>>()).unwrap();
        clock
    }

    #[test]
    fn a_whole_game_fits_in_its_time_and_uses_much_of_it() {
        for (control, increment, expected) in [("absolute 60", 0.0, 30.0..60.0), ("fischer 2 5", 5.0, 700.0..902.0)] {
            let (mut clock, mut used) = (clock(control), 0.0);
            let mut left = clock.control.unwrap().main;
            for moves in 0..180 {
                let time = clock.allowance(Color::Black, 361 - 2 * moves, 0.0).unwrap();
                clock.spend(Color::Black, time);
                assert!(time.as_secs_f64() < left, "{control}, move {moves}");
                (left, used) = (left + increment - time.as_secs_f64(), used + time.as_secs_f64());
            }
            assert!(expected.contains(&used), "{control}: {used}");
        }
    }

    #[test]
    fn the_count_of_time_left_is_periods_or_stones_as_the_control_has_it() {
        let milliseconds = |control, left, count, lag| {
            let mut clock = clock(control);
            clock.tell(Color::White, left, count);
            clock.allowance(Color::White, 300, lag).map(|time| (1e3 * time.as_secs_f64()).round())
        };
        assert_eq!(milliseconds("byoyomi 0 3 5", 3.0, 5, 0.0), Some(2100.0));
        assert_eq!(milliseconds("byoyomi 0 3 5", 0.0, 0, 0.0), Some(2100.0));
        assert_eq!(milliseconds("byoyomi 0 3 5", 3.0, 5, 1.0), Some(2000.0));
        assert_eq!(milliseconds("canadian 0 30 10", 10.0, 5, 0.0), Some(1400.0));
        assert_eq!(milliseconds("fischer-capped 600 30 600 4", 600.0, 0, 0.0), Some(2800.0));
        assert_eq!(milliseconds("fischer-capped 600 9 600 -1", 160.0, 0, 0.0), Some(7000.0));
        for unlimited in ["none", "canadian 0 1 0", "canadian 0 0 0"] {
            assert_eq!(clock(unlimited).allowance(Color::White, 300, 0.0), None);
        }
    }
}
