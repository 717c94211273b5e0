//! Compressed dumps: one stream, many frames, writing frames, and splits.
//!
//! Random boards are the slowest to decompress. The positions of real games compress 180 times and
//! decompress nearly as fast as they are counted, so they show any overhead. The inputs are large, because
//! starting the process and its threads would distort the ratios of runs under 0.2 seconds.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::assert_same_output;
use crate::race::{Contender, command, function, peak_memory, race};
use crate::support::{boards, folder, input, output_of};

/// Makes dumps of random boards and, if `../shared/data` is there, of real positions. Returns their names.
fn dumps() -> Vec<&'static str> {
    input("random.txt", &format!("stonecount gen {}", boards() / 5));
    let archive = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/games/train.tar.zst");
    if !archive.exists() {
        println!("skipped real positions: no {}", archive.display());
        return vec!["random.txt"];
    }
    let all = format!("stonecount convert {archive:?} --positions all --where size=19 --to text 2> /dev/null");
    input("real.txt", &format!("{all} | tail -n +2 | head -n {}", 19 * boards()));
    vec!["random.txt", "real.txt"]
}

/// Returns the script as a contender after checking its output, or `None` if its tool is not installed.
fn decompressor(script: &str, dump: &str) -> Option<Contender<'static>> {
    let tool = script.split(' ').next().unwrap();
    if output_of(&format!("command -v {tool} || true")).is_empty() {
        println!("skipped: needs {tool}");
        return None;
    }
    output_of(&format!("{script} | cmp - {dump}"));
    Some(command(script))
}

/// Decodes a file with one of our own libraries, and does nothing with the bytes.
fn decode_only(name: &str, file: &str, dump: &str, open: fn(File) -> Box<dyn Read>) -> Contender<'static> {
    let (path, expected) = (folder().join(file), folder().join(dump).metadata().unwrap().len());
    function(name, move || {
        let (mut content, mut buffer) = (open(File::open(&path).unwrap()), vec![0; 256 << 10]);
        let lengths = std::iter::repeat_with(|| content.read(&mut buffer).unwrap() as u64);
        assert_eq!(lengths.take_while(|&len| len > 0).sum::<u64>(), expected);
    })
}

pub fn one_stream() {
    for dump in dumps() {
        let (zst, gz) = (format!("{dump}.one.zst"), format!("{dump}.one.gz"));
        input(&zst, &format!("zstd -c {dump}"));
        input(&gz, &format!("gzip -4 -c {dump}"));
        let [plain, count_zst, count_gz] = [dump, &zst, &gz].map(|file| format!("stonecount {file}"));
        assert_same_output(&[&plain, &count_zst, &count_gz]);
        race(&[
            command(&count_zst),
            decode_only("libzstd, decoding alone", &zst, dump, |file| Box::new(zstd::Decoder::new(file).unwrap())),
            command(&format!("zstd -dc {zst}")),
        ]);
        let mut contenders = vec![
            command(&count_gz),
            decode_only("zlib-rs, decoding alone", &gz, dump, |file| Box::new(flate2::read::GzDecoder::new(file))),
        ];
        let tools = ["igzip -dc", "libdeflate-gzip -dc", "rapidgzip -P0 -dc"];
        contenders.extend(tools.iter().filter_map(|tool| decompressor(&format!("{tool} {gz}"), dump)));
        race(&contenders);
    }
}

/// Times a file on all cores and on one, beside a parallel decompressor that writes into a pipe.
fn race_frames(dump: &str, file: &str, tool: &str) {
    let (all_cores, one_core) = (format!("stonecount {file}"), format!("stonecount {file} --threads 1"));
    assert_same_output(&[&format!("stonecount {dump}"), &all_cores, &one_core]);
    let mut contenders = vec![command(&all_cores), command(&one_core)];
    contenders.extend(decompressor(&format!("{tool} {file} | cat"), dump));
    race(&contenders);
}

pub fn many_frames() {
    let cores = crate::support::cores();
    for dump in dumps() {
        let (zst, gz) = (format!("{dump}.pzstd.zst"), format!("{dump}.bgzf.gz"));
        input(&zst, &format!("pzstd -qc {dump}"));
        input(&gz, &format!("bgzip -@{cores} -l4 -c {dump}"));
        race_frames(dump, &zst, &format!("pzstd -p{cores} -qdc"));
        race_frames(dump, &gz, &format!("bgzip -@{cores} -dc"));
    }
    // These two take ten times as long.
    input("small.txt", &format!("stonecount gen {}", boards() / 20));
    input("small.xz", "xz -T2 -1 --block-size=1MiB -c small.txt");
    input("small.bz2", "pbzip2 -c small.txt");
    race_frames("small.txt", "small.xz", &format!("xz -T{cores} -dc"));
    race_frames("small.txt", "small.bz2", "pbzip2 -dc");
    race(&[
        command("stonecount small.bz2 --threads 1"),
        decode_only("the bzip2 crate, decoding alone", "small.bz2", "small.txt", |file| {
            Box::new(bzip2::read::MultiBzDecoder::new(file))
        }),
    ]);
    input("huge-frame.zst", "yes '#########0#########' | head -n 57000000 | zstd");
    input("huge-frames.zst", "cat huge-frame.zst huge-frame.zst huge-frame.zst");
    peak_memory(&[
        "stonecount huge-frames.zst",
        "stonecount convert huge-frames.zst --to stones",
        "stonecount --threads 64 random.txt.pzstd.zst random.txt.bgzf.gz small.xz small.bz2",
    ]);
}

pub fn writing_frames() {
    let mut sizes = Vec::new();
    for dump in dumps() {
        let stones = dump.replace(".txt", ".stones");
        input(&stones, &format!("stonecount convert {dump} --to stones"));
        for (format, ending) in [("txt", "zst"), ("txt", "gz"), ("stones", "zst"), ("stones", "gz")] {
            let (file, plain) =
                (format!("out.{format}.{ending}"), format!("stonecount convert {stones} --to {format}"));
            let write = |flags| command(&format!("stonecount convert {stones} -o {file}{flags}")).after("rm -f out.*");
            race(&[write(""), write(" --threads 1")]);
            race(&[command(&format!("stonecount {file}")), command(&format!("stonecount {file} --threads 1"))]);
            assert_same_output(&[&format!("stonecount {dump}"), &format!("stonecount {file}")]);
            assert_same_output(&[&plain, &format!("{} -dc {file}", if ending == "gz" { "gzip" } else { "zstd" })]);
            let one_stream = one_stream_bytes(&plain, ending) as f64;
            sizes.push((
                format!("{dump} as .{format}.{ending}"),
                folder().join(&file).metadata().unwrap().len() as f64 / one_stream,
            ));
        }
    }
    println!("\n| output | bytes / those of one stream |\n|---|---|");
    sizes.iter().for_each(|(output, ratio)| println!("| {output} | {ratio:.3} |"));
    peak_memory(&["stonecount convert random.txt --to text.zst"]);
}

/// Compresses the output of `script` as one stream, with the library and level that `convert` uses.
fn one_stream_bytes(script: &str, ending: &str) -> usize {
    let content = crate::support::shell(script).output().unwrap().stdout;
    if ending == "zst" {
        return zstd::encode_all(&content[..], zstd::DEFAULT_COMPRESSION_LEVEL).unwrap().len();
    }
    let mut stream = flate2::read::GzEncoder::new(&content[..], flate2::Compression::new(4));
    std::io::copy(&mut stream, &mut std::io::sink()).unwrap() as usize
}

pub fn splits() {
    dumps();
    input("random.txt.ours.zst", "stonecount convert random.txt --to text.zst");
    input("random.txt.pzstd.zst", "pzstd -qc random.txt");
    for file in ["random.txt.ours.zst", "random.txt.pzstd.zst"] {
        let plan = format!("stonecount splits {file} --bytes 16M");
        let each = "while IFS= read -r split; do stonecount --threads 1 --split \"$split\"; done < plan";
        output_of(&format!("{plan} > plan"));
        assert_same_output(&["stonecount random.txt", each]);
        race(&[command(&format!("stonecount --threads 1 {file}")), command(each), command(&plan)]);
    }
}
