//! Flat arrays, and the choice of one array of an `.npz`.

use crate::Scratch;
use crate::support::{Dump, npy};

/// OpenSpiel's tensors, flat: black, white, empty, and the side to move.
fn openspiel(dump: &Dump, fortran: bool) -> Vec<u8> {
    let tensor = |board: &Vec<String>| {
        let cells = board.concat();
        ['1', '0', '#', 'x']
            .into_iter()
            .flat_map(|wanted| cells.chars().map(move |cell| i16::from(cell == wanted)))
            .collect::<Vec<_>>()
    };
    let values: Vec<i16> = dump.0.iter().flat_map(tensor).collect();
    npy("<f4", fortran, &[dump.0.len(), values.len() / dump.0.len()], &values)
}

#[test]
fn flat_openspiel_tensors_need_a_layout() {
    for (side, fortran) in [(9, false), (19, true)] {
        let dump = Dump::random(3, side, 1);
        let scratch = Scratch::with("a.npy", openspiel(&dump, fortran));
        assert_eq!(scratch.ok("stonecount convert a.npy --layout openspiel --to text"), dump.text());
        let doubled = format!("could be {0}x{0} boards", 2 * side);
        assert_eq!(scratch.says("stonecount a.npy", 2, &["a.npy", &doubled, "--layout openspiel"]), "");
        assert_eq!(scratch.ok("stonecount a.npy --layout boards").lines().count(), 6);
    }
    let even = Dump::random(3, 18, 2);
    assert_eq!(
        Scratch::with("a.npy", npy("<f4", false, &[3, 324], &even.values())).ok("stonecount a.npy"),
        even.cases()
    );
}

#[test]
#[cfg(feature = "archives")]
fn one_array_of_an_npz_can_be_chosen() {
    let (flat, square) = (Dump::random(4, 9, 3), Dump::random(2, 9, 4));
    let scratch = Scratch::with("flat.npy", npy("<f4", false, &[4, 81], &flat.values()));
    scratch.write("square.npy", npy("|i1", false, &[2, 9, 9], &square.values()));
    scratch.write("labels.npy", npy("|i1", false, &[4], &[1; 4]));
    scratch.ok("zip -q a.npz flat.npy square.npy labels.npy; zip -q b.npz flat.npy");
    assert_eq!(scratch.says("stonecount a.npz", 0, &["skipped 2 files"]), square.cases());
    assert_eq!(scratch.ok("stonecount b.npz --layout boards"), flat.cases());
    assert_eq!(scratch.ok("stonecount a.npz --array flat"), flat.cases());
    assert_eq!(scratch.ok("stonecount --split \"$(stonecount splits a.npz --array square.npy)\""), square.cases());
    scratch.says("stonecount a.npz --array labels", 1, &["a.npz/labels.npy", "expected boards"]);
    scratch.says("stonecount a.npz --array boards", 2, &["a.npz", "no array 'boards'; it has flat, square, labels"]);
}

#[test]
#[cfg(feature = "archives")]
fn several_arrays_of_an_npz_are_not_added_up() {
    let (boards, ownership) = (Dump::random(4, 9, 5), Dump::random(4, 9, 6));
    let scratch = Scratch::with("ownership.npy", npy("|i1", false, &[4, 9, 9], &ownership.values()));
    scratch.write("boards.npy", npy("|i1", false, &[4, 9, 9], &boards.values()));
    scratch.ok("cp boards.npy x.npy; zip -q a.npz ownership.npy boards.npy; zip -q b.npz x.npy ownership.npy");
    assert_eq!(scratch.ok("stonecount a.npz"), boards.cases());
    for script in ["stonecount b.npz", "cat b.npz | stonecount"] {
        assert_eq!(scratch.says(script, 2, &["x, ownership", "--array"]), "");
    }
    assert_eq!(scratch.ok("cp b.npz shards.zip; stonecount shards.zip").lines().count(), 16);
}
