//! KataGo as the peer: its rate, and its answer for one position.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub const MODELS: [(&str, &str); 3] = [
    ("b6c96", "etc/conda/test-files/katago/0/cpp/tests/models/g170-b6c96-s175395328-d26788732.bin.gz"),
    ("b10c128", "etc/conda/test-files/katago/0/cpp/tests/models/g170e-b10c128-s1141046784-d204142634.bin.gz"),
    ("b28c512nbt", "var/katago/weights/kata1-b28c512nbt-s8209287936-d4596492266.bin.gz"),
];
const SETTINGS: &str =
    "logToStderr=false,logAllGTPCommunication=false,logSearchInfo=false,rules=chinese,numSearchThreads=1";

pub struct KataGo(PathBuf);

impl KataGo {
    pub fn find() -> Option<KataGo> {
        std::env::var_os("STONECOUNT_TEST_KATAGO").map(|prefix| KataGo(prefix.into()))
    }

    pub fn model(&self, name: &str) -> PathBuf {
        self.0.join(MODELS.iter().find(|model| model.0 == name).unwrap().1)
    }

    fn run(&self, arguments: &[&str], name: &str, input: &str) -> String {
        let mut command = Command::new(self.0.join("bin/katago"));
        command
            .args(arguments)
            .args(["-config", "/dev/null", "-override-config", SETTINGS, "-model"])
            .arg(self.model(name));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The best rate that `katago benchmark` reports with one, two or four search threads to a core.
    pub fn best_rate(&self, name: &str, cores: usize, visits: usize) -> f64 {
        let (threads, visits) = (format!("{cores},{},{}", 2 * cores, 4 * cores), visits.to_string());
        let report = self.run(&["benchmark", "-t", &threads, "-v", &visits, "-n", "1"], name, "");
        numbers_after("nnEvals/s =", &report).reduce(f64::max).unwrap()
    }

    /// After moves in turn on 19x19, given by column and row from the top left.
    pub fn white_win_and_lead(&self, name: &str, moves: &[(usize, usize)]) -> (f32, f32) {
        let play = |(index, &(column, row)): (usize, &(usize, usize))| {
            format!("play {} {}{}\n", ["B", "W"][index % 2], &"ABCDEFGHJKLMNOPQRST"[column..=column], 19 - row)
        };
        let commands = format!("komi 7.5\n{}kata-raw-nn 0\n", moves.iter().enumerate().map(play).collect::<String>());
        let answer = self.run(&["gtp"], name, &commands);
        ["whiteWin", "whiteLead"].map(|field| numbers_after(field, &answer).next().unwrap() as f32).into()
    }
}

fn numbers_after(label: &str, text: &str) -> impl Iterator<Item = f64> {
    text.split(label).skip(1).map(|rest| rest.split_whitespace().next().unwrap().parse().unwrap())
}
