//! The tables of `docs/performance.md`: the command beside its baselines, with the answers checked.
//!
//! `cargo bench --bench side_by_side -- NAME...` runs the named sections only.

#[cfg(feature = "compression")]
mod compressed;
mod floors;
mod games;
mod packed;
mod patterns;
mod questions;
mod race;
mod splits;
#[path = "../support/mod.rs"]
mod support;
#[cfg(feature = "parquet")]
mod tables;
mod text;

fn main() {
    let sections: [(&str, fn()); _] = [
        ("floors", floors::cached),
        ("cold", floors::cold),
        ("small-files", floors::small_files),
        ("text", text::main_job),
        ("untidy", text::untidy),
        ("other-dumps", text::other_dumps),
        ("scale", text::scale),
        ("packed", packed::packed),
        ("games", games::games),
        ("patterns", patterns::patterns),
        ("questions", questions::questions),
        #[cfg(feature = "parquet")]
        ("data-set", questions::data_set),
        ("writing", packed::writing),
        #[cfg(feature = "parquet")]
        ("tables", tables::tables),
        ("splits", splits::splits),
        #[cfg(feature = "compression")]
        ("one-stream", compressed::one_stream),
        #[cfg(feature = "compression")]
        ("many-frames", compressed::many_frames),
        #[cfg(feature = "compression")]
        ("writing-frames", compressed::writing_frames),
        #[cfg(feature = "compression")]
        ("frame-splits", compressed::splits),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    println!("{} boards, {} cores, kernel {}", support::boards(), support::cores(), stonecount::Kernel::default());
    for (name, section) in sections {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n## {name}");
            section();
        }
    }
}

/// Checks that all scripts print the same.
fn assert_same_output(scripts: &[&str]) {
    let sums: Vec<_> = scripts.iter().map(|script| support::output_of(&format!("({script}) | cksum"))).collect();
    assert!(sums.iter().all(|sum| *sum == sums[0] && !sum.ends_with(" 0\n")), "{scripts:?} gave {sums:?}");
}
