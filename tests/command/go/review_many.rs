//! `go review` of many games: the summary, and the folder of pages.

use serde_json::{Value, json};

use crate::Scratch;

const REVIEW: &str = "stonecount go review games --visits 2";
const MOVES: [&str; 8] = ["B[ee]", "W[aa]", "B[cc]", "W[ia]", "B[gg]", "W[ec]", "B[ai]", "W[gc]"];

fn game(black: &str, white: &str, year: u32, moves: usize) -> String {
    format!("(;SZ[9]KM[7]PB[{black}]PW[{white}]DT[{year}-01-02];{})", MOVES[..moves].join(";"))
}

fn three_games() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("mkdir -p games/old");
    scratch.write("games/a.sgf", game("Ann", "<Bo>", 2003, 8) + &game("Cy", "Ann", 2001, 7));
    scratch.write("games/old/A.sgf", game("<Bo>", "Cy", 2002, 6));
    scratch
}

fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn a_summary_has_each_side_as_its_own_review_has_it() {
    let scratch = three_games();
    let rows = scratch.rows(&format!("{REVIEW} --format jsonl --threads 3"));
    assert_eq!(rows, scratch.rows(&format!("{REVIEW} --format jsonl --summary --threads 1")));
    assert_eq!(column(&rows, "moves"), json!([4, 4, 4, 3, 3, 3]));
    for row in &rows {
        let review = scratch.json(&format!("{REVIEW} --case {} --format json", row["case"]));
        let pairs = review["positions"].as_array().unwrap().array_windows();
        let own: Vec<&[Value; 2]> = pairs.filter(|[_, after]| after["color"] == row["color"]).collect();
        let mean = |value: fn(&[Value; 2]) -> f64| own.iter().map(|pair| value(pair)).sum::<f64>() / own.len() as f64;
        let differs = |name: &str, value: f64| (row[name].as_f64().unwrap() - value).abs() > 0.011;
        assert!(!differs("mean_points_lost", mean(|[_, after]| after["points_lost"].as_f64().unwrap())), "{row}");
        assert!(!differs("best_move_share", mean(|[a, b]| f64::from(a["best_moves"][0] == b["played"]))), "{row}");
        assert!(
            row["mean_points_lost"] == row["mean_points_lost_opening"] && row["mean_points_lost_endgame"].is_null()
        );
        if let Some(worst) = row["worst_move"].as_u64() {
            assert_eq!(row["worst_move_points_lost"], review["positions"][worst as usize]["points_lost"]);
        }
    }
    assert!(scratch.ok(REVIEW).starts_with("case,file,game,"));
    assert_eq!(scratch.ok(&format!("{REVIEW} --format text")).lines().count(), 2 + 6);
}

#[test]
fn a_player_a_colour_or_a_condition_narrows_it() {
    let scratch = three_games();
    let sides = |flags: &str| {
        let rows = scratch.rows(&format!("{REVIEW} --summary --format jsonl {flags}"));
        json!([column(&rows, "case"), column(&rows, "color")])
    };
    assert_eq!(sides("--player ann"), json!([[1, 2], ["Black", "White"]]));
    assert_eq!(sides("--player Ann --color white"), json!([[2], ["White"]]));
    assert_eq!(sides("--where 'year<2003' --color black"), json!([[2, 3], ["Black", "Black"]]));
    assert_eq!(sides("--case 3"), json!([[3, 3], ["Black", "White"]]));
    assert_eq!(sides("--where year=1"), json!([[], []]));
    let review = scratch.json(&format!("{REVIEW} --case 1 --player '<Bo>' --format json"));
    let colors = column(review["turning_points"].as_array().unwrap(), "color");
    assert!(colors[0] == "White" && colors.as_array().unwrap().iter().all(|it| it == "White"), "{review}");
    scratch.says(&format!("{REVIEW} --player An"), 2, &["no game has the player 'An'; one has 'Ann'"]);
    scratch.says(&format!("{REVIEW} --summary --case 4"), 2, &["4"]);
}

#[test]
fn one_page_is_refused_for_many_games_and_a_bad_game_is_reported() {
    let scratch = three_games();
    for ending in ["html", "sgf", "svg"] {
        scratch.says(&format!("{REVIEW} -o one.{ending}"), 2, &["--case"]);
    }
    scratch.ok("test -z \"$(ls | grep one)\"");
    scratch.write("games/bad.sgf", "(;SZ[99];B[aa])");
    assert_eq!(scratch.says(REVIEW, 1, &["bad.sgf"]).lines().count(), 1 + 6);
}

#[test]
fn a_folder_gets_a_page_a_game_and_keeps_those_that_are_up_to_date() {
    let scratch = three_games();
    let written = |flags: &str| {
        scratch.ok("touch -c -d 2000-01-01 pages/*");
        scratch.says(&format!("{REVIEW} -o pages {flags}"), 0, &["index.html"]);
        scratch.ok("cd pages; find . -type f -newermt 2001-01-01 | LC_ALL=C sort | xargs")
    };
    assert_eq!(written(""), "./A-1-2.html ./a-1.html ./a-2.html ./index.html\n");
    let index = scratch.read("pages/index.html");
    assert!(index.contains("from 2001-01-02 to 2003-01-02") && index.contains("href=\"A-1-2.html#"), "{index}");
    assert!(index.contains("&lt;Bo&gt;") && !index.contains("<Bo>") && !index.contains("games/"), "{index}");

    scratch.ok("rm pages/a-2.html pages/index.html");
    assert_eq!((written("--threads 1"), scratch.read("pages/index.html")), ("./a-2.html ./index.html\n".into(), index));
    scratch.write("games/old/A.sgf", game("<Bo>", "Cy", 2002, 5));
    assert_eq!(written(""), "./A-1-2.html ./index.html\n");
    assert_eq!(written("--player Ann --seed 2"), "./a-1.html ./a-2.html ./index.html\n");

    scratch.write("pages/index.html", "mine");
    scratch.says(&format!("{REVIEW} -o pages"), 2, &["index.html", "would be overwritten"]);
    assert_eq!(scratch.read("pages/index.html"), "mine");
    assert!(scratch.ok(&format!("{REVIEW} --case 1 --format text -o notes && cat notes")).contains("Turning points"));
}
