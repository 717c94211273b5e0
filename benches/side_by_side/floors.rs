//! The main job beside only reading its input.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::Read;

use stonecount::Kernel;
use stonecount::unstable::Floor;

use crate::assert_same_output;
use crate::race::{command, function, race_beside};
use crate::support::{boards, cores, folder, input, output_of};

/// Differences of a few percent need many rounds on a noisy machine.
const SECONDS: f64 = 15.0;

fn evict(file: &str) -> String {
    format!("dd if={file} iflag=nocache count=0 status=none")
}

/// Races the summary and the cases of a file, with the best kernel and with AVX2, against `pread` and mapping.
fn beside_floor(name: &str) {
    println!("\n{name}");
    let file = &File::open(folder().join(name)).unwrap();
    let floor =
        |floor: Floor| function(&format!("{floor:?}"), move || _ = black_box(floor.read(file, cores()).unwrap()));
    let mut contenders = vec![floor(Floor::Pread), floor(Floor::Mmap)];
    let kernels = if "avx2".parse::<Kernel>().is_ok() { &["", " --kernel avx2"][..] } else { &[""] };
    for job in [" --summary", ""] {
        let scripts: Vec<_> = kernels.iter().map(|kernel| format!("exec stonecount {name}{job}{kernel}")).collect();
        let oracle = format!("stonecount {name}{job} --kernel portable --no-mmap");
        assert_same_output(&scripts.iter().chain([&oracle]).map(String::as_str).collect::<Vec<_>>());
        contenders.extend(scripts.iter().map(|script| command(script)));
    }
    race_beside(2, &contenders, SECONDS);
}

pub fn cached() {
    output_of(&format!(
        "stonecount gen {} -o fresh.txt && stonecount convert fresh.txt -o fresh.stones && sync",
        boards()
    ));
    beside_floor("fresh.txt");
    beside_floor("fresh.stones");
    output_of(&format!("mv fresh.txt reread.txt && {} && stonecount --summary reread.txt", evict("reread.txt")));
    beside_floor("reread.txt");
    output_of("rm reread.txt fresh.stones");
}

pub fn cold() {
    input("cold.txt", &format!("stonecount gen {}", boards()));
    let scripts = ["dd if=cold.txt bs=4M iflag=direct status=none", "stonecount --summary cold.txt", "cat cold.txt"];
    race_beside(1, &scripts.map(|script| command(script).after(&evict("cold.txt"))), SECONDS);
    output_of("rm cold.txt");
}

pub fn small_files() {
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/games/train.tar.zst");
    if !fs::exists(archive).unwrap() {
        return println!("skipped: needs ../shared/data");
    }
    output_of(&format!("test -e train || (tar xf '{archive}' && sync)"));
    assert_same_output(&[
        "stonecount train --summary 2> /dev/null",
        "stonecount train --summary --kernel scalar 2> /dev/null",
    ]);
    let read_each = || {
        let mut buffer = vec![0; 1 << 16];
        for entry in fs::read_dir(folder().join("train")).unwrap() {
            let mut file = File::open(entry.unwrap().path()).unwrap();
            while file.read(&mut buffer).unwrap() > 0 {}
        }
    };
    let count = |flags| command(&format!("stonecount train --threads 1{flags} 2> /dev/null"));
    let mut contenders = vec![function("open and read each file", read_each), count("")];
    contenders.extend("avx2".parse::<Kernel>().is_ok().then(|| count(" --kernel avx2")));
    race_beside(1, &contenders, SECONDS);
}
