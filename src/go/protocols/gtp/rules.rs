//! The commands that ask for the rules and change them.

use super::arguments::exactly;
use super::protocol::Reply;
use super::session::Session;
use crate::error::excerpt;
use crate::record::{KoRule, Rules};

impl Session<'_> {
    /// The rules also hold for the games after this one.
    fn set_rules(&mut self, rules: Option<Rules>, words: &[String]) -> Reply {
        let rules = rules.ok_or_else(|| format!("unknown rules {}", excerpt(words.join(" ").as_bytes())))?;
        (self.game.rules, self.assumed.rules) = (rules, rules);
        Ok(String::new())
    }

    pub(super) fn kata_set_rules(&mut self, words: &[String]) -> Reply {
        self.set_rules(Rules::parse(&words.join(" ")), words)
    }

    pub(super) fn kata_set_rule(&mut self, words: &[String]) -> Reply {
        let [key, value] = exactly(words)?;
        self.set_rules(self.game.rules.with_setting(key, value), words)
    }

    pub(super) fn kgs_rules(&mut self, words: &[String]) -> Reply {
        // KGS enforces the positional superko of the written Chinese rules.
        let as_on_kgs = |rules| if rules == Rules::Chinese { Rules { ko: KoRule::Positional, ..rules } } else { rules };
        self.set_rules(Rules::parse(exactly::<1>(words)?[0]).map(as_on_kgs), words)
    }
}
