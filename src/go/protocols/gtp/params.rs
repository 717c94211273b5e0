//! The commands that read and change KataGo's settings.

use serde_json::{Map, Value};

use super::arguments::exactly;
use super::protocol::Reply;
use super::session::Session;
use crate::error::excerpt;
use crate::go::protocols::settings::{as_text, useful_threads};

fn unknown(name: &str) -> String {
    format!("unknown parameter {}; kata-list-params lists them", excerpt(name.as_bytes()))
}

impl Session<'_> {
    pub(super) fn list_params(&self) -> Reply {
        Ok(self.settings.names().collect::<Vec<_>>().join(" "))
    }

    pub(super) fn get_param(&self, words: &[String]) -> Reply {
        let [name] = exactly(words)?;
        self.settings.get(name).as_ref().map(as_text).ok_or_else(|| unknown(name))
    }

    pub(super) fn get_params(&self) -> Reply {
        Ok(self.settings.names().map(|name| (name, self.settings.get(name))).collect::<Value>().to_string())
    }

    pub(super) fn set_param(&mut self, words: &[String]) -> Reply {
        let [name, value] = exactly(words)?;
        self.set_all(Map::from_iter([(name.into(), value.into())]))
    }

    pub(super) fn set_params(&mut self, words: &[String]) -> Reply {
        self.set_all(serde_json::from_str(&words.join(" ")).map_err(|_| "syntax error: expected a JSON object")?)
    }

    /// Sets all of them, or none.
    fn set_all(&mut self, params: Map<String, Value>) -> Reply {
        let mut settings = self.settings.clone();
        for (name, value) in &params {
            if !settings.set(name, &as_text(value)).map_err(|cause| format!("{name}: {cause}"))? {
                return Err(unknown(name));
            }
        }
        if let Some((threads, analyzer)) = settings.threads.zip(self.engine.analyzer())
            && settings.threads != self.settings.threads
        {
            analyzer.set_threads(useful_threads(threads));
        }
        self.settings = settings;
        Ok(String::new())
    }
}
