//! Checks the pruned search and the retrograde analysis against simple recursion.

use std::collections::HashMap;
use std::sync::Arc;

use super::*;
use crate::ewn::networks::Networks;
use crate::ewn::rules::reference::Game;
use crate::ewn::rules::tests::random_positions;
use crate::ewn::rules::{Die, Position, Side, State};
use crate::ewn::tablebase::Tablebase;

fn small(count: usize, seed: u64) -> impl Iterator<Item = State> {
    random_positions(100 * count, seed)
        .filter(|state| (100.0..20_000.0).contains(&state.reachable_placements()))
        .take(count)
}

fn unlimited(evaluator: Arc<dyn Evaluate>, tablebase: Option<Arc<Tablebase>>, memory: usize) -> Search {
    let mut search = Search::new(evaluator, tablebase, memory);
    search.set_budget(Limit::Nodes(u64::MAX));
    search
}

#[test]
fn solutions_match_the_reference_solver() {
    for (state, side) in small(150, 1).zip(Side::BOTH.into_iter().cycle()) {
        let (position, mut known) = (Position::from_state(state, side), HashMap::new());
        let mut red_wins = |position: &Position, side| {
            let value = Game::new(position, side).value(&mut known);
            if side == Side::Red { value } else { 1.0 - value }
        };
        let solution = solve(&position, side).unwrap();
        assert!((solution.red_wins() - red_wins(&position, side)).abs() < 1e-14, "{position}");
        let best = Die::ALL.map(|die| {
            let (best, claimed) = solution.best_move(die).unwrap();
            assert!((claimed - red_wins(&position.play(side, die, best).unwrap(), side.opponent())).abs() < 1e-14);
            claimed
        });
        assert!((best.iter().sum::<f64>() / 6.0 - solution.red_wins()).abs() < 1e-14);
    }
}

#[test]
fn the_search_and_retrograde_analysis_agree_to_the_last_unit() {
    // One table serves all positions, and is so small that entries are replaced all the time.
    let mut search = unlimited(Arc::new(RaceHeuristic), None, 1 << 16);
    for first in random_positions(3000, 2).filter(|state| state.reachable_placements() < 100_000.0).take(150) {
        let (retrograde, mut state) = (RetrogradeAnalysis::new(first, usize::MAX).unwrap(), first);
        for moves in 0.. {
            let steps = search.rank_exactly(state, &state.steps().collect::<Vec<_>>()).unwrap().steps;
            steps.iter().for_each(|&(step, value)| assert_eq!(retrograde.value(moves, state, step), value));
            state = state.after(steps[steps.len() / 2].0);
            if state.is_lost() {
                break;
            }
        }
    }
}

#[test]
fn pruning_does_not_change_a_search_to_a_depth() {
    fn after(next: State, depth: u8) -> f64 {
        let best = |face| next.steps_for(face).map(|step| after(next.after(step), depth - 1)).fold(0.0, f64::max);
        match depth {
            _ if next.is_lost() => 1.0,
            0 => 1.0 - f64::from(RaceHeuristic.win_probability(next)),
            _ => 1.0 - (0..6).map(best).sum::<f64>() / 6.0,
        }
    }
    // The transposition table is tiny, so that no position takes its value from a deeper search.
    for state in random_positions(72, 3) {
        let (steps, mut search) = (state.steps().collect::<Vec<_>>(), unlimited(Arc::new(RaceHeuristic), None, 0));
        for (step, value) in search.rank_at(state, &steps, 3).unwrap().steps {
            assert!((to_probability(value) - after(state.after(step), 3)).abs() < 1e-6);
        }
    }
}

#[test]
fn deepening_ends_in_exact_values_with_or_without_a_tablebase() {
    let table = Arc::new(Tablebase::build("2v1".parse().unwrap(), &|_| ()).unwrap());
    for (state, table) in small(100, 4).zip([None, Some(table)].into_iter().cycle()) {
        let (retrograde, mut search) = (
            RetrogradeAnalysis::new(state, usize::MAX).unwrap(),
            unlimited(Networks::default().dense(), table, 1 << 18),
        );
        let exact = |step| to_probability(retrograde.value(0, state, step));
        assert!((exact(search.choose(state, 2)) - exact(state.best_step(2, exact))).abs() < 1e-8);
        let ranking = search.rank(state, &state.steps().collect::<Vec<_>>());
        assert!(
            ranking.exact
                && ranking.steps.iter().all(|&(step, value)| (to_probability(value) - exact(step)).abs() < 1e-8)
        );
    }
}

#[test]
fn mirroring_and_renumbering_keep_the_value() {
    for State { own, other } in small(40, 5) {
        let value =
            |own, other| solve(&Position::from_state(State { own, other }, Side::Red), Side::Red).unwrap().red_wins();
        let images =
            [value(own.mirrored(), other.mirrored()), value(own.reversed(), other), value(own, other.renumbered())];
        assert_eq!(images, [value(own, other); 3]);
    }
}

#[test]
fn a_solve_falls_back_on_retrograde_analysis_and_then_refuses() {
    let solve_options = SolveOptions { max_nodes: Some(10), tablebase: None };
    let position = "b4 - - - c3 - - d2 - - - e3".parse().unwrap();
    let fallback = solve_with(&position, Side::Blue, &solve_options, || ()).unwrap();
    assert_eq!(fallback.red_wins(), solve(&position, Side::Blue).unwrap().red_wins());
    let start = "a5 b5 c5 a4 b4 a3 e1 d1 c1 e2 d2 e3".parse().unwrap();
    assert!(solve_with(&start, Side::Red, &solve_options, || ()).unwrap_err().to_string().contains("too large"));
}
