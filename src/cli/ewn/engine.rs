//! `stonecount ewn engine`.

use std::io::{self, BufRead, Read};

use super::options::PlayerArgs;
use crate::cli::{Status, say};
use crate::contest::Random;
use crate::error::{Error, Result};
use crate::ewn::{Move, Player};
use crate::output::Destination;

const MAX_LINE_BYTES: u64 = 4096;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    player: PlayerArgs,
    /// The seed of the player's random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let (mut player, mut out) = (args.player.player(Random::new(args.seed))?, Destination::open(None)?);
    let (mut status, mut number) = (Status::Done, 0);
    while let Some(line) = next_line()? {
        number += 1;
        if line == "quit" {
            break;
        }
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        // Even a faulty request is answered, or the caller would wait for ever.
        let answer = answer(&mut player, &line).map(|chosen| format!("{chosen}\n")).unwrap_or_else(|error| {
            let answer = format!("error: {error}\n");
            say(error.in_file("<stdin>").at(number, 1));
            status = Status::BadData;
            answer
        });
        out.put(answer.as_bytes())?;
    }
    Ok(status)
}

fn answer(player: &mut Player, line: &str) -> Result<Move> {
    let words: Vec<&str> =
        line.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()).collect();
    match &words[..] {
        [position @ .., side, die] if position.len() == 12 => {
            player.choose(&position.join(" ").parse()?, side.parse()?, die.parse()?)
        }
        _ => Err(Error::data(format!("expected 14 words (12 squares, a side and a die), found {}", words.len()))),
    }
}

/// The next line of stdin, trimmed.
pub(super) fn next_line() -> Result<Option<String>> {
    let mut line = Vec::new();
    io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        return Err(Error::data(format!("a line may have {MAX_LINE_BYTES} bytes at most")).in_file("<stdin>"));
    }
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).trim_matches(is_padding).to_owned()))
}
