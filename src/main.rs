//! The `stonecount` command: a thin layer over the library.

fn main() -> std::process::ExitCode {
    stonecount::cli::main(std::env::args_os()).into()
}
