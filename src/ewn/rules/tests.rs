//! Checks the packed rules against the reference implementation and against known counts.

use std::collections::HashSet;

use super::reference::Game;
use super::*;
use crate::random::Random;

fn reference(state: State, side: Side) -> Game {
    Game::new(&Position::from_state(state, side), side)
}

/// Positions with every number of pieces on each side.
pub(crate) fn random_positions(count: usize, seed: u64) -> impl Iterator<Item = State> {
    let mut random = Random::new(seed);
    (0..count).map(move |index| State::random_position([1 + index % 6, 1 + index / 6 % 6], &mut random))
}

#[test]
fn moves_and_wins_match_the_reference_rules() {
    for (state, side) in random_positions(7200, 1).flat_map(|state| Side::BOTH.map(|side| (state, side))) {
        for face in 0..6 {
            let next: Vec<State> = state.steps_for(face).map(|step| state.after(step)).collect();
            let (found, expected) =
                (next.iter().map(|&next| reference(next, side.opponent())), reference(state, side).successors(face));
            assert_eq!((next.len(), found.collect::<HashSet<_>>()), (expected.len(), expected.into_iter().collect()));
            for next in next {
                assert_eq!(reference(next, side.opponent()).winner(), next.is_lost().then_some(side as usize));
            }
        }
    }
}

#[test]
fn perft_matches_the_reference_rules() {
    fn perft(game: Game, depth: u32) -> u64 {
        match (depth, game.winner()) {
            (0, _) => 1,
            (_, Some(_)) => 0,
            _ => (0..6).flat_map(|face| game.successors(face)).map(|next| perft(next, depth - 1)).sum(),
        }
    }
    for state in random_positions(36, 2) {
        assert_eq!(state.perft(3), perft(reference(state, Side::Red), 3));
    }
    let start = State::parse("a5 b5 c5 a4 b4 a3 e1 d1 c1 e2 d2 e3");
    assert_eq!([1, 2, 4].map(|depth| start.perft(depth)), [18, 324, perft(reference(start, Side::Red), 4)]);
}

#[test]
fn a_missing_number_passes_its_face_to_its_neighbors() {
    let position: Position = "- b5 - - c3 - - - - - - e1".parse().unwrap();
    assert_eq!(Side::BOTH.map(|side| position.face_counts(side)), [[0, 4, 0, 0, 4, 0], [0, 0, 0, 0, 0, 6]]);
    assert_eq!(Die::ALL.map(|die| position.moves(Side::Red, die).len()), [3, 3, 6, 6, 3, 3]);
}

#[test]
fn playouts_are_uniform_over_the_legal_moves() {
    /// The mover's chance if both sides play at random.
    fn win_probability(game: Game) -> f64 {
        let mean =
            |next: Vec<Game>| next.iter().map(|&next| 1.0 - win_probability(next)).sum::<f64>() / next.len() as f64;
        if game.winner().is_some() { 0.0 } else { (0..6).map(|face| mean(game.successors(face))).sum::<f64>() / 6.0 }
    }
    // A piece with one move and a piece with three share four faces.
    for state in ["e3 - - - - d2 - - a4 - - -", "c1 - - - - d2 - b4 - - - -"].map(State::parse) {
        let mut random = Random::new(3);
        let wins: u32 = (0..400_000).map(|_| playout::length(state, &mut random) % 2).sum();
        assert!((f64::from(wins) / 400_000.0 - win_probability(reference(state, Side::Red))).abs() < 0.003);
    }
}

#[test]
fn keys_differ_unless_positions_play_alike() {
    let states: HashSet<_> =
        random_positions(20_000, 4).map(|state| [state.own, state.other].map(Army::renumbered)).collect();
    let keys: HashSet<u64> = states.iter().map(|&[own, other]| State { own, other }.key()).collect();
    assert!(keys.len() == states.len() && keys.iter().all(|key| key >> 60 == 0));
    assert_eq!(State::parse("b4 - c3 - - - - d2 - - - -").key(), State::parse("- - - c3 - b4 - - - - d2 -").key());
}

#[test]
fn starts_are_alike_for_both_sides_and_all_occur() {
    let mut random = Random::new(5);
    for pairing in [Pairing::HalfTurn, Pairing::Reflection] {
        let starts: HashSet<_> = (0..10_000).map(|_| Position::start(pairing, &mut random)).collect();
        assert_eq!(starts.len(), 720);
        for game in starts.iter().inspect(|start| assert!(start.is_start())).map(|start| Game::new(start, Side::Red)) {
            let image =
                |[file, rank]: [i8; 2]| if pairing == Pairing::HalfTurn { [4 - file, 4 - rank] } else { [rank, file] };
            assert_eq!(game.pieces[0].map(|point| point.map(image)), game.pieces[1]);
        }
    }
}

#[test]
fn positions_are_read_as_they_are_written() {
    for position in random_positions(360, 6).map(|state| Position::from_state(state, Side::Blue)) {
        assert_eq!(position.to_string().to_uppercase().parse::<Position>().unwrap(), position);
    }
}

#[test]
fn impossible_positions_are_refused() {
    for (text, cause) in [
        ("a5 - - - - - e1", "this has 7"),
        ("a5 - - - - - e1 - - - - - -", "the end of the position"),
        ("a5 - - - - - a5 - - - - -", "Red 1 and Blue 1 are both on a5"),
        ("a6 - - - - - e1 - - - - -", "the square of Red 1"),
        ("e1 - - - - - a5 - - - - -", "both sides are on their goals"),
        ("- - - - - - - - - - - -", "no pieces"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
