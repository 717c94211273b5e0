//! Parses any text as conditions. Those that parse must keep the same boards, whether games are tested early or not.
#![no_main]

use stonecount::{Column, Filter, Input, Positions, Scan};

const GAMES: &[u8] = b"(;SZ[5]PB[Cho]BR[9p]DT[1990-01-02]KM[6.5]RE[B+R];B[ab];W[aa];B[ba])(;PW[Lee];B[pd];W[])(;)";

fn cases(filter: Filter) -> Option<Vec<String>> {
    let mut cases = Vec::new();
    let scan = Scan::new([Input::bytes(GAMES)]).positions(Positions::All).filter(filter);
    let read = scan.rows(&[Column::Case], |row| {
        cases.push(format!("{row:?}"));
        Ok(())
    });
    read.ok().map(|()| cases)
}

libfuzzer_sys::fuzz_target!(|text: &str| match text.parse::<Filter>() {
    // No board meets the second condition, but that shows only after the replay.
    Ok(filter) => {
        if let Ok(late) = format!("({text}) or stones<0").parse() {
            assert_eq!(cases(filter), cases(late));
        }
    }
    Err(error) => assert!(error.to_string().contains("at character")),
});
