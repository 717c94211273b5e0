use super::*;
use crate::go::classic::analyst::AnalysisBudget;
use crate::go::classic::judgment::black_win_probability;

use crate::go::classic::{Analyst, Level, Library, Player};
use crate::go::rules::{Move, PASS};
use crate::record::Rules;

/// Black has 27 points and White 36, with a dead stone in each territory.
const FINISHED: &str = "
    ...XO....
    .O.XO....
    ...XO..X.
    ...XO....
    XXXXOOOOO
    ...XO....
    ...XO....
    ...XO....
    ...XO....";

fn player(level: usize) -> Player {
    Player::new(Analyst::new(Params::default(), Level::new(level).unwrap()), Library::default(), 1)
}

#[test]
fn a_finished_game_is_counted_without_its_dead_stones() {
    let mut game = Game::new(Size::square(9).unwrap(), 0.5);
    game.set_up(|stones| *stones = board(FINISHED));
    let mut analyst = Analyst::default();
    let count = analyst.count(&game);
    assert_eq!(game.grid().names(count.dead), "B8 H7");
    assert_eq!(count.lead, (24.0 + 1.0) - (32.0 + 1.0) - 0.5);
    assert_eq!(analyst.count(&game.clone().with_rules(Rules::Chinese)).lead, 36.0 - 45.0 - 0.5);
    let estimate = analyst.estimate(&game);
    assert!(estimate.lead == -8.5 && estimate.win_probability < 0.3, "{estimate:?}");
    assert!(estimate.thickness[1] > estimate.thickness[0] && estimate.thickness[0] > 10.0, "{estimate:?}");
}

#[test]
fn a_seki_lives_and_its_shared_points_are_nobodys() {
    let seki = "
        .XXX.OX..
        OOOOOOX..
        XXXXXXXXX
        X.XXX.XXX
        XXXXXXXXX
        OOOOOOOOO
        ....O....
        ....O....";
    let game = game(seki, Color::Black).with_rules(Rules::Chinese);
    let count = Analyst::default().count(&game);
    assert_eq!((count.dead.len(), count.seki.len()), (0, 10));
    assert_eq!(count.lead, (3.0 + 33.0) - (7.0 + 27.0) - 0.5);
}

#[test]
fn a_wall_blocks_influence() {
    let game =
        game("...X..... ...X..... ...X..O.. ...X..... ...X..... ...X..O.. ...X..... ...X..... ...X.....", Color::Black);
    let control = Analyst::default().analyze(&game, AnalysisBudget::DEFAULT).judgment.control;
    let [behind, before, beyond] = ["B5", "F5", "H5"].map(|name| control[at(&game.position, name)]);
    assert!(behind > 0.5 && behind > before && before > beyond, "{behind} {before} {beyond}");
}

#[test]
fn a_lead_counts_for_more_as_the_game_goes_on() {
    let win_model = Params::default().fitted.win_model;
    let [early, late, larger] = [(8.0, 300.0), (8.0, 20.0), (20.0, 20.0)]
        .map(|(lead, undecided)| black_win_probability(lead, undecided, &win_model));
    assert!(0.5 < early && early < late && late < larger && larger < 1.0, "{early} {late} {larger}");
    assert!(black_win_probability(-8.0, 20.0, &win_model) < 0.2);
}

#[test]
fn nine_handicap_stones_all_but_decide_the_game() {
    let mut board = Board::new(Size::STANDARD);
    (0..9).for_each(|stone| board.set(3 + 6 * (stone % 3), 3 + 6 * (stone / 3), Some(Color::Black)));
    let estimate = Analyst::default().estimate(&Game::from_board(&board, Color::White, 0.5));
    assert!(estimate.lead > 70.0 && estimate.win_probability > 0.98, "{estimate:?}");
}

#[test]
fn each_handicap_stone_adds_about_ten_points() {
    let stars = [(3, 3), (15, 15), (3, 15), (15, 3), (3, 9), (15, 9), (9, 3), (9, 15)];
    let empty = Game::new(Size::STANDARD, 0.5);
    let stars = stars.map(|(column, row)| empty.grid().point(column, row));
    for stones in [2, 4, 6, 8] {
        let lead = Analyst::default().estimate(&empty.with_handicap(&stars[..stones])).lead;
        assert!((7.0..14.0).contains(&(lead / stones as f32)), "{stones}: {lead}");
    }
}

#[test]
fn any_board_gets_a_finite_estimate_and_a_legal_move() {
    let mut random = Random::new(1);
    for (width, height) in [(1, 1), (1, 9), (2, 2), (3, 52), (25, 25), (52, 52)] {
        for fill in [0, 3, 9, 10] {
            let mut board = Board::new(Size::new(width, height).unwrap());
            for point in 0..width * height {
                let color = [Color::Black, Color::White][random.below(2)];
                board.set(point % width, point / width, (random.below(10) < fill).then_some(color));
            }
            let (mut game, mut player) = (Game::from_board(&board, Color::White, 6.5), player(1));
            let estimate = player.analyst.estimate(&game);
            assert!(estimate.lead.is_finite() && (0.0..=1.0).contains(&estimate.win_probability), "{estimate:?}");
            game.play(player.choose(&game)).unwrap();
        }
    }
}

#[test]
fn the_player_captures_saves_and_passes() {
    let race = "
        .........
        .XXXXX...
        .XOOOOX..
        .XOOOO.O.
        .OXXXXXO.
        .OOOOOOO.
        .........";
    for color in [Color::Black, Color::White] {
        assert_eq!(player(5).choose(&game(race, color)), Move::At(6, 3));
    }
    let over = ".X.XO.O. XXXXOOOO .X.XO.O.";
    assert!([Color::Black, Color::White].into_iter().all(|color| player(5).choose(&game(over, color)) == Move::Pass));
}

#[test]
fn self_play_ends_by_passes_with_legal_moves_and_no_eye_filled() {
    for (side, level) in [(5, 5), (9, 1), (9, 3), (13, 1)] {
        let (mut game, mut player) = (Game::new(Size::square(side).unwrap(), 6.5), player(level));
        while game.passes() < 2 {
            let best = player.advise(&game, None).best();
            assert!(best == PASS || !game.position.is_eye(best, game.to_move));
            game.play(game.move_at(best)).unwrap();
            assert!(game.moves.len() < 3 * side * side);
        }
        assert!(game.moves.len() > side * side / 3);
    }
}

#[test]
fn an_empty_board_is_even_with_komi_and_favours_whoever_begins() {
    let lead = |to_move, komi| {
        let mut game = Game::new(Size::STANDARD, komi);
        game.to_move = to_move;
        Analyst::default().estimate(&game).lead
    };
    assert!(lead(Color::Black, 6.5).abs() < 3.0);
    assert!((lead(Color::Black, 0.0) + lead(Color::White, 0.0)).abs() < 0.1);
}

#[test]
fn a_big_group_that_hangs_on_one_move_goes_to_the_side_to_move() {
    let diagram = "...XO.O XXXXOOO XXXXO.O OOOOOOO ...O...";
    let dead = |to_move| Analyst::default().estimate(&game(diagram, to_move)).dead.len();
    assert_eq!((dead(Color::Black), dead(Color::White)), (0, 9));
}
