//! How a game ended.

use super::numerals::{is_odd_multiple, normalize, quantity};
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
const DRAWS: [&str; 5] = ["0", "0.0", "draw", "jigo", "tie"];
/// These count wherever they stand, since some servers write `B+` before every result.
const ASIAN_DRAWS: [&str; 5] = ["持碁", "ジゴ", "和棋", "和局", "무승부"];
const ASIAN_NO_RESULTS: [&str; 5] = ["打挂", "打掛", "打ち掛", "无胜负", "無勝負"];
const NO_RESULTS: [&str; 3] = ["void", "unfinished", "adjourned"];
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
        let text = normalize(text.trim());
        let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
        if DRAWS.contains(&text.split([' ', ',', '(']).next()?) || mentions(&ASIAN_DRAWS) {
            return Some(Outcome::Draw);
        }
        let (winner, rest) = WINNERS.iter().find_map(|&(color, names)| {
            Some((color, names.iter().find_map(|name| after_move_count(&text).strip_prefix(name))?.trim_start()))
        })?;
        let names_victory = || rest.is_empty() || VICTORY_WORDS.iter().any(|word| rest.contains(word));
        let manner = rest.strip_prefix('+').or_else(|| names_victory().then_some(rest))?.trim();
        let first_word = manner.split(|c: char| !c.is_alphanumeric()).next()?;
        if NO_RESULTS.contains(&first_word) || mentions(&ASIAN_NO_RESULTS) {
            return None;
        } else if let Some(margin) = margin(manner) {
            return Some(Outcome::Win(winner, Some(WonBy::Points(margin))));
        } else if first_word != "0" && DRAWS.contains(&first_word) {
            return Some(Outcome::Draw);
        }
        let way = WAYS
            .iter()
            .find(|(_, letter, words)| first_word == *letter || words.iter().any(|word| manner.contains(word)));
        Some(Outcome::Win(winner, way.map(|&(won_by, ..)| won_by)))
    }

    /// Gives a margin the meaning that it has beside this komi, in points.
    pub(super) fn under_komi(self, komi: Option<f64>) -> Outcome {
        let Outcome::Win(winner, Some(WonBy::Points(margin))) = self else { return self };
        let komi_ends_in = |unit: f64| komi.is_some_and(|komi| is_odd_multiple(komi, unit));
        match margin {
            // No game with such a komi can be tied.
            0.0 if komi_ends_in(0.5) => Outcome::Win(winner, None),
            0.0 => Outcome::Draw,
            // A count in points has no quarters, so these are stones.
            _ if is_odd_multiple(margin, 0.25) && !komi_ends_in(0.25) => {
                Outcome::Win(winner, Some(WonBy::Points(2.0 * margin)))
            }
            _ => self,
        }
    }

    pub fn margin(self) -> Option<f64> {
        if let Outcome::Win(_, won_by) = self { won_by?.margin() } else { None }
    }

    /// The result as SGF writes it.
    pub fn to_sgf(self) -> String {
        let Outcome::Win(winner, won_by) = self else { return "Draw".into() };
        let manner = match won_by {
            Some(WonBy::Points(margin)) => margin.to_string(),
            Some(way) => way.name()[..1].to_uppercase(),
            None => String::new(),
        };
        format!("{}+{manner}", if winner == Color::Black { 'B' } else { 'W' })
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

/// Passes a start such as `232手完、`, which gives the length of the game.
fn after_move_count(text: &str) -> &str {
    let is_count = |start: &str| start.trim_start_matches('共').trim().parse::<u32>().is_ok();
    let rest = text.split_once(['手', '수']).filter(|(start, _)| is_count(start)).map_or(text, |(_, rest)| rest);
    rest.trim_start_matches(['完', '、', ',', ' '])
}

/// Reads the number of points from the words that follow the winner.
fn margin(manner: &str) -> Option<f64> {
    let filler = ["棋", "方", "wins", "win", "won", "by", "胜", "勝"];
    let number = filler.iter().fold(manner, |rest, word| rest.strip_prefix(word).unwrap_or(rest).trim_start());
    // A margin in stones is worth twice as many points.
    let unit = if number.contains('子') || number.contains("zi") { 2.0 } else { 1.0 };
    quantity(number.split('(').next()?).map(|margin| margin * unit).filter(|&margin| margin >= 0.0)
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
            (
                &[
                    "白胜1又1/4子",
                    "白棋胜一又四分之一子",
                    "W+1¼ zi",
                    "232手完、白2目半勝ち",
                    "백 2집반승",
                    "Ｗ＋２．５",
                ],
                White,
                Some(WonBy::Points(2.5)),
            ),
            (&["黑胜1/4子", "黒半目勝ち", "흑 반집승", "Black Win 0.5"], Black, Some(WonBy::Points(0.5))),
            (&["W", "White", "W+", "W+?", "W+ (but Black does not lose)"], White, None),
        ];
        for (texts, winner, won_by) in cases {
            texts
                .iter()
                .for_each(|text| assert_eq!(Outcome::parse(text), Some(Outcome::Win(winner, won_by)), "{text}"));
        }
        ["0", "Draw", "Jigo", "B+和棋", "W+Draw", "三劫和棋"]
            .iter()
            .for_each(|text| assert_eq!(Outcome::parse(text), Some(Outcome::Draw)));
        for text in ["Void", "?", "Unfinished", "Both lost", "X+", "White resigned", "B+打挂", "W+Void"] {
            assert_eq!(Outcome::parse(text), None, "{text}");
        }
    }
}
