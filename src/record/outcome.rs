//! How a game ended.

use super::komi;
use crate::board::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Draw,
    /// The winner, and the way of winning if the record gives it.
    Win(Color, Option<WonBy>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WonBy {
    /// The margin.
    Points(f64),
    Resignation,
    Time,
    Forfeit,
}

impl WonBy {
    pub fn name(self) -> &'static str {
        match self {
            WonBy::Points(_) => "points",
            WonBy::Resignation => "resignation",
            WonBy::Time => "time",
            WonBy::Forfeit => "forfeit",
        }
    }

    pub fn margin(self) -> Option<f64> {
        if let WonBy::Points(margin) = self { Some(margin) } else { None }
    }
}

const WINNERS: [(Color, &[&str]); 2] =
    [(Color::Black, &["black", "b", "黑", "黒", "흑"]), (Color::White, &["white", "w", "白", "백"])];
const DRAWS: [&str; 7] = ["0", "0.0", "draw", "jigo", "tie", "持碁", "和棋"];
const VICTORY_WORDS: [&str; 5] = ["win", "won", "胜", "勝", "승"];
/// Each way of winning, with SGF's letter for it and the words that contain its meaning.
const WAYS: [(WonBy, &str, &[&str]); 3] = [
    (WonBy::Resignation, "r", &["res", "中盘", "中盤", "中押", "불계"]),
    (WonBy::Time, "t", &["time", "时间", "時間", "超时", "시간"]),
    (WonBy::Forfeit, "f", &["forfeit", "default", "不战", "不戦"]),
];

impl Outcome {
    /// Reads a result such as `B+3.5`, `W+Resign`, `Jigo` or `White wins on time`. A void game has none.
    pub fn parse(text: &str) -> Option<Outcome> {
        let text = text.trim().to_lowercase();
        if DRAWS.contains(&text.split([' ', ',', '(']).next()?) {
            return Some(Outcome::Draw);
        }
        let (winner, rest) = WINNERS.iter().find_map(|&(color, names)| {
            Some((color, names.iter().find_map(|name| text.strip_prefix(name))?.trim_start()))
        })?;
        let names_victory = || VICTORY_WORDS.iter().any(|word| rest.contains(word));
        let manner = rest.strip_prefix('+').or_else(|| names_victory().then_some(rest))?.trim();
        let first_word = manner.split(|c: char| !c.is_alphanumeric()).next()?;
        let way = WAYS
            .iter()
            .find(|(_, letter, words)| first_word == *letter || words.iter().any(|word| manner.contains(word)));
        Some(Outcome::Win(winner, margin(manner).map(WonBy::Points).or(way.map(|&(won_by, ..)| won_by))))
    }

    pub fn winner_name(self) -> &'static str {
        match self {
            Outcome::Draw => "Draw",
            Outcome::Win(Color::Black, _) => "Black",
            Outcome::Win(Color::White, _) => "White",
        }
    }

    /// Black's lead, if the game was counted.
    #[cfg(feature = "go")]
    pub fn lead(self) -> Option<f64> {
        match self {
            Outcome::Draw => Some(0.0),
            Outcome::Win(Color::Black, Some(WonBy::Points(margin))) => Some(margin),
            Outcome::Win(Color::White, Some(WonBy::Points(margin))) => Some(-margin),
            Outcome::Win(..) => None,
        }
    }
}

/// Reads the number of points from the words that follow the winner.
fn margin(manner: &str) -> Option<f64> {
    let filler = ["wins", "won", "by", "胜", "勝"];
    let number = filler.iter().fold(manner, |rest, word| rest.strip_prefix(word).unwrap_or(rest).trim_start());
    // A margin in stones is worth twice as many points.
    let unit = if number.contains('子') || number.contains("zi") { 2.0 } else { 1.0 };
    komi::decimal(number.split('(').next()?).map(|margin| margin * unit).filter(|&margin| margin >= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_result_agree() {
        use Color::*;
        let cases = [
            (
                &["B+R", "b+r", "B+Resign", "B + Res.", "Black wins by resignation", "黑中盘胜"][..],
                Black,
                Some(WonBy::Resignation),
            ),
            (&["W+T", "W+Time", "White wins on time"], White, Some(WonBy::Time)),
            (&["W+F", "W+Forfeit"], White, Some(WonBy::Forfeit)),
            (
                &["W+0.5", "W+.5", "W+0,50", "White wins by 0.5!", "W+0.5 (move 200 is lost)"],
                White,
                Some(WonBy::Points(0.5)),
            ),
            (&["B+3.5", "黒3目半勝ち", "黑胜1.75子"], Black, Some(WonBy::Points(3.5))),
            (&["W+", "W+?", "W+ (but Black does not lose)"], White, None),
        ];
        for (texts, winner, won_by) in cases {
            texts
                .iter()
                .for_each(|text| assert_eq!(Outcome::parse(text), Some(Outcome::Win(winner, won_by)), "{text}"));
        }
        ["0", "Draw", "Jigo"].iter().for_each(|text| assert_eq!(Outcome::parse(text), Some(Outcome::Draw)));
        for text in ["Void", "?", "Unfinished", "Both lost", "X+", "White resigned", "B"] {
            assert_eq!(Outcome::parse(text), None, "{text}");
        }
    }
}
