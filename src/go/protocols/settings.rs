//! KataGo's settings of a search, by the names that a configuration, `kata-set-param` and `overrideSettings` share.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde_json::{Value, json};

use crate::board::Color;
use crate::error::excerpt;
use crate::go::engine::{Budget, Stance};
use crate::go::play::resign::ResignTerms;
use crate::go::rules::{color_name, color_named, rounded, sign};
use crate::system::threads::thread_count;

/// KataGo's values for no limit.
const ENDLESS_VISITS: u64 = 1 << 50;
const ENDLESS_SECONDS: f64 = 1e20;
const MAX_THREADS: u64 = 4096;
/// The digits that a 32-bit float of a setting can show.
const DIGITS: i32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Gtp,
    Queries,
}

#[derive(Clone)]
pub struct Settings {
    protocol: Protocol,
    pub budget: Budget,
    /// As asked for, which may be more than there are cores.
    pub threads: Option<usize>,
    /// How much analysis flattens the policy at the root.
    pub wide_root: f32,
    /// Whether analysis hides the moves before the root from the network.
    pub ignores_history: bool,
    /// The doublings of playouts in favour of `favoured`, or else of the side to move at the root.
    pub advantage: Option<f32>,
    favoured: Option<Color>,
    /// The side whose values are reported, or `None` for the side to move.
    pub perspective: Option<Color>,
    /// The most moves of a variation after its first.
    pub pv_len: usize,
    pub may_resign: bool,
    pub resignation: ResignTerms,
    /// The seconds that a move may take to reach the clock.
    pub lag: f64,
}

struct Setting {
    /// In GTP and in queries. A protocol that lacks the setting has an empty name.
    names: [&'static str; 2],
    set: fn(&mut Settings, &str) -> Result<(), String>,
    get: fn(&Settings) -> Value,
}

const SETTINGS: &[Setting] = &[
    Setting {
        names: ["maxVisits"; 2],
        set: |it, text| visit_limit(text).map(|limit| it.budget.visits = limit),
        get: |it| json!(it.budget.visits.map_or(ENDLESS_VISITS, u64::from)),
    },
    Setting {
        names: ["maxPlayouts"; 2],
        set: |it, text| visit_limit(text).map(|limit| it.budget.playouts = limit),
        get: |it| json!(it.budget.playouts.map_or(ENDLESS_VISITS, u64::from)),
    },
    Setting {
        names: ["maxTime"; 2],
        set: |it, text| {
            within(text, 0.0..=ENDLESS_SECONDS)
                .map(|seconds| it.budget.time = Duration::try_from_secs_f64(seconds).ok())
        },
        get: |it| json!(it.budget.time.map_or(ENDLESS_SECONDS, |time| time.as_secs_f64())),
    },
    Setting {
        names: ["numSearchThreads", ""],
        set: |it, text| thread_number(text).map(|threads| it.threads = Some(threads)),
        get: |it| json!(it.threads.unwrap_or_else(|| thread_count(0))),
    },
    Setting {
        names: ["analysisWideRootNoise", "wideRootNoise"],
        set: |it, text| within(text, 0.0..=5.0).map(|noise| it.wide_root = noise as f32),
        get: |it| json!(rounded(it.wide_root, DIGITS)),
    },
    Setting {
        names: ["analysisIgnorePreRootHistory", "ignorePreRootHistory"],
        set: |it, text| flag(text).map(|ignores| it.ignores_history = ignores),
        get: |it| json!(it.ignores_history),
    },
    Setting {
        names: ["playoutDoublingAdvantage"; 2],
        set: |it, text| within(text, -3.0..=3.0).map(|doublings| it.advantage = Some(doublings as f32)),
        get: |it| json!(rounded(it.advantage.unwrap_or(0.0), DIGITS)),
    },
    Setting {
        names: ["playoutDoublingAdvantagePla"; 2],
        set: |it, text| side(text, "E").map(|side| it.favoured = side),
        get: |it| side_name(it.favoured, "E"),
    },
    Setting {
        names: ["reportAnalysisWinratesAs"; 2],
        set: |it, text| side(text, "SIDETOMOVE").map(|side| it.perspective = side),
        get: |it| side_name(it.perspective, "SIDETOMOVE"),
    },
    Setting {
        names: ["analysisPVLen"; 2],
        set: |it, text| whole(text, 0..=u32::MAX.into()).map(|moves| it.pv_len = moves as usize),
        get: |it| json!(it.pv_len),
    },
    Setting {
        names: ["allowResignation", ""],
        set: |it, text| flag(text).map(|allows| it.may_resign = allows),
        get: |it| json!(it.may_resign),
    },
    // KataGo's scale is from -1 for a sure loss to 1 for a sure win.
    Setting {
        names: ["resignThreshold", ""],
        set: |it, text| within(text, -1.0..=0.0).map(|value| it.resignation.threshold = Some(0.5 + 0.5 * value as f32)),
        get: |it| json!(rounded(2.0 * it.resignation.threshold.unwrap_or(ResignTerms::FINE.0) - 1.0, DIGITS)),
    },
    Setting {
        names: ["resignConsecTurns", ""],
        set: |it, text| whole(text, 1..=100).map(|moves| it.resignation.moves_in_a_row = Some(moves as usize)),
        get: |it| json!(it.resignation.moves_in_a_row.unwrap_or(ResignTerms::FINE.1)),
    },
    Setting {
        names: ["lagBuffer", ""],
        set: |it, text| within(text, 0.0..=3600.0).map(|seconds| it.lag = seconds),
        get: |it| json!(it.lag),
    },
];

impl Settings {
    pub fn new(protocol: Protocol) -> Settings {
        Settings {
            protocol,
            budget: Budget::default(),
            threads: None,
            wide_root: 0.04,
            ignores_history: true,
            advantage: None,
            favoured: None,
            perspective: None,
            pv_len: 15,
            may_resign: true,
            resignation: ResignTerms::default(),
            lag: 0.0,
        }
    }

    fn find(&self, name: &str) -> Option<&'static Setting> {
        SETTINGS.iter().find(|setting| !name.is_empty() && setting.names[self.protocol as usize] == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let protocol = self.protocol;
        SETTINGS.iter().map(move |setting| setting.names[protocol as usize]).filter(|name| !name.is_empty())
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        self.find(name).map(|setting| (setting.get)(self))
    }

    /// Returns whether there is such a setting. A bad value changes nothing.
    pub fn set(&mut self, name: &str, text: &str) -> Result<bool, String> {
        self.find(name).map_or(Ok(false), |setting| (setting.set)(self, text.trim()).map(|()| true))
    }

    /// The advantage as it is set, and with all earlier moves shown.
    pub fn stance(&self, to_move: Color) -> Stance {
        let black_advantage = sign(self.favoured.unwrap_or(to_move)) * self.advantage.unwrap_or(0.0);
        Stance { black_advantage, ignores_history: false }
    }

    pub fn analysis_stance(&self, to_move: Color) -> Stance {
        Stance { ignores_history: self.ignores_history, ..self.stance(to_move) }
    }
}

/// KataGo's configurations ask for many threads to fill a GPU's batches. More than one a core would only cost here.
pub fn useful_threads(asked: usize) -> usize {
    asked.min(thread_count(0))
}

/// Clients give a value either as JSON or as a string that holds it.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn unexpected(text: &str, expected: impl Display) -> String {
    format!("found {}, expected {expected}", excerpt(text.as_bytes()))
}

fn within(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| unexpected(text, format_args!("a number from {:?} to {:?}", range.start(), range.end())))
}

pub(super) fn whole(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let number = text.parse().ok().filter(|number: &f64| *number >= 0.0 && number.fract() == 0.0);
    let expected = || unexpected(text, format_args!("a whole number from {} to {}", range.start(), range.end()));
    number.map(|number| number as u64).filter(|number| range.contains(number)).ok_or_else(expected)
}

pub(super) fn thread_number(text: &str) -> Result<usize, String> {
    whole(text, 1..=MAX_THREADS).map(|threads| threads as usize)
}

fn visit_limit(text: &str) -> Result<Option<u32>, String> {
    whole(text, 1..=ENDLESS_VISITS)
        .map(|visits| (visits < ENDLESS_VISITS).then(|| visits.try_into().unwrap_or(u32::MAX)))
}

fn flag(text: &str) -> Result<bool, String> {
    text.to_ascii_lowercase().parse().map_err(|_| unexpected(text, "true or false"))
}

fn side(text: &str, neither: &str) -> Result<Option<Color>, String> {
    if text.eq_ignore_ascii_case(neither) {
        return Ok(None);
    }
    color_named(text).map(Some).ok_or_else(|| unexpected(text, format_args!("BLACK, WHITE or {neither}")))
}

fn side_name(side: Option<Color>, neither: &'static str) -> Value {
    side.map_or(neither, color_name).to_uppercase().into()
}
