//! No judgment rests on a komi or a side to move that was guessed in silence.

use crate::Scratch;

const MOVES: &str = ";B[ee];W[cc];B[gc]";

#[test]
fn an_unknown_komi_is_the_usual_one_of_its_time() {
    for (properties, komi) in [
        ("DT[1846]", 0.0),
        ("DT[1950]", 4.5),
        ("DT[1988]", 5.5),
        ("DT[2005]KM[0]RE[W+0.5]", 6.5),
        ("DT[1988]RU[Chinese]", 5.5),
        ("RU[Chinese]KM[0]AP[foxwq]", 7.5),
        ("RU[NZ]", 7.0),
        ("HA[2]AB[cg][gg]", 0.5),
    ] {
        let scratch = Scratch::with("a", format!("(;SZ[9]{properties}{MOVES})"));
        let row = scratch.says("stonecount go evaluate a", 0, &[&format!("the usual komi, here {komi} ")]);
        assert_eq!(row, scratch.ok(&format!("stonecount go evaluate a --komi {komi}")), "{properties}");
    }
}

#[test]
fn packed_boards_keep_their_side_to_move_and_komi() {
    let scratch = Scratch::with("a", format!("(;SZ[9]KM[0.5]{MOVES})(;SZ[9]KM[-7.25]{MOVES})"));
    scratch.ok("stonecount convert a --positions all -o a.stones");
    let terms = |input: &str| scratch.ok(&format!("stonecount go evaluate {input} | cut -d, -f5,6"));
    assert_eq!(terms("a.stones"), terms("a --positions all"));
}

#[test]
fn a_board_without_a_side_to_move_is_judged_for_both() {
    let scratch = Scratch::with("diagram.sgf", "(;SZ[9]AB[ee][gc]AW[cc][cg])");
    scratch.ok("stonecount convert diagram.sgf -o a.txt");
    for job in ["evaluate a.txt", "evaluate diagram.sgf", "analyze a.txt"] {
        let row = |flag: &str| scratch.json(&format!("stonecount go {job} --format jsonl -q {flag}"));
        let [mean, black, white] = ["", "--to-move black", "--to-move white"].map(row);
        let [lead, with_black, with_white] = [&mean, &black, &white].map(|row| row["lead"].as_f64().unwrap());
        assert!(
            with_black > with_white + 2.0 && (lead - with_black.midpoint(with_white)).abs() < 0.011,
            "{job}: {mean}"
        );
        assert!(mean["to_move"].is_null() && mean["best_move"].is_null(), "{job}: {mean}");
    }
    let movers = "stonecount convert a.txt --to npy | stonecount go evaluate --sides movers -q --format jsonl";
    assert!(scratch.json(movers)["best_move"].is_string());
}
