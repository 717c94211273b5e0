//! `stonecount ewn play`.

use std::path::PathBuf;

use super::drawing::{board, captured, percent};
use super::options::{self, PlayerArgs};
use crate::cli::interrupt::GameSaver;
use crate::cli::lines::Prompter;
use crate::cli::{Status, deliver, random_seed};
use crate::error::{Error, Result};
use crate::ewn::analysis::{Analyst, BestMove};
use crate::ewn::players::Resources;
use crate::ewn::{Die, Move, Position, Record, Side};
use crate::output::Destination;
use crate::random::Random;

/// The node limit of the search for a hint.
const HINT_NODES: u64 = 50_000;
const HELP: &str = "Type a move's number or its squares, or: hint, undo, resign, help, quit.";
const RULES: &str = "\
Red heads for e1, and moves one step right, down or both. Blue heads for a5: left, up or both.
The die names the piece that moves. If that is gone, the nearest number above or below moves.
A move captures the piece that it lands on, your own too. Fewer pieces are rolled more often.
You win by reaching the far corner, or by capturing all of the other side's pieces.
Beside the board is the share of rolls that can move each piece.";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Your side
    #[arg(long, visible_aliases = ["color", "colour"], value_name = "R|B", default_value = "R")]
    side: Side,
    /// The side that moves first [default: chosen at random]
    #[arg(long, visible_alias = "to-move", value_name = "R|B")]
    first: Option<Side>,
    /// Start from position P instead of a random starting position
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
    /// Derive Blue's starting arrangement from Red's by reflection instead of a 180-degree rotation
    #[arg(long, conflicts_with = "position")]
    reflect: bool,
    #[command(flatten)]
    opponent: PlayerArgs,
    /// The seed of the starting position and the dice [default: a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Save the record to FILE when the game ends or is interrupted; FILE must not exist yet
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let seed = args.seed.unwrap_or_else(random_seed);
    let mut dice = Random::new(seed);
    let start = args.position.as_deref().map(options::position).transpose()?;
    let mut record = Record::new(start.unwrap_or_else(|| Position::start(options::pairing(args.reflect), &mut dice)));
    record.start().check_unfinished()?;
    let first = args.first.unwrap_or(Side::BOTH[dice.below(2)]);
    let guard = args.opponent.search.resources.guard().reads_stdin();
    let mut out = guard.stdout()?;
    let file = args.output.as_deref().map(|path| guard.create_new(path)).transpose()?;
    let saver = GameSaver::new(file, format!("{record}\n"))?;
    let mut opponent = args.opponent.player(Random::stream(seed, 1)).inspect_err(|_| saver.discard())?;
    let (name, goal) = (args.opponent.player.name(), ["e1", "a5"][args.side as usize]);
    let greeting = format!("You are {} and head for {goal}, against {name}. The seed is {seed}.\n", args.side);
    out.put(format!("{greeting}{HELP}\n").as_bytes())?;
    // The rolls are kept, so that an undo gains no new ones.
    let (mut prompter, mut rolls, mut stop) = (Prompter::new(), Vec::new(), "The game is unfinished.".to_owned());
    while record.outcome().is_none() {
        let (position, turn) = (record.position(), record.turns().len());
        if turn == rolls.len() {
            rolls.push(Die::ALL[dice.below(6)]);
        }
        let (side, die) = (if turn % 2 == 0 { first } else { first.opponent() }, rolls[turn]);
        let answer = if side == args.side {
            ask(&mut prompter, &mut out, &record, side, die)?
        } else {
            let played = opponent.choose(&position, side, die)?;
            let (account, reason) = (account(&position, played), stand_in(&position, side, die, &[played]));
            out.put(format!("\n{side} rolls {die} and plays {account}.{reason}\n").as_bytes())?;
            Answer::Play(played)
        };
        match answer {
            Answer::Play(played) => {
                if side == args.side {
                    out.put(format!("You play {}.\n", account(&position, played)).as_bytes())?;
                }
                record.push(side, die, played)?
            }
            Answer::Undo => record.truncate(turn - 2),
            Answer::Resign => {
                stop = format!("You resign: {} wins.", side.opponent());
                break;
            }
            Answer::Quit => break,
        }
        saver.update(format!("{record}\n"));
    }
    let ending = record.outcome().map_or(stop, |(winner, how)| {
        let verdict = if winner == args.side { "You win" } else { "You lose" };
        format!("{}{verdict}: {winner} wins by {how}.", board(&record.position(), &[]))
    });
    saver.finish()?;
    deliver(out, format!("\n{ending}\n{record}\n"))
}

fn account(before: &Position, played: Move) -> String {
    captured(before, played).map_or(played.to_string(), |piece| format!("{played}, which captures {piece}"))
}

/// Says why the pieces of `moves` are not the one that was rolled, if they are not.
fn stand_in(position: &Position, side: Side, die: Die, moves: &[Move]) -> String {
    let letter = side.letter();
    let movers =
        moves.iter().filter_map(|it| position.piece_on(it.from)).map(|(_, number)| format!("{letter}{number}"));
    let mut movers: Vec<_> = movers.collect();
    movers.dedup();
    match position.square(side, die.number()) {
        Some(_) => String::new(),
        None => format!(" {letter}{die} is gone, so the nearest number above or below moves: {}.", movers.join(" or ")),
    }
}

enum Answer {
    Play(Move),
    /// Takes back the last move of each side.
    Undo,
    Resign,
    Quit,
}

fn ask(prompter: &mut Prompter, out: &mut Destination, record: &Record, side: Side, die: Die) -> Result<Answer> {
    let position = &record.position();
    let moves = position.moves(side, die);
    let listed: Vec<_> = (1..).zip(&moves).map(|(number, legal)| format!("{number}) {legal}")).collect();
    let reason = stand_in(position, side, die, &moves);
    let reason = if reason.is_empty() { reason } else { format!("{}\n", reason.trim_start()) };
    out.put(format!("\n{}You roll {die}:  {}\n{reason}", board(position, &[]), listed.join("  ")).as_bytes())?;
    loop {
        let Some(line) = prompter.ask("> ", out)? else { return Ok(Answer::Quit) };
        let reply = match line.text().map(str::to_lowercase).as_deref() {
            Err(error) => format!("Try again: {error}."),
            Ok("quit" | "q" | "exit") => return Ok(Answer::Quit),
            Ok("resign") => return Ok(Answer::Resign),
            Ok("undo") if record.turns().len() >= 2 => return Ok(Answer::Undo),
            Ok("undo") => "There is no move of yours to take back.".into(),
            Ok("help" | "?") => format!("{RULES}\n{HELP}"),
            Ok("hint" | "h") => hint(position, side, die, moves[0]),
            Ok("") if moves.len() == 1 => return Ok(Answer::Play(moves[0])),
            Ok(line) => {
                match parse_answer(line, &moves).and_then(|played| position.play(side, die, played).map(|_| played)) {
                    Ok(played) => return Ok(Answer::Play(played)),
                    Err(error) => format!("Try again: {error}."),
                }
            }
        };
        out.put(format!("{reply}\n").as_bytes())?;
    }
}

fn parse_answer(line: &str, moves: &[Move]) -> Result<Move> {
    let Ok(number) = line.parse::<usize>() else { return line.parse() };
    let fault = || Error::data(format!("the moves are numbered from 1 to {}", moves.len()));
    moves.get(number.wrapping_sub(1)).copied().ok_or_else(fault)
}

fn hint(position: &Position, side: Side, die: Die, any_legal_move: Move) -> String {
    let BestMove { choice, evaluation, .. } =
        Analyst::new(HINT_NODES, &Resources::default()).analyse_move(position, side, die, any_legal_move).best;
    let yours = if side == Side::Red { evaluation.red_wins } else { 1.0 - evaluation.red_wins };
    format!("Play {choice}: you then win {} ({}).", percent(yours), evaluation.basis())
}
