//! `stonecount gtp`, `analysis` and `version`: alone, and beside KataGo with the same arguments and commands.

use serde_json::{Value, json};

use super::network::{numbers_after, with_tiny_network};
use super::{converse, gtp};
use crate::Scratch;

const CONFIG: &str = "# As KataGo's examples are written.\nlogAllGTPCommunication = false\nlogSearchInfo=false\n\
                      logToStderr = false\nrules = japanese  # or chinese\nmaxVisits = 7\nnumSearchThreads = 1\n\
                      numAnalysisThreads = 1\nnnMaxBatchSize = 2\nnnCacheSizePowerOfTwo = 8\nnnRandomize = false\n\
                      nnForcedSymmetry = 0\nnnMutexPoolSizePowerOfTwo = 4\n";
const ARGUMENTS: &str = "-model tiny.bin -config a.cfg";
/// On 5x5, Black has just taken a ko at C4, and White's two stones at A1 would have no liberty.
const KO: [&str; 10] = ["b b5", "w c5", "b a4", "w d4", "b b3", "w c3", "b a2", "w b4", "w a1", "b c4"];

fn configured() -> Scratch {
    let scratch = with_tiny_network();
    scratch.write("a.cfg", CONFIG);
    scratch
}

/// Ourselves, and KataGo if it is installed.
fn programs() -> Vec<String> {
    let katago = crate::support::katago().map(|prefix| prefix.join("bin/katago").display().to_string());
    ["stonecount".into()].into_iter().chain(katago).collect()
}

fn replies(scratch: &Scratch, program: &str, flags: &str, lines: &[&str]) -> Vec<String> {
    scratch.write("commands", lines.join("\n") + "\n");
    let text = scratch.says(&format!("{program} gtp {ARGUMENTS} {flags} < commands"), 0, &["GTP ready"]);
    text.split("\n\n").map(|reply| reply.trim().to_owned()).filter(|reply| !reply.is_empty()).collect()
}

/// The last response to each query.
fn responses(scratch: &Scratch, program: &str, changes: &[Value]) -> Vec<Value> {
    let query = |(id, changes): (usize, &Value)| {
        let mut query = json!({"id": id.to_string(), "rules": "japanese", "boardXSize": 5, "boardYSize": 5});
        query["moves"] = KO.iter().map(|played| json!(played.split(' ').collect::<Vec<_>>())).collect();
        query.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        format!("{query}\n")
    };
    scratch.write("queries", changes.iter().enumerate().map(query).collect::<String>());
    let text = scratch.says(
        &format!("{program} analysis {ARGUMENTS} -override-config logToStderr=true < queries"),
        0,
        &["ready to begin handling requests"],
    );
    let all: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    (0..changes.len()).map(|id| all.iter().rfind(|it| it["id"] == json!(id.to_string())).unwrap().clone()).collect()
}

#[test]
fn gtp_answers_as_katago_does() {
    let played = KO.map(|played| format!("play {played}"));
    let mut dialogue = vec![
        ("name", "= KataGo"),
        ("get_komi", "= 6.5"),
        ("kata-get-param maxVisits", "= 7"),
        ("kata-get-param maxTime", "= 2.5"),
        ("kata-get-param maxPlayouts", "= 1125899906842624"),
        ("kata-get-param analysisWideRootNoise", "= 0.04"),
        ("kata-get-param analysisIgnorePreRootHistory", "= true"),
        ("kata-get-param allowResignation", "= false"),
        ("kata-set-param playoutDoublingAdvantage -1.5", "="),
        ("kata-set-param playoutDoublingAdvantage 4", "?"),
        ("kata-get-param playoutDoublingAdvantage", "= -1.5"),
        (r#"kata-set-params {"numSearchThreads": "2", "maxVisits": 9}"#, "="),
        ("kata-get-param numSearchThreads", "= 2"),
        ("kata-set-param flavour 1", "?"),
        ("kata-list_time_settings", "= none absolute byoyomi canadian fischer fischer-capped"),
        ("kata-time_settings fischer-capped 60 2.5 120 -1", "="),
        ("kata-time_settings hourglass 60", "?"),
        ("boardsize 9 13", "="),
        ("play b j13", "="),
        ("boardsize 13:9", "="),
        ("play b j13", "?"),
        ("play b n9", "="),
        ("boardsize 5", "="),
    ];
    dialogue.extend(played.iter().map(|line| (line.as_str(), "=")));
    let suicides = [("play b b2", "="), ("play b c1", "="), ("play w b1", "="), ("play b a1", "="), ("play w b1", "?")];
    dialogue.extend([("play w b4", "="), ("play w b4", "?")].into_iter().chain(suicides));
    let (scratch, (lines, expected)): (_, (Vec<_>, Vec<_>)) = (configured(), dialogue.into_iter().unzip());
    for program in programs() {
        let found = replies(&scratch, &program, "-override-config maxTime=2.5", &lines);
        let found: Vec<_> = found.iter().map(|reply| if reply.starts_with('?') { "?" } else { reply }).collect();
        assert_eq!(found, expected, "{program}");
        assert!(replies(&scratch, &program, "", &["version"])[0].starts_with("= 1.16.4+"));
        assert!(scratch.ok(&format!("{program} version")).starts_with("KataGo v1.16.4"));
    }
}

#[test]
fn our_own_gtp_stays_strict_and_no_form_retakes_a_ko() {
    let (scratch, played) = (configured(), KO.map(|played| format!("play {played}")));
    let setup = || ["boardsize 5:5"].into_iter().chain(played.iter().map(String::as_str));
    converse(&scratch, &setup().map(|line| (line, "=")).chain([("play w b4", "? illegal move")]).collect::<Vec<_>>());
    let lines: Vec<_> = setup().chain(["kata-genmove_analyze w allow w b4 1"]).collect();
    assert!(replies(&scratch, "stonecount", "", &lines).last().unwrap().ends_with("play pass"));
}

#[test]
fn a_board_too_large_to_analyse_is_refused_and_the_session_goes_on() {
    let found = gtp(&configured(), "--network tiny.bin", &["boardsize 21", "kata-analyze 1", "lz-analyze", "name"]);
    assert!(found[1..3].iter().all(|reply| reply.starts_with("? a network takes boards of 2 to 19")), "{found:?}");
    assert_eq!(found[3], "= stonecount");
}

#[test]
fn settings_limit_and_colour_the_search() {
    let search = "kata-genmove_analyze b rootInfo true";
    let lines = [search, "clear_board", "kata-set-param maxVisits 3", search, "printsgf"];
    let [mover, white] = ["SIDETOMOVE", "white"].map(|side| {
        let flags = format!("-override-config defaultBoardSize=6,reportAnalysisWinratesAs={side}");
        replies(&configured(), "stonecount", &flags, &lines)
    });
    assert!(mover[0].contains("rootInfo visits 7") && mover[3].contains("rootInfo visits 3"), "{mover:?}");
    assert_eq!(numbers_after(&mover[0], "scoreLead")[0], -numbers_after(&white[0], "scoreLead")[0]);
    assert!(mover[4].contains("SZ[6]"), "{mover:?}");
}

#[test]
fn an_advantage_in_playouts_changes_raw_outputs_as_in_katago_and_handicap_games_use_it() {
    let (scratch, advantage) =
        (configured(), |doublings| format!("kata-set-param playoutDoublingAdvantage {doublings}"));
    let lines = ["boardsize 9", "play b e5", "kata-raw-nn 0", &advantage(1.5), "kata-raw-nn 0"];
    let leads = |program: &String| {
        let found = replies(&scratch, program, "", &lines);
        [2, 4].map(|index| numbers_after(&found[index], "whiteLead")[0])
    };
    let leads: Vec<_> = programs().iter().map(leads).collect();
    assert!((leads[0][0] - leads[0][1]).abs() > 0.05, "{leads:?}");
    assert!(leads.iter().all(|other| (0..2).all(|at| (other[at] - leads[0][at]).abs() < 0.005)), "{leads:?}");

    let first_search = |network: &str, setting: &str| {
        let lines = ["boardsize 9", "fixed_handicap 4", setting, "kata-genmove_analyze w"];
        gtp(&scratch, &format!("{network} --visits 3 --threads 1"), &lines).remove(3)
    };
    let [usual, most, none] =
        ["name", &advantage(2.75), &advantage(0.0)].map(|it| first_search("--network tiny.bin", it));
    assert!(usual == most && usual != none);
    // The built-in network has never seen that input.
    assert_eq!(first_search("", "name"), first_search("", &advantage(0.0)));
}

#[test]
fn queries_get_the_raw_values_that_katago_gives() {
    let with = |settings| json!({"overrideSettings": settings});
    let retaken: Vec<_> =
        KO.iter().chain(&["w b4", "b b2", "w e1", "b c1", "w b1"]).map(|it| Vec::from_iter(it.split(' '))).collect();
    let queries = [
        json!({}),
        with(json!({"ignorePreRootHistory": "false"})),
        with(json!({"playoutDoublingAdvantage": "2", "maxVisits": "3"})),
        with(json!({"playoutDoublingAdvantage": 2, "playoutDoublingAdvantagePla": "BLACK"})),
        with(json!({"reportAnalysisWinratesAs": "BLACK"})),
        json!({"moves": retaken[..11]}),
        json!({"moves": retaken}),
        json!({"moves": retaken, "overrideSettings": {"ignorePreRootHistory": false}}),
    ];
    let scratch = configured();
    let found: Vec<_> = programs().iter().map(|program| responses(&scratch, program, &queries)).collect();
    let value = |response: &Value, name: &str| response["rootInfo"][name].as_f64().expect(name);
    let leads: Vec<_> = found[0].iter().map(|response| value(response, "rawLead")).collect();
    assert!(leads[1..4].iter().all(|lead| (lead - leads[0]).abs() > 0.01) && leads[4] == -leads[0], "{leads:?}");
    assert_eq!([0, 2].map(|index| value(&found[0][index], "visits")), [7.0, 3.0]);
    for (ours, theirs) in found[0].iter().zip(found.get(1).into_iter().flatten()) {
        let names = theirs["rootInfo"].as_object().unwrap().keys().filter(|name| name.starts_with("raw"));
        assert_eq!(names.clone().count(), 8);
        names.for_each(|name| {
            assert!((value(ours, name) - value(theirs, name)).abs() < 0.005, "{name}: {ours}\n{theirs}")
        });
    }
}

#[test]
fn restrictions_reach_as_deep_as_in_katago() {
    let only = |player, name, depth| json!({"player": player, "moves": [name], "untilDepth": depth});
    let queries = [json!({"moves": [], "maxVisits": 30, "allowMoves": [only("W", "A1", 2)]})];
    for program in programs() {
        let response = responses(&configured(), &program, &queries).remove(0);
        let lines = response["moveInfos"].as_array().unwrap().iter().filter(|info| info["visits"] != 0);
        let answers: Vec<_> =
            lines.filter(|info| info["isSymmetryOf"].is_null()).filter_map(|info| info["pv"][1].as_str()).collect();
        assert!(!answers.is_empty() && answers.iter().all(|&name| name == "A1"), "{program}: {answers:?}");
    }
}

#[test]
fn an_endless_query_reports_early_and_ends_with_the_input_if_asked() {
    let query = json!({"id": "a", "moves": [], "rules": "chinese", "boardXSize": 5, "boardYSize": 5, "maxVisits": 1e9 as u64,
        "firstReportDuringSearchAfter": 0.01});
    let client = format!("touch out; {{ echo '{query}'; timeout 60 sh -c 'until [ -s out ]; do sleep 0.02; done'; }}");
    let script =
        format!("{client} | timeout 60 stonecount analysis {ARGUMENTS} -quit-without-waiting -q > out && cat out");
    let during: Vec<_> = configured().rows(&script).iter().map(|response| response["isDuringSearch"] == true).collect();
    assert_eq!(during, [true, false]);
}

#[test]
fn a_configuration_is_read_as_people_save_it_or_refused_with_its_place() {
    let scratch = configured();
    let ask = "stonecount gtp -config sub/b.cfg <<< $'kata-get-param maxVisits\\nkata-get-rules'";
    let text = "@include \"../a.cfg\"\nmaxVisits=\"11\" # more\nrules = aga\n";
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    scratch.ok("mkdir sub");
    for form in
        [text.into(), utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), text.replace('\n', "\r").into()]
    {
        scratch.write("sub/b.cfg", form);
        let ran = scratch.run(ask);
        assert!(ran.stdout.starts_with("= 11\n") && ran.stdout.contains("SITUATIONAL"), "{}", ran.stderr);
        assert!(ran.stderr.matches("nnRandomize").count() == 1 && !ran.stderr.contains("maxVisits"), "{}", ran.stderr);
    }
    scratch.write("sub/b.cfg", "koRule = SIMPLE\nscoringRule = TERRITORY\nmultiStoneSuicideLegal = false");
    assert!(scratch.says(ask, 0, &[]).contains(r#""ko":"SIMPLE","scoring":"TERRITORY","suicide":false,"tax":"SEKI""#));
    for (text, cause) in [
        ("\r\nmaxVisits 5", "b.cfg:2:1: found 'maxVisits 5', expected KEY = VALUE"),
        ("maxVisits = 0.5", "b.cfg:1:1: maxVisits: found '0.5', expected a whole number"),
        ("rules = aga\nrules = aga", "b.cfg:2:1: rules is set twice"),
        ("@include b.cfg", "does one include itself?"),
    ] {
        scratch.write("sub/b.cfg", text);
        scratch.says(ask, 1, &[cause]);
    }
    for (flags, cause) in [
        ("-config none.cfg", "none.cfg"),
        ("-override-config maxVisits", "expected KEY=VALUE"),
        ("-override-config precision=half", "f32, bf16 or int8"),
        ("-human-model tiny.bin", "human-style"),
    ] {
        scratch.says(&format!("stonecount analysis {flags} < /dev/null"), 2, &[cause]);
    }
    assert!(replies(&scratch, "stonecount", "", &["printsgf a.cfg"])[0].starts_with('?'));
}
