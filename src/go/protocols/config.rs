//! KataGo's configuration files, and the settings of its `-override-config`.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::gtp::MAX_SIDE;
use super::settings::{Protocol, Settings, thread_number, whole};
use crate::board::Size;
use crate::error::{Error, Result, excerpt, printable};
use crate::input::decode_text;
use crate::record::{Rules, Scoring};

/// KataGo's longest example has 40 kB.
const MAX_BYTES: u64 = 1 << 20;
const MAX_FILES: usize = 64;

/// The keys that state rules one by one, with their names in the rules' JSON.
const RULE_KEYS: [(&str, &str); 7] = [
    ("koRule", "ko"),
    ("scoringRule", "scoring"),
    ("taxRule", "tax"),
    ("multiStoneSuicideLegal", "suicide"),
    ("hasButton", "hasButton"),
    ("whiteHandicapBonus", "whiteHandicapBonus"),
    ("friendlyPassOk", "friendlyPassOk"),
];

/// The settings that have not been taken yet.
#[derive(Default)]
pub struct Config {
    entries: BTreeMap<String, Entry>,
    files: Vec<PathBuf>,
}

struct Entry {
    value: String,
    /// The index of its file, and its line. An override has neither.
    place: Option<(usize, u64)>,
}

impl Config {
    /// Each of `overrides` is `KEY=VALUE,...`. What comes later replaces what came before.
    pub fn new(files: &[PathBuf], overrides: &[String]) -> Result<Config> {
        let mut config = Config::default();
        files.iter().try_for_each(|path| config.read(path))?;
        for pair in overrides.iter().flat_map(|list| list.split(',')).filter(|pair| !pair.trim().is_empty()) {
            let malformed = || format!("-override-config: found {}, expected KEY=VALUE", excerpt(pair.as_bytes()));
            match pair.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                None | Some(("", _)) => return Err(Error::usage(malformed())),
                Some((key, "")) => drop(config.entries.remove(key)),
                Some((key, value)) => {
                    drop(config.entries.insert(key.into(), Entry { value: value.into(), place: None }))
                }
            }
        }
        Ok(config)
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        let len = File::open(path).and_then(|file| decode_text(file).take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if len.map_err(|error| Error::from(error).in_file(path.display()))? as u64 > MAX_BYTES {
            return Err(Error::data("a configuration may have up to 1 MiB").in_file(path.display()));
        }
        let (file, text, mut keys) = (self.files.len(), String::from_utf8_lossy(&bytes), HashSet::new());
        self.files.push(path.into());
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let fault = |cause: String| Error::data(cause).at(number, 1).in_file(path.display());
            match parse_line(line.trim()).map_err(fault)? {
                Line::Blank => {}
                Line::Include(_) if self.files.len() >= MAX_FILES => {
                    return Err(fault(format!("over {MAX_FILES} files are included; does one include itself?")));
                }
                Line::Include(name) => self.read(&path.with_file_name("").join(name))?,
                Line::Setting(key, _) if !keys.insert(key) => return Err(fault(format!("{key} is set twice"))),
                Line::Setting(key, value) => {
                    self.entries.insert(key.into(), Entry { value: value.into(), place: Some((file, number)) });
                }
            }
        }
        Ok(())
    }

    /// The files that were read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub fn take<T>(&mut self, key: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<Option<T>> {
        let Some(Entry { value, place }) = self.entries.remove(key) else { return Ok(None) };
        parse(&value).map(Some).map_err(|cause| match place {
            Some((file, line)) => {
                Error::data(format!("{key}: {cause}")).at(line, 1).in_file(self.files[file].display())
            }
            None => Error::usage(format!("-override-config: {key}: {cause}")),
        })
    }

    pub fn take_settings(&mut self, protocol: Protocol) -> Result<Settings> {
        // KataGo plays on unless it is allowed to resign.
        let mut settings = Settings::new(protocol);
        settings.may_resign = false;
        settings.names().try_for_each(|name| self.take(name, |text| settings.set(name, text)).map(drop))?;
        Ok(settings)
    }

    /// The threads of all searches of queries together, if the threads of one are given.
    pub fn take_query_threads(&mut self, searches: Option<usize>) -> Result<Option<usize>> {
        let searches = searches.or(self.take("numAnalysisThreads", thread_number)?);
        let shorter_name = self.take("numSearchThreads", thread_number)?;
        let each = self.take("numSearchThreadsPerAnalysisThread", thread_number)?.or(shorter_name);
        Ok(each.map(|each| each.saturating_mul(searches.unwrap_or(1))))
    }

    pub fn take_rules(&mut self) -> Result<Rules> {
        let unknown = |text: &str| format!("{} is not known", excerpt(text.as_bytes()));
        let named = self.take("rules", |text| Rules::parse(text).ok_or_else(|| unknown(text)))?;
        let is_spelt_out = RULE_KEYS.iter().any(|(key, _)| self.entries.contains_key(*key));
        let implies_tax = named.is_none() && !self.entries.contains_key("taxRule");
        let mut rules = named.unwrap_or(if is_spelt_out { Rules::TrompTaylor } else { Rules::Chinese });
        for (key, name) in RULE_KEYS {
            rules =
                self.take(key, |text| rules.with_setting(name, text).ok_or_else(|| unknown(text)))?.unwrap_or(rules);
        }
        Ok(rules.with_default_tax(!implies_tax))
    }

    pub fn take_board_size(&mut self) -> Result<Size> {
        let mut side = |key| self.take(key, |text| whole(text, 2..=MAX_SIDE as u64).map(|side| side as usize));
        let both = side("defaultBoardSize")?.unwrap_or(Size::STANDARD.width());
        let (width, height) = (side("defaultBoardXSize")?.unwrap_or(both), side("defaultBoardYSize")?.unwrap_or(both));
        Ok(Size::new(width, height).unwrap_or(Size::STANDARD))
    }

    /// The keys that nobody has taken.
    pub fn ignored(self) -> Vec<String> {
        self.entries.keys().map(|key| printable(key).into()).collect()
    }
}

/// The komi that KataGo takes until it is told one.
pub fn first_komi(rules: Rules) -> f32 {
    if rules.scoring == Scoring::Territory { 6.5 } else { 7.5 - 0.5 * f32::from(rules.button) }
}

enum Line<'a> {
    Blank,
    Include(&'a str),
    Setting(&'a str, &'a str),
}

fn parse_line(line: &str) -> Result<Line<'_>, String> {
    if line.is_empty() || line.starts_with('#') {
        return Ok(Line::Blank);
    }
    let is_key = |key: &str| !key.is_empty() && key.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    let parsed = match line.strip_prefix("@include") {
        Some(name) => {
            value_of(name.trim_start().trim_start_matches('=')).map(|it| Line::Include(it.trim_matches('\'')))
        }
        None => line
            .split_once('=')
            .filter(|(key, _)| is_key(key.trim_end()))
            .and_then(|(key, value)| Some(Line::Setting(key.trim_end(), value_of(value)?))),
    };
    parsed.ok_or_else(|| format!("found {}, expected KEY = VALUE", excerpt(line.as_bytes())))
}

/// A value ends at a comment, unless it is in double quotes. No setting that is used needs their escapes.
fn value_of(text: &str) -> Option<&str> {
    let value = match text.trim_start().strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?.0,
        None => text.split('#').next()?.trim(),
    };
    Some(value).filter(|value| !value.is_empty())
}
