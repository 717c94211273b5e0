use std::collections::HashMap;

use super::exercises::Exercise;
use super::*;
use crate::board::Color;
use crate::go::rules::tests::{at, board};
use crate::go::rules::{PASS, Point, Position};
use crate::random::Random;

/// Returns the result of an attack or a defence, in the form of GTP's answer.
fn read(diagram: &str, target: &str, attacks: bool) -> String {
    let position = Position::from_board(&board(diagram));
    let fight = Fight::new(&position, at(&position, target), Goal::Capture).unwrap();
    let mover = if attacks { fight.attacker() } else { fight.defender };
    match Solver::default().answer(&position, fight, mover, Limits::CAPTURE) {
        Reading { result: FightResult::Fails, .. } => "0".into(),
        Reading { result, point, .. } => format!("{} {}", result as u8, position.grid.name(point)),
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
    let (target, mut solver) = (at(&position, "C7"), Solver::default());
    let reading = solver.capture(&position, target, true, Limits::LADDER);
    assert_eq!((reading.result, reading.point), (FightResult::Works, at(&position, "C6")));
    position.play(at(&position, "G3"), Color::White);
    position.play(at(&position, "H3"), Color::White);
    position.play(at(&position, "B4"), Color::White);
    assert_eq!(solver.capture(&position, target, true, Limits::LADDER).result, FightResult::Fails);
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
    assert_eq!(
        Solver::default().capture(&position, at(&position, "D7"), true, Limits::LADDER).result,
        FightResult::Fails
    );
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
    let retake = Solver::default().capture(&position, at(&position, "D3"), true, Limits::CAPTURE);
    assert_eq!((retake.result, retake.point), (FightResult::BadKo, at(&position, "C3")));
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
fn every_point_of_a_fight_is_tried() {
    let race = "X....OO.. OX..OX... ...OO.XO. ..OXOXXX. .O.XXOXOX ...XOOOOO .OOXXO.O. .XO.X.XXO ....X.XO.";
    assert_eq!(read(race, "J2", true), "1 J6");
    let edge = "......... ....X.... ..XXO.... ..XOXXX.X .OXOOOO.. .OXOX.O.O OXOO.X.X. OXOXX.OX. X..O.....";
    assert_eq!(read(edge, "E4", false), "1 G3");
}

#[test]
fn past_the_limit_it_does_not_know() {
    let position = Position::from_board(&board(LADDER));
    let (target, mut solver) = (at(&position, "C7"), Solver::default());
    assert_eq!(solver.string_status(&position, target, Limits { steps: 3, ..Limits::CAPTURE }), Status::Unknown);
    assert!(matches!(solver.string_status(&position, target, Limits::CAPTURE), Status::Critical { .. }));
}

/// Whether Black can force the capture of `target` without ko threats. It lists every position that play in `region`
/// reaches, and works back from the captures.
fn is_captured(start: &Position, target: Point, region: &Region, first: Color) -> bool {
    let (mut states, mut known) = (vec![(start.clone(), first, false)], HashMap::new());
    let mut successors: Vec<Vec<Result<usize, bool>>> = Vec::new();
    while let Some((position, mover, passed)) = states.get(successors.len()).cloned() {
        let follow = |point: Point| {
            let (mut after, passes) = (position.clone(), point == PASS && position.ko_ban(mover).is_none());
            after.play(point, mover);
            if after.at(target) != Color::White || passed && passes {
                return Err(after.at(target) != Color::White);
            }
            let key = (after.hash(), after.ko_ban(mover.opposite()), mover as usize, passes);
            Ok(*known.entry(key).or_insert_with(|| {
                states.push((after, mover.opposite(), passes));
                states.len() - 1
            }))
        };
        successors
            .push(region.points().filter(|&point| position.is_legal(point, mover)).chain([PASS]).map(follow).collect());
    }
    let mut captured = vec![false; states.len()];
    loop {
        let is_won = |next: &Result<usize, bool>| next.map_or_else(|is_over| is_over, |index| captured[index]);
        let decide = |(state, next): (&(_, Color, _), &Vec<_>)| {
            if state.1 == Color::Black { next.iter().any(is_won) } else { next.iter().all(is_won) }
        };
        let again: Vec<bool> = states.iter().zip(&successors).map(decide).collect();
        if again == captured {
            return captured[0];
        }
        captured = again;
    }
}

#[test]
fn life_and_death_agrees_with_a_list_of_all_positions() {
    let (mut random, mut solver, mut outcomes) = (Random::new(1), Solver::default(), [0; 2]);
    for _ in 0..150 {
        // White's fence holds up to seven points of a corner, with stones of both colours and maybe a liberty outside.
        let rows = [[4, 3], [5, 2], [3, 3], [6, 1], [4, 2], [6, 0]][random.below(6)].map(|width| {
            let inside: String = (0..width).map(|_| b"......XXO"[random.below(9)] as char).collect();
            format!("{inside:O<7}XX. ")
        });
        let diagram =
            format!("{}OOOOOOOXX. {}XXXXXXXX. XXXXXXXXX. ..........", rows.concat(), ["X", "."][random.below(2)]);
        let position = Position::from_board(&board(&diagram));
        let target = at(&position, "G4");
        let is_inside = |point: Point| matches!(position.grid.place(point), (..7, ..3) | (0, 3));
        let mut places = vec![Place::Outside; position.grid.len()];
        position.grid.points().filter(|&point| is_inside(point)).for_each(|point| places[point] = Place::Inside);
        let region = Region::new(&position, Color::White, places);
        let Some(fight) = Fight::new(&position, target, Goal::Kill(&region)) else { continue };
        for mover in [Color::Black, Color::White] {
            let reading = solver.read(&position, fight, mover, Limits { has_ko_threats: false, ..Limits::LIFE });
            let expected = is_captured(&position, target, &region, mover);
            let found = (reading.result == FightResult::Works) == (mover == Color::Black);
            assert_eq!((reading.certainty, found), (Certainty::Proved, expected), "{mover:?} first: {diagram}");
            outcomes[usize::from(expected)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 40), "{outcomes:?}");
}

#[test]
fn neither_zones_nor_earlier_questions_change_a_proof() {
    let (mut random, mut results) = (Random::new(2), Vec::new());
    let (mut plain, mut used, limits) = (Solver::without_zones(), Solver::default(), Limits::complete(20_000));
    for Exercise { position, target, region } in
        std::iter::repeat_with(|| Exercise::made_up(&mut random)).flatten().take(200)
    {
        let weak = position.strings().filter(|&string| position.liberty_count(string) <= 3).take(3);
        for (stone, goal) in weak.map(|string| (string, Goal::Capture)).chain([(target, Goal::Kill(&region))]) {
            let fight = Fight::new(&position, stone, goal).unwrap();
            for mover in [Color::Black, Color::White] {
                let [expected, found] =
                    [&mut plain, &mut used].map(|solver| solver.read(&position, fight, mover, limits));
                assert_eq!(found, Solver::default().read(&position, fight, mover, limits));
                if [expected, found].iter().all(|it| it.certainty == Certainty::Proved) {
                    assert_eq!(
                        found.result,
                        expected.result,
                        "{mover:?} first, {}\n{}",
                        position.grid.name(stone),
                        position.to_board()
                    );
                    results.push(found.result);
                }
            }
        }
    }
    assert!(
        results.len() > 400
            && [FightResult::Fails, FightResult::Works, FightResult::GoodKo].iter().all(|it| results.contains(it))
    );
}
