//! Times contenders in turns, so that the machine's noise falls on all of them alike.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::shell;

/// A race has as many rounds as fit in this time, within limits.
const SECONDS_A_RACE: f64 = 2.5;

pub struct Contender<'a> {
    name: String,
    run: Box<dyn Fn() + 'a>,
    /// Runs before each timing, untimed.
    prepare: Option<String>,
}

fn run(script: &str) {
    assert!(shell(script).stdout(Stdio::null()).status().unwrap().success(), "{script}");
}

/// A shell command whose output is discarded.
pub fn command(script: &str) -> Contender<'static> {
    let owned = script.to_owned();
    function(&format!("`{script}`"), move || run(&owned))
}

pub fn function<'a>(name: &str, run: impl Fn() + 'a) -> Contender<'a> {
    Contender { name: name.replace('|', "\\|"), run: Box::new(run), prepare: None }
}

impl Contender<'_> {
    pub fn after(self, script: &str) -> Self {
        Contender { prepare: Some(script.into()), ..self }
    }

    fn time(&self) -> f64 {
        self.prepare.as_deref().map(run);
        let start = Instant::now();
        (self.run)();
        start.elapsed().as_secs_f64()
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints each contender's median time, and the median of its ratio to the first within a round.
pub fn race(contenders: &[Contender]) {
    race_beside(1, contenders, SECONDS_A_RACE)
}

/// The same for about `seconds`, with ratios to whichever of the first `floors` contenders has the least median.
pub fn race_beside(floors: usize, contenders: &[Contender], seconds: f64) {
    let round = || contenders.iter().map(Contender::time).collect::<Vec<_>>();
    // The first round warms the caches, and shows whether there is time for many.
    let rounds = ((seconds / round().iter().sum::<f64>()) as usize).clamp(3, 41) | 1;
    let rounds: Vec<_> = (0..rounds).map(|_| round()).collect();
    let time = |index: usize| median(rounds.iter().map(|times| times[index]).collect());
    let floor = (0..floors).min_by(|&one, &other| time(one).total_cmp(&time(other))).unwrap();
    println!("\n| work | ms | time / row {} |\n|---|---|---|", floor + 1);
    for (index, contender) in contenders.iter().enumerate() {
        let ratio = median(rounds.iter().map(|times| times[index] / times[floor]).collect());
        println!("| {} | {:.1} | {ratio:.2} |", contender.name, time(index) * 1e3);
    }
}

/// Prints the peak anonymous memory of each command, sampled every millisecond. The reader of its
/// output sleeps for a second first.
pub fn peak_memory(scripts: &[&str]) {
    println!("\n| command, behind a slow reader | peak anonymous MiB |\n|---|---|");
    for script in scripts {
        let mut child = shell(&format!("exec {script}")).stdout(Stdio::piped()).spawn().unwrap();
        let mut reader = shell("sleep 1; cat > /dev/null").stdin(child.stdout.take().unwrap()).spawn().unwrap();
        let mut peak_kib = 0;
        while child.try_wait().unwrap().is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kib = status
                .lines()
                .find_map(|line| line.strip_prefix("RssAnon:")?.trim_end_matches("kB").trim().parse().ok());
            peak_kib = peak_kib.max(kib.unwrap_or(0u32));
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(child.wait().unwrap().success() && reader.wait().unwrap().success(), "{script}");
        println!("| `{script}` | {:.1} |", f64::from(peak_kib) / 1024.0);
    }
}
