//! No command replaces its own input, or writes two outputs to one file.

use std::any::TypeId;
use std::path::PathBuf;

use clap::{Arg, Command};

use crate::Scratch;
use crate::support::Dump;

/// The path arguments that name outputs. Every other one is taken for an input.
const OUTPUTS: [&str; 7] = ["output", "plot", "heatmap", "index", "svg", "dir", "records"];
const GAME: &str = "(;KM[7]SZ[9];B[aa];W[bb])";

/// A command without subcommands, as clap defines it.
struct Leaf {
    /// Such as `stonecount go review`.
    name: String,
    definition: Command,
}

fn leaves(name: String, definition: Command) -> Vec<Leaf> {
    if !definition.has_subcommands() {
        return vec![Leaf { name, definition }];
    }
    definition.get_subcommands().flat_map(|sub| leaves(format!("{name} {}", sub.get_name()), sub.clone())).collect()
}

fn is_path(arg: &Arg) -> bool {
    arg.get_value_parser().type_id() == TypeId::of::<PathBuf>()
}

fn is_folder(arg: &Arg) -> bool {
    arg.get_value_names().is_some_and(|names| ["DIR", "FOLDER"].contains(&&*names[0]))
}

impl Leaf {
    fn all() -> Vec<Leaf> {
        leaves("stonecount".into(), stonecount::cli::definition())
    }

    /// The path arguments: first the outputs, then the inputs.
    fn paths(&self) -> (Vec<&Arg>, Vec<&Arg>) {
        let paths = self.definition.get_arguments().filter(|arg| is_path(arg));
        paths.partition(|arg| OUTPUTS.contains(&arg.get_id().as_str()))
    }

    /// A command line with these values, and harmless ones for the other arguments that it needs.
    fn line(&self, values: &[(&Arg, &str)]) -> String {
        let word = |arg: &Arg| {
            let given = values.iter().find(|(given, _)| given.get_id() == arg.get_id()).map(|&(_, value)| value);
            let value = match (given, arg.get_id().as_str()) {
                (Some(value), _) => value,
                (None, "to") => "text",
                (None, _) if !arg.is_required_set() => return None,
                (None, "output") => "new",
                (None, "position") => "'1 2 3 4 5 6 7 8 9 10 11 12'",
                (None, "to_move") => "R",
                (None, _) if is_path(arg) => "other.sgf",
                (None, _) => "2",
            };
            Some(arg.get_long().map_or(format!(" {value}"), |long| format!(" --{long} {value}")))
        };
        format!("timeout 60 {}{}", self.name, self.definition.get_arguments().filter_map(word).collect::<String>())
    }
}

/// Whether a command has refused, or else what it did.
fn refusal(scratch: &Scratch, script: &str, reason: &str) -> Result<(), String> {
    let ran = scratch.run(script);
    let refused = ran.stderr.contains(reason) || ran.stderr.contains("cannot be used with");
    if ran.status == Some(2) && refused { Ok(()) } else { Err(format!("{script}: {ran:?}")) }
}

#[test]
fn no_command_writes_over_any_of_its_inputs() {
    // The name is one that a folder of weights holds, and the content one that a folder of games does.
    const INPUT: &str = "d/ntuple.weights";
    let scratch = Scratch::with(INPUT, GAME);
    scratch.write("other.sgf", GAME);
    scratch.ok(&format!("ln -s {INPUT} symbolic; ln {INPUT} hard"));
    let mut scripts = Vec::new();
    for leaf in Leaf::all() {
        let (outputs, inputs) = leaf.paths();
        for input in inputs {
            let takes_many = input.get_num_args().is_some_and(|range| range.max_values() > 1);
            let names = [(!is_folder(input)).then_some(INPUT), (is_folder(input) || takes_many).then_some("d")];
            for name in names.into_iter().flatten() {
                // A fit may replace the parameters that it starts from.
                let in_place = (&*leaf.name, input.get_id().as_str()) == ("stonecount go fit", "params");
                for output in outputs.iter().filter(|output| !is_folder(output) && !in_place) {
                    scripts
                        .extend([INPUT, "symbolic", "hard"].map(|alias| leaf.line(&[(input, name), (output, alias)])));
                }
                if !outputs.iter().any(|output| output.is_required_set()) {
                    scripts.push(format!("{} >> {INPUT}", leaf.line(&[(input, name)])));
                }
            }
        }
    }
    assert!(scripts.len() > 50, "only {} command lines were found", scripts.len());
    let check = |script: &String| {
        let refused = refusal(&scratch, script, "overwrite");
        assert_eq!(scratch.read(INPUT), GAME, "{script}");
        assert_eq!(scratch.read("hard"), GAME, "{script}");
        refused.err()
    };
    let failures: Vec<_> = scripts.iter().filter_map(check).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn no_table_or_plot_replaces_games_that_are_no_input() {
    let scratch = Scratch::with("other.sgf", GAME);
    scratch.ok("cp other.sgf a.sgf; cp a.sgf .hidden; stonecount convert a.sgf -o b.games; cp b.games sums");
    let mut lines = 0;
    for leaf in Leaf::all() {
        // A conversion's own output holds boards or games.
        let is_table = |output: &&Arg| {
            !is_folder(output) && (&*leaf.name, output.get_id().as_str()) != ("stonecount convert", "output")
        };
        for output in leaf.paths().0.into_iter().filter(is_table) {
            // By these endings, `find` saves games as a conversion does.
            let names = [".hidden", "a.sgf", "b.games"];
            for name in names.into_iter().take(if leaf.name == "stonecount find" { 1 } else { 3 }) {
                refusal(&scratch, &(leaf.line(&[(output, name)]) + " < other.sgf"), "overwrite").unwrap();
                lines += 1;
            }
        }
    }
    assert!(lines > 30, "only {lines} command lines were found");
    scratch.ok("cmp a.sgf other.sgf && cmp .hidden other.sgf && cmp b.games sums");
}

#[test]
fn each_format_that_the_help_lists_is_written() {
    let scratch = Scratch::with("other.sgf", GAME);
    scratch.ok(r#"stonecount --split "$(stonecount splits other.sgf)" --by move > s.jsonl"#);
    for leaf in Leaf::all().into_iter().filter(|leaf| !leaf.name.contains("ewn")) {
        let formats = leaf.definition.get_arguments().filter(|arg| arg.get_id() == "format");
        for (arg, format) in formats.flat_map(|arg| arg.get_possible_values().into_iter().map(move |it| (arg, it))) {
            let (games, input) = match &*leaf.name {
                "stonecount info" => (" --games", "other.sgf"),
                "stonecount merge" => ("", "s.jsonl"),
                _ => ("", "other.sgf"),
            };
            scratch.ok(&format!("{}{games} < {input}", leaf.line(&[(arg, format.get_name())])));
        }
    }
}

#[test]
fn no_command_writes_two_outputs_to_one_file() {
    let scratch = Scratch::with("other.sgf", GAME);
    let mut scripts = Vec::new();
    for leaf in Leaf::all() {
        let (outputs, _) = leaf.paths();
        for (index, one) in outputs.iter().enumerate() {
            scripts.extend(outputs[index + 1..].iter().map(|other| leaf.line(&[(one, "x"), (other, "./x")])));
        }
    }
    assert!(scripts.len() >= 3);
    scripts.extend(["stonecount other.sgf --plot -", "stonecount other.sgf --plot y > y"].map(String::from));
    scripts.iter().for_each(|script| refusal(&scratch, script, "one file").unwrap());
    scratch.ok("stonecount other.sgf --plot /dev/null -o /dev/null; test ! -e x");
}

#[test]
fn every_command_clamps_its_threads_with_one_warning() {
    let scratch = Scratch::with("a", GAME);
    let has_threads = |leaf: &Leaf| leaf.definition.get_arguments().any(|arg| arg.get_long() == Some("threads"));
    for leaf in Leaf::all().into_iter().filter(has_threads) {
        scratch.says(&format!("{} --threads 5000 --help", leaf.name), 0, &["using 256 threads"]);
    }
    let ran = scratch.run("stonecount a a --threads 99999999999999999999");
    assert_eq!((ran.status, ran.stderr.lines().count(), ran.stdout.lines().count()), (Some(0), 1, 4));
    scratch.ok("stonecount a --threads 256");
}

#[test]
fn only_files_without_boards_are_replaced_in_an_input_folder() {
    let dump = Dump::random(30, 19, 1);
    let scratch = Scratch::with("d/a.txt", dump.text());
    scratch.write("d/damaged.txt", dump.text().replacen("\n#", "\nx", 1));
    scratch.write("elsewhere/b.txt", dump.text());
    scratch.ok("ln -s ../elsewhere d/link; stonecount convert d/a.txt -o d/c.stones");
    for output in ["d/a.txt", "d/damaged.txt", "d/c.stones", "elsewhere/b.txt", "d/../d/link/b.txt"] {
        scratch.says(&format!("cp {output} before; stonecount d -o {output}"), 2, &["overwrite an input"]);
        scratch.ok(&format!("cmp before {output}"));
    }
    scratch.says("stonecount convert d --to text > d/all.txt", 2, &["one of the inputs"]);
    scratch.ok("rm d/damaged.txt d/all.txt");
    for output in ["-o d/cases.txt", "-o d/t.csv", "-o d/t.json", "--plot d/p.svg", "--summary -o d/s.txt"] {
        scratch.says(&format!("stonecount d {output} && stonecount d {output}"), 0, &["skipped"]);
    }
    #[cfg(feature = "parquet")]
    scratch.says("stonecount d -o d/t.parquet && stonecount d -o d/t.parquet", 0, &["skipped"]);
}

#[test]
fn stdin_and_the_files_of_splits_are_inputs_too() {
    let scratch = Scratch::with("a", Dump::random(30, 19, 2).text());
    scratch.ok(r#"stonecount --split "$(stonecount splits a)" --summary > s.jsonl; cksum a s.jsonl > sums"#);
    for script in [
        "stonecount -o a < a",
        "stonecount show - -o a < a",
        "stonecount /dev/stdin -o a < a",
        "stonecount merge s.jsonl -o s.jsonl",
        "stonecount merge --plot s.jsonl < s.jsonl",
        r#"stonecount --split "$(stonecount splits a)" -o a"#,
        #[cfg(feature = "ewn")]
        "stonecount ewn replay -o a < a",
    ] {
        scratch.says(script, 2, &["overwrite an input"]);
    }
    scratch.says("stonecount merge s.jsonl -o a", 2, &["holds boards or games"]);
    assert_eq!(scratch.ok("cksum a s.jsonl"), scratch.read("sums"));
}

#[test]
#[cfg(feature = "archives")]
fn an_archive_is_not_replaced_by_its_member() {
    let scratch = Scratch::with("a.sgf", GAME);
    scratch.says("tar cf g.tar a.sgf; stonecount g.tar/a.sgf -o g.tar", 2, &["overwrite an input"]);
    scratch.says("stonecount convert g.tar/a.sgf --to text -o g.tar", 2, &["overwrite an input"]);
    assert_eq!(scratch.ok("tar tf g.tar"), "a.sgf\n");
}

#[test]
fn errors_name_the_output_and_not_its_temporary_file() {
    let scratch = Scratch::with("a", GAME);
    for (script, start) in [
        ("stonecount a -o missing/out", "missing/out: No such file"),
        ("stonecount a -o a/out", "a/out: Not a directory"),
        ("TMPDIR=missing stonecount convert a --to text", "a temporary file in missing: "),
    ] {
        let ran = scratch.run(script);
        assert_eq!(ran.status, Some(2), "{script}");
        assert!(ran.stderr.starts_with(&format!("stonecount: {start}")) && !ran.stderr.contains(".tmp"), "{ran:?}");
    }
}

#[test]
fn merge_refuses_an_endless_line() {
    let script =
        r#"(printf '{"split":"'; cat /dev/zero | tr '\0' x) | timeout 60 stonecount merge; exit ${PIPESTATUS[1]}"#;
    Scratch::new().says(script, 1, &["<stdin>: found a line of over 64 MiB"]);
}
