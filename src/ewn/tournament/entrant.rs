//! The entrants of a tournament, which are built-in players or outside commands.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::ewn::players::PlayerKind;

#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub enum Source {
    BuiltIn(PlayerKind),
    /// A shell command.
    Command(String),
}

impl Entrant {
    /// Whether `text` is a shell command. A bare word is not, so that a misspelt built-in player is never run.
    pub fn is_command(text: &str) -> bool {
        text.contains(['=', ' ', '/'])
    }

    /// Reads `NAME=COMMAND`, or a command that is its own name.
    fn outside(text: &str) -> Result<Entrant> {
        let is_name = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
        let (name, command) = text.split_once('=').filter(|(name, _)| is_name(name)).unwrap_or((text, text));
        if command.trim().is_empty() {
            return Err(Error::usage("the command is empty"));
        }
        Ok(Entrant { name: name.into(), source: Source::Command(command.into()) })
    }

    /// Appends a number to each name that an earlier entrant has too.
    pub fn make_names_unique(entrants: &mut [Entrant]) {
        for index in 0..entrants.len() {
            let name = entrants[index].name.clone();
            let mut names = std::iter::once(name.clone()).chain((2..).map(|count| format!("{name}-{count}")));
            let free = names.find(|name| entrants[..index].iter().all(|earlier| earlier.name != *name));
            entrants[index].name = free.unwrap_or(name);
        }
    }
}

impl From<PlayerKind> for Entrant {
    fn from(kind: PlayerKind) -> Entrant {
        Entrant { name: kind.name().into(), source: Source::BuiltIn(kind) }
    }
}

impl FromStr for Entrant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Entrant> {
        if Entrant::is_command(text) {
            return Entrant::outside(text);
        }
        let note = "an outside program is given as NAME=COMMAND";
        text.parse::<PlayerKind>().map(Entrant::from).map_err(|error| error.with_note(note))
    }
}
