//! The command line: argument handling and printing, with no logic of its own.

mod console;
mod convert;
mod failure;
mod info;
mod input;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::Console;
use failure::Outcome;

/// Bilingual dictionaries from monolingual word embeddings.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 done, 1 bad input, 2 bad usage, 3 the alignment failed.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    threads: Option<usize>,
    /// Print no progress and no notes
    #[arg(long, short, global = true, help_heading = "General")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Convert(convert::Convert),
    Info(info::Info),
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let console = Console::new(arguments.threads, arguments.quiet);
    let outcome: Outcome = match arguments.command {
        Command::Convert(command) => command.run(&console),
        Command::Info(command) => command.run(&console),
    };
    console.clear();
    failure::exit_code(outcome)
}
