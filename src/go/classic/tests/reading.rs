use super::*;
use crate::go::classic::reading::{Breadth, FightResult, Method, Reader, ReadingLimits, Status};

/// Returns the result of an attack or a defence, in the form of GTP's answer.
fn read(diagram: &str, target: &str, attacks: bool) -> String {
    let position = Position::from_board(&board(diagram));
    let reading = Reader::new().read(&position, at(&position, target), attacks, ReadingLimits::FULL);
    if reading.verdict == FightResult::Fails {
        "0".into()
    } else {
        format!("{} {}", reading.verdict as u8, position.grid.name(reading.point))
    }
}

const LADDER: &str = "
    .........
    ..XX.....
    .XO......
    .........
    .........
    .........
    .........
    .........
    .........";

#[test]
fn a_ladder_works_until_a_stone_breaks_it() {
    let mut position = Position::from_board(&board(LADDER));
    let (target, mut reader) = (at(&position, "C7"), Reader::new());
    let reading = reader.attack(&position, target, ReadingLimits::LADDER);
    assert_eq!((reading.verdict, reading.point), (FightResult::Works, at(&position, "C6")));
    position.play(at(&position, "G3"), Color::White);
    position.play(at(&position, "H3"), Color::White);
    position.play(at(&position, "B4"), Color::White);
    assert_eq!(reader.attack(&position, target, ReadingLimits::LADDER).verdict, FightResult::Fails);
}

#[test]
fn a_net_holds_where_both_ladders_fail() {
    let net = "
        .........
        ..XXX....
        .XXO.....
        ..X......
        .........
        .........
        .O.....OO
        .OO....O.
        .........";
    let position = Position::from_board(&board(net));
    assert_eq!(Reader::new().attack(&position, at(&position, "D7"), ReadingLimits::LADDER).verdict, FightResult::Fails);
    assert_eq!(read(net, "D7", true), "1 E6");
}

#[test]
fn a_snapback_takes_more_than_it_gives() {
    let shape = "
        .XO..OO.
        .XOOOXO.
        .XXXXXO.
        ........";
    // White may take a stone thrown in on E4, and then has one liberty.
    assert_eq!(read(shape, "C4", true), "1 E4");
    let thrown_in = "
        .XO.XOO.
        .XOOOXO.
        .XXXXXO.
        ........";
    assert_eq!(read(thrown_in, "C4", false), "0");
    assert_eq!(read(thrown_in, "E4", true), "0");
}

#[test]
fn a_ko_is_good_for_whoever_takes_first() {
    let ko = "
        .......
        XXXOOO.
        .XO.O..
        XXXOOO.
        .......";
    assert_eq!(read(ko, "C3", true), "2 D3");
    assert_eq!(read(ko, "C3", false), "1 D3");
    let mut position = Position::from_board(&board(ko));
    position.play(at(&position, "D3"), Color::Black);
    let retake = Reader::new().attack(&position, at(&position, "D3"), ReadingLimits::FULL);
    assert_eq!((retake.verdict, retake.point), (FightResult::BadKo, at(&position, "C3")));
}

#[test]
fn eyes_and_seki_need_no_move() {
    let alive = ".O.OX.. OOOOX.. XXXXX.. .......";
    assert_eq!((read(alive, "B4", true), read(alive, "B4", false)), ("0".into(), "1 PASS".into()));
    let seki = ".XXX.OX. OOOOOOX. XXXXXXX. ........";
    assert_eq!(read(seki, "A3", true), "0");
    assert_eq!(read(seki, "B4", true), "0");
    let three = "...OX.. OOOOX.. XXXXX.. .......";
    assert_eq!((read(three, "A3", true), read(three, "A3", false)), ("1 B4".into(), "1 B4".into()));
}

#[test]
fn a_question_finds_moves_that_no_rule_proposes() {
    let race = "X....OO.. OX..OX... ...OO.XO. ..OXOXXX. .O.XXOXOX ...XOOOOO .OOXXO.O. .XO.X.XXO ....X.XO.";
    assert_eq!(read(race, "J2", true), "1 J6");
    let edge = "......... ....X.... ..XXO.... ..XOXXX.X .OXOOOO.. .OXOX.O.O OXOO.X.X. OXOXX.OX. X..O.....";
    assert_eq!(read(edge, "E4", false), "1 G3");
    let (position, narrow) = (Position::from_board(&board(edge)), ReadingLimits::narrow(6, 20, 12_000));
    assert_eq!(Reader::new().defend(&position, at(&position, "E4"), narrow).verdict, FightResult::Fails);
}

#[test]
fn past_the_node_limit_it_does_not_know() {
    let position = Position::from_board(&board(LADDER));
    let (target, mut reader) = (at(&position, "C7"), Reader::new());
    assert_eq!(reader.status(&position, target, ReadingLimits { nodes: 3, ..ReadingLimits::FULL }), Status::Unknown);
    assert!(matches!(reader.status(&position, target, ReadingLimits::FULL), Status::Critical { .. }));
}

#[test]
fn no_speed_up_changes_a_verdict() {
    let plain = Method { graded: false, killers: false, table: false, mtdf: false };
    let (mut plain, mut full, mut verdicts) = (Reader::with_method(plain), Reader::new(), Vec::new());
    for seed in 0..60 {
        let breadth = if seed % 4 == 0 { Breadth::WIDE } else { Breadth::NARROW };
        let limits = ReadingLimits { breadth, ..ReadingLimits::narrow(3, 3, 20_000) };
        let position = playout_game(Size::square(9).unwrap(), 50, seed).position;
        for (string, attacks) in position.strings().flat_map(|string| [(string, true), (string, false)]) {
            let [expected, found] =
                [&mut plain, &mut full].map(|reader| reader.read(&position, string, attacks, limits));
            assert!(
                !expected.known || expected.verdict == found.verdict,
                "{}\n{}",
                position.grid.name(string),
                position.to_board()
            );
            assert_eq!(
                found,
                Reader::new().read(&position, string, attacks, limits),
                "earlier questions must not matter"
            );
            verdicts.extend(expected.known.then_some(expected.verdict));
        }
    }
    assert!(
        [FightResult::Fails, FightResult::Works, FightResult::GoodKo].iter().all(|verdict| verdicts.contains(verdict))
    );
}
