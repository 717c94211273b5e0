use super::*;

use crate::go::classic::Library;
use crate::go::classic::playout::vital_point;
use crate::go::solver::Solver;

fn turn(symmetry: usize, side: usize, (column, row): (usize, usize)) -> (usize, usize) {
    let [column, row] = [(column, 1), (row, 2)].map(|(at, bit)| if symmetry & bit == 0 { at } else { side - 1 - at });
    if symmetry & 4 == 0 { (column, row) } else { (row, column) }
}

#[test]
fn shapes_and_the_rollout_policy_are_the_same_in_all_symmetries_and_for_both_colours() {
    let (game, rollout_policy) = (playout_game(Size::square(13).unwrap(), 70, 3), Params::default().rollout_policy);
    let (grid, last) = (game.grid(), game.recent()[0]);
    let describe = |position: &Position, color, last, point| {
        let view = crate::go::classic::library::shapes::View::new(position, color, last);
        (
            view.keys(point).map(|keys| (keys.plain, keys.reply)).collect::<Vec<_>>(),
            rollout_policy.strength(position, point, color, 0),
        )
    };
    let mut largest = Vec::new();
    for symmetry in 0..8 {
        let turned = |point| {
            let (column, row) = turn(symmetry, 13, grid.place(point));
            grid.point(column, row)
        };
        let mut other = Position::new(grid.size);
        game.moves.iter().for_each(|&(color, point)| other.play(turned(point), color.opposite()));
        for point in grid.points().filter(|&point| game.position.is_empty(point)) {
            let expected = describe(&game.position, Color::Black, last, point);
            assert_eq!(describe(&other, Color::White, last.map(turned), turned(point)), expected);
            largest.extend(expected.0.last().map(|keys| keys.0).filter(|_| symmetry == 0));
        }
    }
    assert_eq!(
        largest.iter().collect::<std::collections::BTreeSet<_>>().len(),
        largest.len(),
        "different shapes must differ"
    );
}

#[test]
fn the_shipped_library_opens_in_a_corner_and_is_small() {
    let (library, position) = (Library::default(), Position::new(Size::STANDARD));
    let ranked = library.rank(&position, Color::Black, [None; 2], &mut Solver::default());
    assert!(ranked[..12].iter().all(|&(point, _)| matches!(position.grid.lines(point), [2 | 3, 3])));
    assert!((ranked.iter().map(|(_, shape)| shape.exp()).sum::<f32>() - 1.0).abs() < 1e-3);
    assert!(library.bytes().len() < 8_000_000);
}

#[test]
fn a_damaged_library_is_refused() {
    let bytes = include_bytes!("../../../../tests/fixtures/v1-go.patterns");
    let fault = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = bytes.to_vec();
        change(&mut bytes);
        Library::from_bytes(&bytes).err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert_eq!(fault(&|_| {}), "");
    assert!(fault(&|bytes| bytes[8] = 3).contains("version 3"));
    assert!(fault(&|bytes| bytes[500] ^= 1).contains("checksum"));
    assert!(fault(&|bytes| bytes.truncate(999)).contains("999 bytes"));
    assert!(fault(&|bytes| bytes.clear()).contains("not a pattern library"));
}

#[test]
fn a_library_of_version_1_has_its_weights_in_every_phase() {
    let old = Library::from_bytes(include_bytes!("../../../../tests/fixtures/v1-go.patterns")).unwrap();
    let new = Library::from_bytes(include_bytes!("../../../../tests/fixtures/v2-go.patterns")).unwrap();
    assert!(old.weights(0) == old.weights(1) && old.weights(0) == old.weights(2) && old.weights(0)[0] > 0.0);
    assert_ne!(new.weights(0), new.weights(2));
    assert_eq!(old.with_weights([0, 1, 2].map(|phase| new.weights(phase))).unwrap().bytes(), new.bytes());
}

#[test]
fn small_eye_spaces_have_their_vital_points() {
    for (diagram, vital) in [
        ("...O OOOO", Some("B2")),
        ("....O OOOOO", None),
        ("...O ..OO OOOO", Some("B3")),
        ("...O ...O OOOO", None),
        ("..XO OOOO", None),
    ] {
        let position = Position::from_board(&board(diagram));
        let found = vital_point(&position, position.grid.point(0, 0), Color::White);
        assert_eq!(found.map(|point| position.grid.name(point)).as_deref(), vital, "{diagram}");
    }
}
