//! The inputs of positions whose right values are plain to see.

use super::session::Session;
use crate::board::Size;
use crate::go::network::{Features, FinalPass, Symmetry};
use crate::go::rules::Game;

/// The names of the points that are set in a plane.
fn plane(session: &Session, plane: usize) -> String {
    let (grid, features) = (session.game.grid(), session.features(0));
    grid.names(grid.points().zip(features.points()).filter(|(_, bits)| *bits >> plane & 1 == 1).map(|(point, _)| point))
}

#[test]
fn a_ladder_works_until_a_stone_breaks_it() {
    let ladder = "rectangular_boardsize 9 9; set_position W C3 B B3 B C2 B D2 B B4";
    let open = Session::of(ladder);
    assert_eq!([plane(&open, 14), plane(&open, 17)], ["C3", "C4 D3"]);
    let one_way = Session::of("rectangular_boardsize 9 9; set_position W C3 B B3 B C2 B D2");
    assert_eq!(plane(&one_way, 17), "C4");
    let broken = Session::of(&format!("{ladder}; play B J3; play W G7"));
    assert_eq!([14, 15, 16, 17].map(|index| plane(&broken, index)), ["", "C3", "C3", ""]);
}

/// White can capture the stones at A4 whatever Black does, but KataGo does not mark them.
#[test]
fn a_capture_elsewhere_can_count_as_an_escape_as_in_katago() {
    let session = Session::of("rectangular_boardsize 4 4; set_position B A4 B A3 B C4 B A1 W B4 W A2 W C3");
    assert!(!plane(&session, 14).contains("A4"));
}

#[test]
fn a_stone_in_pass_alive_territory_is_dead() {
    let wall = "rectangular_boardsize 5 3; kata-set-rules chinese; set_position B A2 B B2 B C2 B D2 B E2 W A1";
    assert_eq!(plane(&Session::of(wall), 19), "");
    // With one eye filled, the wall can be captured.
    assert_eq!(plane(&Session::of(&format!("{wall} B A3 B B3 B C3 B D3 B E3")), 19), "A1");
}

#[test]
fn superko_bans_what_the_simple_rule_allows() {
    let moves = "play B A1; play W B2; play B B1; play W A2; play B A1; play W B1";
    for (rules, banned) in [("chinese", ""), ("tromp-taylor", "A1")] {
        let session = Session::of(&format!("rectangular_boardsize 2 2; kata-set-rules {rules}; {moves}"));
        assert_eq!(plane(&session, 6), banned);
        assert_eq!(session.features(0).is_legal(2), banned.is_empty());
    }
}

#[test]
fn a_final_pass_is_shown_as_asked() {
    for (komi, expected) in [(7.5, [1.0, 0.0, 0.0]), (30.0, [1.0, 1.0, 0.0])] {
        let commands = format!("rectangular_boardsize 4 4; kata-set-rules tromp-taylor; komi {komi}");
        let game = Session::of(&format!("{commands}; play B B2; play W pass; play B pass")).game;
        let shown = [FinalPass::AsRuled, FinalPass::OnlyIfWinning, FinalPass::Hidden]
            .map(|final_pass| Features::encode(&game, Symmetry::default(), final_pass).unwrap().globals()[14]);
        assert_eq!(shown, expected);
    }
}

#[test]
fn boards_outside_2_to_19_are_refused() {
    for (width, height) in [(1, 5), (19, 20)] {
        let game = Game::new(Size::new(width, height).unwrap(), 7.5);
        let error = Features::encode(&game, Symmetry::default(), FinalPass::AsRuled).unwrap_err();
        assert_eq!(error.to_string(), format!("a network takes boards of 2 to 19 a side, not {width}x{height}"));
    }
}
