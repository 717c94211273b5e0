//! Loads any SGF record and sends any GTP commands. Bytes above 127 stand for whole words, so that games get going.
#![no_main]

const WORDS: [&str; 22] = [
    "\nplay b ",
    "\nplay w ",
    "\ngenmove b",
    "\ngenmove w",
    "\nundo",
    "\nattack ",
    "\ndefend ",
    "\nboardsize ",
    "\nloadsgf x ",
    "\nestimate_score",
    "\nplace_free_handicap ",
    "\nkomi ",
    "\ntime_left b 1 ",
    "\nkata-set-rules tromp-taylor",
    "\nkata-set-rules stone-scoring",
    "\nkgs-genmove_cleanup b",
    "\nset_position b ",
    "\nprintsgf",
    "\nkata-time_settings fischer 1 ",
    "a",
    "b",
    "2",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut parts = data.splitn(2, |&byte| byte == 0);
    let (record, script) =
        ([b"(;SZ[5]", parts.next().unwrap_or_default(), b")"].concat(), parts.next().unwrap_or_default());
    let mut commands = b"boardsize 5\nloadsgf x\n".to_vec();
    for byte in script.iter().take(200) {
        commands.extend(if *byte < 128 {
            std::slice::from_ref(byte)
        } else {
            WORDS[usize::from(*byte) % WORDS.len()].as_bytes()
        });
    }
    let replies = String::from_utf8(stonecount::unstable::go::converse(&commands, &record).unwrap()).unwrap();
    assert!(replies.split_terminator("\n\n").all(|reply| reply.starts_with(['=', '?'])), "{replies}");
});
