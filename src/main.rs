//! The `palama` command.

fn main() -> std::process::ExitCode {
    palama::cli::main(std::env::args_os().collect()).into()
}
