//! Those who take part: built-in players, and outside commands.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::ewn::player::Design;

#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub name: String,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    BuiltIn(Design),
    /// A line for the shell.
    Command(String),
}

impl Entrant {
    /// A bare word must be a built-in player, so that a misspelt one is not run as a command.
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

    /// Gives those of the same name a number.
    pub fn tell_apart(entrants: &mut [Entrant]) {
        for index in 0..entrants.len() {
            let name = entrants[index].name.clone();
            let mut names = std::iter::once(name.clone()).chain((2..).map(|count| format!("{name}-{count}")));
            let free = names.find(|name| entrants[..index].iter().all(|earlier| earlier.name != *name));
            entrants[index].name = free.unwrap_or(name);
        }
    }
}

impl From<Design> for Entrant {
    fn from(design: Design) -> Entrant {
        Entrant { name: design.name().into(), source: Source::BuiltIn(design) }
    }
}

impl FromStr for Entrant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Entrant> {
        if Entrant::is_command(text) {
            return Entrant::outside(text);
        }
        let note = "an outside program is given as NAME=COMMAND";
        text.parse::<Design>().map(Entrant::from).map_err(|error| error.with_note(note))
    }
}
