//! A win rate with its confidence interval.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WinRate {
    /// The number of wins, in which a draw counts as half.
    pub wins: f64,
    pub games: u64,
}

impl WinRate {
    pub fn rate(self) -> f64 {
        self.wins / self.games.max(1) as f64
    }

    /// Wilson's 95% interval.
    pub fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.959964;
        let (games, rate) = (self.games as f64, self.rate());
        let half_width = Z * (games * rate * (1.0 - rate) + Z * Z / 4.0).sqrt();
        [-half_width, half_width].map(|offset| ((self.wins + Z * Z / 2.0 + offset) / (games + Z * Z)).clamp(0.0, 1.0))
    }
}

impl fmt::Display for WinRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.interval();
        write!(f, "{:.1}% ({:.1} to {:.1})", 100.0 * self.rate(), 100.0 * low, 100.0 * high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_wilsons() {
        assert_eq!(WinRate { wins: 20.0, games: 40 }.to_string(), "50.0% (35.2 to 64.8)");
        assert_eq!(WinRate { wins: 10.0, games: 10 }.to_string(), "100.0% (72.2 to 100.0)");
        assert_eq!(WinRate::default().to_string(), "0.0% (0.0 to 100.0)");
    }
}
