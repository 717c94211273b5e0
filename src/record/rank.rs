//! A player's rank.

use std::cmp::Reverse;
use std::fmt;

use super::numerals::normalize;

/// Ranks are ordered by strength: every kyu rank, then every amateur dan, then every professional dan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Kyu(Reverse<u8>),
    Dan(u8),
    Professional(u8),
}

const PROFESSIONAL_WORDS: [&str; 4] = ["p", "pro", "dp", "pd"];
const DAN_WORDS: [&str; 4] = ["d", "dan", "段", "단"];
const KYU_WORDS: [&str; 5] = ["k", "kyu", "级", "級", "급"];
/// This is the name of a title, although it reads as "10 dan".
const JUDAN: &str = "十段";

impl Rank {
    /// Finds the rank in text such as `9p, Meijin`, `5 dan`, `3k?` or `P9段`. A title alone, or a team's ranks, give none.
    pub fn parse(text: &str) -> Option<Rank> {
        if text.contains('&') {
            return None;
        }
        let text = normalize(&text.replace(JUDAN, " ").replace('初', "1"));
        let is_grade_start = |at: &usize| !text[..*at].ends_with(|c: char| c.is_ascii_digit() || c == '.');
        let mut grades = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).filter(is_grade_start);
        grades.find_map(|at| Rank::from_grade(&text[..at], &text[at..]))
    }

    /// Reads the grade with which `text` starts, and the word after it.
    fn from_grade(before: &str, text: &str) -> Option<Rank> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let grade: u8 = text[..text.len() - rest.len()].parse().ok()?;
        let rest = rest.trim_start_matches([' ', '-']);
        let word = rest.split(|c: char| !c.is_alphabetic()).next()?;
        let is_dan = DAN_WORDS.contains(&word);
        let follows_professional = ["p", "pro", "职业", "職業", "프로"].contains(&before.trim());
        let is_professional = PROFESSIONAL_WORDS.contains(&word)
            || follows_professional && (is_dan || word.is_empty())
            || is_dan && rest[word.len()..].trim_start_matches([' ', '(', ',']).starts_with("pro");
        match grade {
            1..=9 if is_professional => Some(Rank::Professional(grade)),
            1..=10 if is_dan => Some(Rank::Dan(grade)),
            1..=40 if KYU_WORDS.contains(&word) => Some(Rank::Kyu(Reverse(grade))),
            _ => None,
        }
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Rank::Kyu(Reverse(grade)) => write!(f, "{grade}k"),
            Rank::Dan(grade) => write!(f, "{grade}d"),
            Rank::Professional(grade) => write!(f, "{grade}p"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_rank_agree() {
        let cases = [
            (&["9p", "9P", "9p, 24th Honinbo", "Meijin, 9p", "P9段", "P9", "9DP", "9 dan pro", "职业九段"][..], "9p"),
            (&["3d", "3D*", "3 dan", "3-dan", "3d ama", "ama 3d", "3段", "三段", "3단", "provisional 3d"], "3d"),
            (&["15k", "15k?", "15 kyu", "15级", "15級", "15급", "十五级", "１５級", "１５ｋ"], "15k"),
            (&["十级"], "10k"),
            (&["二十级"], "20k"),
            (&["二十一級"], "21k"),
            (&["十段 九段", "９段"], "9d"),
            (&["初段"], "1d"),
        ];
        for (texts, rank) in cases {
            for text in texts {
                assert_eq!(Rank::parse(text).map(|rank| rank.to_string()).as_deref(), Some(rank), "{text}");
            }
        }
        for text in ["", "?", "NR", "Meijin", "24th Honinbo", "23rd Honinbo", "9p & 8p", "0d", "2100", "2.5k", "十段"]
        {
            assert_eq!(Rank::parse(text), None, "{text}");
        }
    }

    #[test]
    fn ranks_are_ordered_by_strength() {
        assert!(["30k", "2k", "1k", "1d", "9d", "1p", "9p"].map(Rank::parse).is_sorted_by(|a, b| a < b));
    }
}
