//! The server of `stonecount explore`. `tests/node/explore_page.js` uses its page in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::Scratch;

struct Served(Child, String);

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Served {
    fn start(scratch: &Scratch, input: &str) -> Served {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stonecount"));
        let child =
            command.args(["explore", "-q", "--no-open"]).arg(scratch.path(input)).stdout(Stdio::piped()).spawn();
        let (mut served, mut line) = (Served(child.unwrap(), String::new()), String::new());
        BufReader::new(served.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        served.1 = format!("127.0.0.1:{}", line.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches("/\n"));
        served
    }

    /// The status and the body of the response.
    fn send(&self, start: &str, headers: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.1).unwrap(), String::new());
        stream.write_all(format!("{start} HTTP/1.0\r\n{}\r\n", headers.replace("OWN", &self.1)).as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET {path}"), "Host: OWN\r\n")
    }

    fn json(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&self.get(path).1).unwrap()
    }
}

#[test]
fn questions_are_answered_as_find_answers_them() {
    let game = |year| format!("(;PB[O'Brien]BR[{}d]WR[5d]DT[{year}];B[ab];W[aa];B[ba])", year % 9 + 1);
    let scratch = Scratch::with("a.sgf", (1981..2001).map(game).collect::<String>() + "(;B[pd])");
    scratch.ok("stonecount convert a.sgf -o a.games; echo XO > p");
    for input in ["a.sgf", "a.games"] {
        let served = Served::start(&scratch, input);
        let mut answer = served.json("/matches?diagram=XO&page=1");
        assert_eq!(answer.as_object_mut().unwrap().shift_remove("listed").unwrap().as_array().unwrap().len(), 8);
        assert_eq!(answer, scratch.json("stonecount find p a.sgf --summary --format json"));
        let chosen = "diagram=XO&player=o%27b&first_year=1990&last_year=1999&rank=5d";
        assert_eq!(served.json(&format!("/matches?{chosen}"))["games"], 5);
        scratch.write("saved.sgf", served.get(&format!("/matches.sgf?{chosen}")).1);
        assert_eq!(scratch.ok("stonecount saved.sgf --columns year | xargs"), "year 1993 1994 1995 1996 1997\n");
        assert_eq!(served.json("/games/2")["positions"][3]["changes"].to_string(), r#"[[0,0,null],[1,0,"Black"]]"#);
        assert_eq!([served.get("/matches?diagram=X!").0, served.get("/games/22").0], [400, 400]);
    }
    scratch.says("stonecount gen 1 | stonecount explore - --no-open", 2, &["without their moves"]);
}

#[test]
fn only_its_own_page_is_answered() {
    let scratch = Scratch::with("a.sgf", "(;B[pd])");
    let (served, question) = (Served::start(&scratch, "a.sgf"), "GET /matches?diagram=X");
    let long = format!("Host: OWN\r\nCookie: {}\r\n", "a".repeat(40_000));
    for (start, headers, status) in [
        ("GET /", "Host: OWN\r\nSec-Fetch-Site: cross-site\r\n", 200),
        (question, "Host: OWN\r\nOrigin: http://OWN\r\n", 200),
        ("GET /", "Host: example.com\r\n", 403),
        ("GET /", "Host: OWN.example.com\r\n", 403),
        ("GET /", "", 403),
        (question, "Host: OWN\r\nOrigin: http://127.0.0.1:1\r\n", 403),
        (question, "Host: OWN\r\nOrigin: null\r\n", 403),
        (question, "Host: OWN\r\nSec-Fetch-Site: cross-site\r\n", 403),
        ("POST /matches", "Host: OWN\r\nContent-Length: 9000000000\r\n", 413),
        (question, &long, 413),
        ("GET /../a.sgf", "Host: OWN\r\n", 404),
    ] {
        assert_eq!(served.send(start, headers).0, status, "{start} {headers:.80}");
    }
}
