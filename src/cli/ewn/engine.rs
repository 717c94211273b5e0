//! `stonecount ewn engine`.

use super::options::PlayerArgs;
use crate::cli::lines::Lines;
use crate::cli::{Status, say};
use crate::error::{Error, Result};
use crate::ewn::{Move, Player};
use crate::random::Random;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    player: PlayerArgs,
    /// The seed of the player's random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let mut out = args.player.search.resources.guard().reads_stdin().stdout()?;
    let mut player = args.player.player(Random::new(args.seed))?;
    let (mut status, mut number, mut lines) = (Status::Done, 0, Lines::default());
    while let Some(line) = lines.read()? {
        number += 1;
        let chosen = match line.text() {
            _ if line.is_comment() => continue,
            Ok("") => continue,
            Ok("quit") => break,
            request => request.and_then(|request| answer(&mut player, request)),
        };
        // Even a faulty request is answered, or the caller would wait for ever.
        let answer = chosen.map(|chosen| format!("{chosen}\n")).unwrap_or_else(|error| {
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
