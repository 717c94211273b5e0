//! `go serve`.

use serde_json::{Value, json};

use super::network::with_tiny_network;
use crate::Scratch;

const SERVE: &str = "stonecount go serve --network tiny.bin --threads 1";

/// A query on a 7x5 board, with some fields changed.
fn query(id: &str, changes: Value) -> Value {
    let moves = [["B", "C3"], ["W", "(4,1)"]];
    let mut query = json!({"id": id, "moves": moves, "rules": "chinese", "komi": 7, "boardXSize": 7, "boardYSize": 5});
    query.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    query
}

fn parsed(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn responses(scratch: &Scratch, queries: &[Value]) -> Vec<Value> {
    scratch.write("queries", queries.iter().map(|query| format!("{query}\n")).collect::<String>());
    parsed(&scratch.says(&format!("timeout 60 {SERVE} < queries"), 0, &["ready"]))
}

fn with_id<'a>(responses: &'a [Value], id: &str) -> Vec<&'a Value> {
    responses.iter().filter(|response| response["id"] == id).collect()
}

#[test]
fn each_turn_is_answered_as_evaluate_judges_it() {
    let scratch = with_tiny_network();
    scratch.write("g.sgf", "(;SZ[7:5]KM[7]RU[Chinese];B[cc];W[eb])");
    let rows = scratch.json("stonecount go evaluate g.sgf --network tiny.bin --positions all --visits 9 --format json");
    let settings = json!({"analyzeTurns": [2, 1, 2], "maxVisits": 9, "overrideSettings": {"wideRootNoise": 0, "ignorePreRootHistory": false}});
    let mut found = responses(&scratch, &[query("a", settings)]);
    found.sort_by_key(|response| response["turnNumber"].as_u64());
    assert_eq!(found.len(), 2);
    for (response, row) in found.iter().zip(rows.as_array().unwrap()) {
        let (root, close) =
            (&response["rootInfo"], |a: &Value, b: &Value| (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 0.006);
        assert!(
            close(&root["scoreLead"], &row["lead"]) && close(&root["winrate"], &row["win_probability"]),
            "{response}"
        );
        assert!(response["turnNumber"] == row["move"] && root["visits"] == 9 && response["isDuringSearch"] == false);
        assert_eq!(response["moveInfos"][0]["move"].as_str().unwrap().to_uppercase(), row["best_move"]);
    }
}

#[test]
fn options_change_the_response() {
    let all = json!({"maxVisits": 8, "includeOwnership": true, "includeMovesOwnership": true, "includePolicy": true});
    let as_white =
        json!({"maxVisits": 8, "overrideSettings": {"reportAnalysisWinratesAs": "WHITE", "antiMirror": true}});
    let only = json!({"maxVisits": 8, "allowMoves": [{"player": "B", "moves": ["A1"], "untilDepth": 1}], "includePVVisits": true});
    let handicap = json!({"moves": [], "initialStones": [["B", "B2"], ["B", "E4"]], "maxVisits": 1});
    let mirrored = json!({"moves": [], "initialStones": [["B", "F2"], ["B", "C4"]], "maxVisits": 1});
    let queries = [("all", all), ("white", as_white), ("only", only), ("handicap", handicap), ("mirrored", mirrored)];
    let found = responses(&with_tiny_network(), &queries.clone().map(|(id, changes)| query(id, changes)));
    let [all, white, only, handicap, mirrored] = queries.map(|(id, _)| *with_id(&found, id).last().unwrap());

    let len = |list: &Value| list.as_array().map(Vec::len);
    assert_eq!([&all["ownership"], &all["moveInfos"][0]["ownership"], &all["policy"]].map(len), [35, 35, 36].map(Some));
    assert!(all["policy"][2 * 7 + 2] == -1.0 && all["policy"][7 + 4] == -1.0 && white["policy"].is_null());
    assert_eq!(all["rootInfo"]["scoreLead"], -white["rootInfo"]["scoreLead"].as_f64().unwrap());
    assert!(with_id(&found, "white")[0]["warning"].as_str().unwrap().contains("antiMirror"));
    assert!(len(&only["moveInfos"]) == Some(1) && only["moveInfos"][0]["pv"][0] == "A1", "{only}");
    assert_eq!(only["moveInfos"][0]["pvVisits"][0], 7);
    let (handicap, mirrored) = (&handicap["rootInfo"], &mirrored["rootInfo"]);
    assert!(handicap["currentPlayer"] == "W" && handicap["symHash"] == mirrored["symHash"]);
    assert_ne!(handicap["thisHash"], mirrored["thisHash"]);
}

#[test]
fn a_bad_query_names_its_field_and_the_server_goes_on() {
    let faults = [
        ("moves", json!([["B", "C3"], ["W", "C3"]])),
        ("moves", json!([["B", "H1"]])),
        ("moves", json!([["X", "A1"]])),
        ("moves", Value::Null),
        ("initialStones", json!([["B", "pass"]])),
        ("rules", json!("house")),
        ("boardXSize", json!(20)),
        ("komi", json!(1e60)),
        ("maxVisits", json!(0)),
        ("analyzeTurns", json!([3])),
        ("priorities", json!([1, 2])),
        ("action", json!("dance")),
    ];
    let scratch = with_tiny_network();
    let found = responses(&scratch, &faults.clone().map(|(field, value)| query(field, json!({field: value}))));
    assert!(
        found.len() == faults.len() && found.iter().all(|it| it["error"].is_string() && it["field"] == it["id"]),
        "{found:?}"
    );
    assert!(found[0]["error"].as_str().unwrap().starts_with("Illegal move 1"));

    let lines = r#"printf '\xef\xbb\xbf[]\r\n\n{}\n'; head -c 3000000 /dev/zero; echo; echo '{"id":"v","action":"query_version"}'"#;
    let found = parsed(&scratch.says(&format!("({lines}) | {SERVE}"), 0, &[]));
    assert!(found.len() == 4 && found[..3].iter().all(|it| it["error"].is_string()) && found[3]["version"].is_string());
}

#[test]
fn an_endless_search_reports_lets_others_pass_and_is_terminated() {
    let scratch = with_tiny_network();
    let endless =
        |id, turns| query(id, json!({"maxVisits": 1e9 as u64, "reportDuringSearchEvery": 0.01, "analyzeTurns": turns}));
    let [low, high] =
        [("low", 0), ("high", 5)].map(|(id, priority)| query(id, json!({"maxVisits": 2, "priority": priority})));
    let terminate =
        |id, turns: Value| json!({"id": "t", "action": "terminate", "terminateId": id, "turnNumbers": turns});
    let steps = [
        (format!("{}", endless("ponder", json!([2]))), r#""ponder","isDuringSearch":true"#),
        (format!("{}", endless("more", json!([0, 1]))), r#""more","isDuringSearch":true"#),
        (format!("{low}\n{high}\n{}\n{}", terminate("more", json!([1])), terminate("more", Value::Null)), r#""low""#),
        (format!("{}", json!({"id": "t", "action": "terminate_all"})), "terminate_all"),
    ];
    let script: String = steps
        .map(|(lines, awaited)| format!("echo '{lines}'; until grep -qF '{awaited}' out; do sleep 0.02; done\n"))
        .concat();
    scratch.write("client", script);
    let found = parsed(&scratch.says(
        &format!("touch out; timeout 60 sh client | timeout 60 {SERVE} > out && cat out"),
        0,
        &[],
    ));
    let finished = found.iter().filter(|response| response["isDuringSearch"] == false);
    let finished: Vec<_> = finished.map(|it| (it["id"].as_str().unwrap(), it["noResults"] == true)).collect();
    assert_eq!(finished, [("more", true), ("more", false), ("high", false), ("low", false), ("ponder", false)]);
    assert_eq!(with_id(&found, "t").len(), 3);
}
