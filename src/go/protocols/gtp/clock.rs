//! How long a move may take.

use std::time::Duration;

use crate::board::Color;

/// Main time, then periods of so many stones, in seconds.
#[derive(Clone, Copy)]
pub struct Settings {
    pub main: f64,
    pub period: f64,
    pub stones: u32,
}

#[derive(Default)]
pub struct Clock {
    /// `None` for no limit.
    settings: Option<Settings>,
    /// For each side, the time left and the stones to play in it, which are 0 in main time.
    left: [Option<(f64, u32)>; 2],
}

impl Clock {
    pub fn set(&mut self, settings: Option<Settings>) {
        // A period without stones, or no time at all, stands for no limit.
        self.settings =
            settings.filter(|settings| settings.stones > 0 || settings.period == 0.0 && settings.main > 0.0);
        self.restart();
    }

    pub fn restart(&mut self) {
        self.left = [self.settings.map(|settings| (settings.main, 0)); 2];
    }

    pub fn tell(&mut self, color: Color, seconds: f64, stones: u32) {
        self.left[color as usize] = Some((seconds, stones));
    }

    /// With a margin for the controller's delays.
    pub fn allowance(&self, color: Color, empty_points: usize) -> Option<Duration> {
        let overtime = self.settings.map_or(0.0, |settings| settings.period / f64::from(settings.stones.max(1)));
        let seconds = match self.left[color as usize]? {
            (seconds, 0) => overtime + seconds / (empty_points / 2 + 10) as f64,
            (seconds, stones) => seconds / f64::from(stones),
        };
        Some(Duration::from_secs_f64((0.7 * seconds).clamp(0.0, 1e6)))
    }

    /// For controllers that do not send `time_left`.
    pub fn spend(&mut self, color: Color, time: Duration) {
        if let Some((seconds, stones)) = &mut self.left[color as usize] {
            *seconds = (*seconds - time.as_secs_f64()).max(0.0);
            if *stones == 1 {
                *seconds = 0.0;
            }
            *stones = stones.saturating_sub(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_game_fits_in_its_time() {
        let mut clock = Clock::default();
        clock.set(Some(Settings { main: 60.0, period: 0.0, stones: 0 }));
        let mut used = Duration::ZERO;
        for moves in 0..180 {
            let time = clock.allowance(Color::Black, 361 - 2 * moves).unwrap();
            clock.spend(Color::Black, time);
            used += time;
        }
        assert!((30..60).contains(&used.as_secs()), "{used:?}");
        clock.tell(Color::White, 10.0, 5);
        assert_eq!(clock.allowance(Color::White, 300).map(|time| time.as_secs()), Some(1));
        clock.set(Some(Settings { main: 0.0, period: 1.0, stones: 0 }));
        assert_eq!(clock.allowance(Color::White, 300), None);
    }
}
