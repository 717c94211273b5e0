//! The search, on a tiny network with random weights. Whatever it finds there, it finds by counting final positions.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use super::Search;
use super::dead::dead_stones;
use crate::board::{Color, Size};
use crate::go::engine::{AnalysisOptions, Analyzer, Limits, Reports, Restrictions, Snapshot, Stance};
use crate::go::network::{Network, RandomNetwork};
use crate::go::rules::tests::{at, game};
use crate::go::rules::{Game, PASS, Tally};
use crate::record::Rules;

fn search(threads: usize, seed: u64) -> Search {
    static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
        Arc::new(Network::read(&RandomNetwork { version: 8, channels: 16, binary: true }.to_bytes()[..]).unwrap())
    });
    Search::new(&NETWORK, threads, seed)
}

fn run(search: &mut Search, game: &Game, visits: u32) -> Snapshot {
    search.analyze(game, Limits::visits(visits), AnalysisOptions { ownership: true, ..Default::default() }).unwrap()
}

fn empty() -> Game {
    Game::new(Size::square(4).unwrap(), 0.5)
}

#[test]
fn one_thread_repeats_itself_and_any_number_keeps_to_the_visits() {
    let first = run(&mut search(1, 1), &empty(), 60);
    assert_eq!(first, run(&mut search(1, 1), &empty(), 60));
    assert_ne!(first, run(&mut search(1, 2), &empty(), 60));
    for (threads, visits) in [(1, 1), (1, 2), (3, 2), (3, 61)] {
        let Snapshot { root, moves, .. } = run(&mut search(threads, 1), &empty(), visits);
        assert_eq!((root.visits, 1 + moves.iter().map(|info| info.outlook.visits).sum::<u32>()), (visits, visits));
        assert!(moves.iter().all(|info| info.pv[0] == (info.point, info.outlook.visits)));
    }
}

#[test]
fn the_subtree_of_a_played_move_is_kept_unless_the_terms_change() {
    let kept = |change: fn(&mut Game)| {
        let (mut search, mut game) = (search(1, 1), empty());
        let best = run(&mut search, &game, 80).moves.remove(0);
        game.force(best.point, Color::Black);
        change(&mut game);
        (run(&mut search, &game, 1).root.visits, best.outlook.visits)
    };
    let (visits, before) = kept(|_| {});
    assert!(visits == before && visits > 1, "{visits} {before}");
    let changes: [fn(&mut Game); 3] =
        [|game| game.komi = 9.0, |game| game.rules = Rules::Aga, |game| game.to_move = Color::Black];
    assert_eq!(changes.map(|change| kept(change).0), [1; 3]);
}

#[test]
fn a_pass_ends_a_won_game_and_never_a_lost_one() {
    let after_pass = |komi| {
        let mut game = game(".XO. XXOO .XO.", Color::White).with_rules(Rules::TrompTaylor);
        game.komi = komi;
        game.force(PASS, Color::White);
        run(&mut search(1, 1), &game, 300)
    };
    let won = after_pass(-0.5);
    assert_eq!(won.best(), PASS);
    assert_eq!((won.moves[0].outlook.standing.lead, won.moves[0].outlook.standing.black_wins), (0.5, 1.0));
    assert!(after_pass(0.5).moves.iter().all(|info| info.point != PASS || info.outlook.standing.black_wins == 0.0));
}

#[test]
fn a_full_tree_is_pruned_and_the_search_goes_on() {
    for threads in [1, 2] {
        let mut search = search(threads, 1);
        search.max_nodes = 60;
        assert_eq!(run(&mut search, &empty(), 400).root.visits, 400);
        assert!(search.node_count() <= 60);
    }
}

#[test]
fn a_search_reports_stops_and_avoids_moves() {
    let (game, stop) = (empty(), AtomicBool::new(false));
    let send = |snapshot: &Snapshot| stop.store(snapshot.root.visits > 20, Ordering::Relaxed);
    let avoid: Vec<_> = game.grid().points().skip(1).chain([PASS]).collect();
    let reports = Some(Reports { first_after: Duration::ZERO, interval: Duration::ZERO, send: &send });
    let options = AnalysisOptions { avoid: &avoid, reports, ..Default::default() };
    let snapshot = search(1, 1).analyze(&game, Limits { stop: Some(&stop), ..Limits::default() }, options).unwrap();
    assert!(snapshot.root.visits > 20 && snapshot.moves.len() == 1 && snapshot.best() == at(&game.position, "A4"));
    let late = Limits { deadline: Some(Instant::now()), ..Limits::default() };
    assert_eq!(search(2, 1).analyze(&game, late, AnalysisOptions::default()).unwrap().root.visits, 1);
}

#[test]
fn restrictions_hold_down_to_their_depth_and_leave_no_trace() {
    let (game, mut used, mut restrictions) = (empty(), search(1, 1), Restrictions::default());
    let [first, second] = ["A1", "D4"].map(|name| at(&game.position, name));
    restrictions.allow_only(Color::Black, game.grid(), &[first], 1);
    restrictions.allow_only(Color::White, game.grid(), &[second], 2);
    run(&mut used, &game, 200);
    let options = AnalysisOptions { restrictions: Some(&restrictions), ..Default::default() };
    let line = used.analyze(&game, Limits::visits(60), options).unwrap().moves.remove(0).pv;
    assert!(line[..2] == [(first, 59), (second, 58)] && line.len() > 3, "{line:?}");
    let mut after = game.clone();
    after.force(first, Color::Black);
    assert_eq!(run(&mut used, &after, 1).root.visits, 1);
}

#[test]
fn playouts_add_to_the_kept_visits_and_a_new_stance_keeps_none() {
    let mut search = search(1, 1);
    let mut visits = |stance| {
        let limits = Limits { playouts: Some(10), ..Limits::default() };
        search.analyze(&empty(), limits, AnalysisOptions { stance, ..Default::default() }).unwrap().root.visits
    };
    let (usual, ahead) = (Stance::default(), Stance { black_advantage: 1.0, ignores_history: false });
    assert_eq!([usual, usual, ahead, ahead].map(&mut visits), [10, 19, 10, 19]);
}

#[test]
fn stones_in_the_opponents_area_are_dead() {
    let game = game("O..XO.. ...XO.. ...XO.X", Color::Black).with_rules(Rules::Chinese);
    let mut ownership = vec![0.0; game.grid().len()];
    game.grid().points().for_each(|it| ownership[it] = if game.grid().place(it).0 < 4 { 1.0 } else { -1.0 });
    let dead = dead_stones(&game.position, &ownership);
    assert_eq!((Tally::new(&game, &dead).lead, game.grid().names(dead)), (2.5, "A3 G1".into()));
}
