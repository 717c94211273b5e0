//! The `stonecount` command: a thin layer over the library.

fn main() -> std::process::ExitCode {
    // On Windows the shell leaves wildcards to the program, and this expands them.
    stonecount::cli::main(wild::args_os()).into()
}
