//! Warnings are few enough to read, and concern only what a job keeps and uses.

use crate::Scratch;

/// Games 1 to 20 have unknown rules and komi, and a move on a stone. Game 21 has lost its handicap stones.
fn scratch() -> Scratch {
    let games: String = (1..=20).map(|year| format!("(;DT[{}]RU[house]KM[x];B[aa];W[aa])", 2000 + year)).collect();
    Scratch::with("a", games + "(;HA[2];W[aa])")
}

#[test]
fn each_kind_is_shown_three_times_and_then_counted() {
    let said = scratch().run("stonecount info --games a").stderr;
    assert_eq!((said.lines().count(), said.matches("and 17 more games").count()), (13, 3), "{said}");
    assert!(said.contains("game 21: HA[2]"), "{said}");
}

#[test]
fn only_values_that_the_job_uses_are_warned_of() {
    for (job, of_komi) in
        [("a", false), ("a --meta", true), ("convert a -o a.games", false), ("convert a -o a.stones", true)]
    {
        let said = scratch().run(&format!("stonecount {job}")).stderr;
        assert!(
            said.contains("occupied") && !said.contains("rules") && said.contains("komi") == of_komi,
            "{job}: {said}"
        );
    }
}

#[test]
fn only_games_that_are_kept_are_warned_of() {
    let scratch = scratch();
    let warned = |flags: &str| {
        scratch.run(&format!("stonecount convert a {flags} 2>&1 > /dev/null | grep -o 'game [0-9]*'")).stdout
    };
    assert_eq!(warned("--to games --where year=2007"), "game 7\n");
    assert_eq!(warned("--to games --unique"), "game 1\ngame 21\n");
    assert_eq!(warned("--to text --positions 3"), "");
    let drawn =
        scratch.ok("stonecount convert a -q --to games --sample 2 | stonecount info --games -q | grep -o '^a,[0-9]*'");
    assert_eq!(warned("--to games --sample 2"), drawn.replace("a,", "game "));
}

#[test]
fn quiet_leaves_only_errors() {
    let scratch = scratch();
    scratch.ok("stonecount --quiet a && stonecount convert a --unique --quiet -o b.stones");
    let ran = scratch.run("echo '(;B[zz])' | stonecount -q a -");
    assert!(ran.status == Some(1) && ran.stderr.lines().count() == 1, "{ran:?}");
}
