//! The rules of a game, as separate settings. Named rule sets are values of them.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// Which repetitions are forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum KoRule {
    /// Only taking a ko back at once.
    Simple,
    /// Any earlier arrangement of the stones.
    Positional,
    /// Any earlier arrangement with the same side to move.
    Situational,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scoring {
    /// Territory and stones.
    Area,
    /// Territory and prisoners.
    Territory,
}

/// Which surrounded points do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tax {
    None,
    /// The eyes of groups in seki.
    Seki,
    /// Those, and two points for every living group.
    All,
}

/// White's points for N handicap stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HandicapBonus {
    Zero,
    N,
    NMinusOne,
}

#[cfg(feature = "go")]
impl HandicapBonus {
    pub fn points(self, handicap_stones: usize) -> usize {
        match self {
            HandicapBonus::Zero => 0,
            HandicapBonus::N => handicap_stones,
            HandicapBonus::NMinusOne => handicap_stones.saturating_sub(1),
        }
    }
}

/// A rule set: ko, scoring, suicide and so on. It parses from a name or from KataGo's notations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub(crate) ko: KoRule,
    pub(crate) scoring: Scoring,
    pub(crate) tax: Tax,
    /// Whether the suicide of two or more stones is legal.
    pub(crate) suicide: bool,
    pub(crate) handicap_bonus: HandicapBonus,
    /// Whether the first player to pass gets half a point.
    pub(crate) button: bool,
    /// Whether dead stones are agreed on, so that a player may pass without capturing them.
    pub(crate) friendly_pass: bool,
}

/// A setting's values, each with its word in KataGo's notation.
type Words<T> = &'static [(&'static str, T)];

const KO_WORDS: Words<KoRule> =
    &[("SIMPLE", KoRule::Simple), ("POSITIONAL", KoRule::Positional), ("SITUATIONAL", KoRule::Situational)];
const SCORING_WORDS: Words<Scoring> = &[("AREA", Scoring::Area), ("TERRITORY", Scoring::Territory)];
const TAX_WORDS: Words<Tax> = &[("NONE", Tax::None), ("SEKI", Tax::Seki), ("ALL", Tax::All)];
const BONUS_WORDS: Words<HandicapBonus> =
    &[("N-1", HandicapBonus::NMinusOne), ("N", HandicapBonus::N), ("0", HandicapBonus::Zero)];
const FLAG_WORDS: Words<bool> = &[("1", true), ("0", false), ("true", true), ("false", false)];

/// The name of each rule set, and the words that stand for it in records. The first match counts.
const NAMED: [(&str, &[&str], Rules); 12] = [
    ("Chinese", &["chinese-ogs", "chinese-kgs"], Rules { ko: KoRule::Positional, ..Rules::Chinese }),
    ("AGA", &["aga-button"], Rules { button: true, ..Rules::Aga }),
    (
        "stone scoring",
        &["stone-scoring", "ancient-area"],
        Rules { tax: Tax::All, handicap_bonus: HandicapBonus::Zero, ..Rules::Chinese },
    ),
    ("ancient territory", &["ancient-territory"], Rules { tax: Tax::All, ..Rules::Japanese }),
    ("Japanese", &["japanese", "japan", "jp", "jpn", "日本", "日本规则"], Rules::Japanese),
    ("Korean", &["korean", "korea", "kr", "韩国规则"], Rules::Japanese),
    ("Chinese", &["chinese", "china", "cn", "中国", "中国规则"], Rules::Chinese),
    ("AGA", &["aga", "bga", "french"], Rules::Aga),
    ("New Zealand", &["new-zealand", "nz"], Rules::NewZealand),
    ("Tromp-Taylor", &["tromp-taylor", "tromp", "tt"], Rules::TrompTaylor),
    ("Ing", &["ing", "goe"], Rules { friendly_pass: true, ..Rules::TrompTaylor }),
    // A way of scoring stands last, since it may only qualify a name, as in "AGA (Area)".
    ("Chinese", &["area"], Rules::Chinese),
];

#[expect(non_upper_case_globals, reason = "named rule sets are written like the variants of an enum")]
impl Rules {
    /// Territory and prisoners. This is the default.
    pub const Japanese: Rules = Rules {
        ko: KoRule::Simple,
        scoring: Scoring::Territory,
        tax: Tax::Seki,
        suicide: false,
        handicap_bonus: HandicapBonus::Zero,
        button: false,
        friendly_pass: false,
    };
    /// Territory and stones.
    pub const Chinese: Rules = Rules {
        scoring: Scoring::Area,
        tax: Tax::None,
        handicap_bonus: HandicapBonus::N,
        friendly_pass: true,
        ..Rules::Japanese
    };
    /// Those of the American Go Association.
    pub const Aga: Rules =
        Rules { ko: KoRule::Situational, handicap_bonus: HandicapBonus::NMinusOne, ..Rules::Chinese };
    /// Area scoring, with suicide.
    pub const NewZealand: Rules = Rules { suicide: true, handicap_bonus: HandicapBonus::Zero, ..Rules::Aga };
    /// Area scoring of the board as it stands, with suicide and positional superko.
    pub const TrompTaylor: Rules = Rules { ko: KoRule::Positional, friendly_pass: false, ..Rules::NewZealand };

    /// Reads the name of a rule set, KataGo's `koSIMPLEscoreAREA...`, or KataGo's JSON.
    pub(crate) fn parse(text: &str) -> Option<Rules> {
        let text = text.trim();
        let spelt_out = if text.starts_with('{') { Rules::from_json(text) } else { Rules::from_compact(text) };
        spelt_out.or_else(|| find_named(text).map(|(_, rules)| rules))
    }

    /// Returns the standard name of the rules that `text` stands for. It tells Korean from Japanese.
    pub(crate) fn standard_name(text: &str) -> Option<String> {
        let rules = Rules::parse(text)?;
        Some(
            find_named(text).filter(|named| named.1 == rules).map_or_else(|| rules.to_string(), |named| named.0.into()),
        )
    }

    /// Changes one setting, given by its key in KataGo's JSON or compact notation. Returns `None` if either is unknown.
    pub(crate) fn with_setting(mut self, key: &str, value: &str) -> Option<Rules> {
        self.read_setting(key, value)?.is_empty().then_some(self)
    }

    /// The rules as KataGo's JSON.
    #[cfg(any(feature = "go", test))]
    pub(crate) fn to_json(self) -> serde_json::Value {
        serde_json::json!({
            "friendlyPassOk": self.friendly_pass,
            "hasButton": self.button,
            "ko": word_for(KO_WORDS, self.ko),
            "scoring": word_for(SCORING_WORDS, self.scoring),
            "suicide": self.suicide,
            "tax": word_for(TAX_WORDS, self.tax),
            "whiteHandicapBonus": word_for(BONUS_WORDS, self.handicap_bonus),
        })
    }

    /// Sets `key` from the word with which `text` starts, and returns the text after that word.
    fn read_setting<'t>(&mut self, key: &str, text: &'t str) -> Option<&'t str> {
        match key {
            "ko" => read_word(KO_WORDS, text, &mut self.ko),
            "score" | "scoring" => read_word(SCORING_WORDS, text, &mut self.scoring),
            "tax" => read_word(TAX_WORDS, text, &mut self.tax),
            "sui" | "suicide" => read_word(FLAG_WORDS, text, &mut self.suicide),
            "whb" | "whiteHandicapBonus" => read_word(BONUS_WORDS, text, &mut self.handicap_bonus),
            "button" | "hasButton" => read_word(FLAG_WORDS, text, &mut self.button),
            "fpok" | "friendlyPassOk" => read_word(FLAG_WORDS, text, &mut self.friendly_pass),
            // The komi is no part of a rule set here.
            "komi" => Some(text.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c))),
            _ => None,
        }
    }

    /// As in KataGo, settings that are left out are Tromp-Taylor's, and territory scoring implies the tax on seki.
    pub(crate) fn with_default_tax(self, tax_is_given: bool) -> Rules {
        if self.scoring == Scoring::Territory && !tax_is_given { Rules { tax: Tax::Seki, ..self } } else { self }
    }

    fn from_json(text: &str) -> Option<Rules> {
        let settings: serde_json::Map<_, _> = serde_json::from_str(text).ok()?;
        let rules = settings.iter().try_fold(Rules::TrompTaylor, |rules, (key, value)| {
            rules.with_setting(key, value.to_string().trim_matches('"'))
        })?;
        Some(rules.with_default_tax(settings.contains_key("tax")))
    }

    fn from_compact(text: &str) -> Option<Rules> {
        const KEYS: [&str; 9] = ["komi", "ko", "scoring", "score", "tax", "sui", "whb", "button", "fpok"];
        let (mut rules, mut rest) = (Rules::TrompTaylor, text);
        loop {
            let key = KEYS.iter().find(|key| rest.starts_with(*key))?;
            rest = rules.read_setting(key, &rest[key.len()..])?;
            if rest.is_empty() {
                return Some(rules.with_default_tax(text.contains("tax")));
            }
        }
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::Japanese
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rules> {
        Rules::parse(text).ok_or_else(|| {
            Error::usage("expected japanese, korean, chinese, aga, new-zealand, tromp-taylor, or KataGo's notation")
        })
    }
}

fn read_word<'t, T: Copy>(words: Words<T>, text: &'t str, setting: &mut T) -> Option<&'t str> {
    let starts_text = |word: &str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let &(word, value) = words.iter().find(|(word, _)| starts_text(word))?;
    *setting = value;
    Some(&text[word.len()..])
}

fn word_for<T: PartialEq>(words: Words<T>, setting: T) -> &'static str {
    words.iter().find(|(_, value)| *value == setting).map_or("", |(word, _)| word)
}

/// Finds a rule set's name among the words of `text`, whatever separates the parts of the name.
fn find_named(text: &str) -> Option<(&'static str, Rules)> {
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let occurs = |name: &&str| {
        let joined = name.replace('-', "");
        words.contains(&&*joined) || words.windows(2).any(|pair| name.split('-').eq(pair.iter().copied()))
    };
    // Settings that could not be read must not pass for a name because of a word such as AREA.
    let is_json = text.starts_with('{');
    NAMED.iter().find(|(_, names, _)| !is_json && names.iter().any(occurs)).map(|&(name, _, rules)| (name, rules))
}

/// Prints the rule set's name if that parses back to it, and else KataGo's compact notation.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_own_name = |name: &str| find_named(name).is_some_and(|(_, rules)| rules == *self);
        if let Some((name, ..)) = NAMED.iter().find(|(name, _, rules)| rules == self && is_own_name(name)) {
            return f.write_str(name);
        }
        let (ko, scoring) = (word_for(KO_WORDS, self.ko), word_for(SCORING_WORDS, self.scoring));
        write!(f, "ko{ko}score{scoring}tax{}sui{}", word_for(TAX_WORDS, self.tax), u8::from(self.suicide))?;
        f.write_str(if self.button { "button1" } else { "" })?;
        if self.handicap_bonus != HandicapBonus::Zero {
            write!(f, "whb{}", word_for(BONUS_WORDS, self.handicap_bonus))?;
        }
        f.write_str(if self.friendly_pass { "fpok1" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_rule_set_agree() {
        let json =
            r#"{"ko":"SITUATIONAL","suicide":false,"whiteHandicapBonus":"N-1","friendlyPassOk":true,"komi":7.5}"#;
        let cases = [
            (&["Japanese", "JPN", "korean", "Japanese (1989)", "koSIMPLEscoreTERRITORYsui0"][..], Rules::Japanese),
            (&["Chinese", "cn", "Old Chinese", "koSIMPLEscoreAREAtaxNONEsui0whbNfpok1"], Rules::Chinese),
            (&["AGA", "AGA (Area)", "bga", json], Rules::Aga),
            (&["NZ", "NewZealand", "New Zealand", "new_zealand"], Rules::NewZealand),
            (&["TrompTaylor", "Tromp-Taylor", "koPOSITIONALscoreAREAtaxNONEsui1"], Rules::TrompTaylor),
        ];
        for (texts, rules) in cases {
            texts.iter().for_each(|text| assert_eq!(Rules::parse(text), Some(rules), "{text}"));
        }
        for text in ["", "Uchikomi", "Pair go", "koSIMPLEscoreSTONES", r#"{"ko":"AREA"}"#] {
            assert_eq!(Rules::parse(text), None, "{text}");
        }
    }

    #[test]
    fn printed_rules_parse_back() {
        for (_, _, rules) in NAMED {
            assert_eq!(Rules::parse(&rules.to_string()), Some(rules), "{rules}");
            assert_eq!(Rules::parse(&rules.to_json().to_string()), Some(rules), "{rules}");
        }
        assert_eq!(["KOREAN", "jp"].map(|text| Rules::standard_name(text).unwrap()), ["Korean", "Japanese"]);
    }
}
