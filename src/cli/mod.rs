//! The command line: argument handling and printing, with no logic of its own.

mod align;
mod clean;
mod compare;
mod console;
mod convert;
mod encoder;
mod evaluate;
mod export;
mod failure;
mod infer;
mod info;
mod input;
mod learn;
mod making;
mod map;
mod model;
mod neighbors;
mod process;
mod query;
mod report;
mod review;
mod sentences;
mod testset;
mod train;
mod translate;
mod vecmap;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use console::Console;
use failure::Outcome;

/// Bilingual dictionaries from documents, translated text or word vectors.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done, 1 bad input or a missing device, 2 bad usage, 3 the alignment failed."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    threads: Option<usize>,
    /// Where large searches and self-learning run
    #[arg(long, global = true, default_value_t, ignore_case = true, help_heading = "General")]
    device: palama::Device,
    /// Print no progress and no notes
    #[arg(long, short, global = true, help_heading = "General")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Learn(learn::Arguments),
    Align(align::Arguments),
    Translate(translate::Arguments),
    Evaluate(evaluate::Arguments),
    Report(report::Arguments),
    Review(review::Review),
    Revise(review::Revise),
    Export(export::Arguments),

    Mine(sentences::Mine),
    AlignWords(sentences::AlignWords),
    Infer(infer::Infer),

    Clean(clean::Arguments),
    Train(train::Arguments),
    Neighbors(neighbors::Arguments),
    Convert(convert::Convert),
    Process(process::Arguments),
    Map(map::Arguments),
    Info(info::Info),

    Compare(compare::Arguments),
    Testset(testset::Arguments),
    Vecmap(vecmap::Arguments),
}

/// Runs the command and returns its exit status. It takes over the process: the binary and the Python
/// package's script call it.
pub fn main(arguments: Vec<OsString>, loader: Option<palama::EncoderLoader>) -> u8 {
    let arguments = Arguments::parse_from(arguments);
    if let Err(error) = arguments.device.check() {
        return failure::exit_code(Err(error.into()));
    }
    let console = Console::new(arguments.threads, arguments.device, arguments.quiet);
    let outcome: Outcome = match arguments.command {
        Command::Learn(command) => command.run(&console, loader),
        Command::Align(command) => command.run(&console, loader),
        Command::Translate(command) => command.run(&console),
        Command::Evaluate(command) => command.run(&console),
        Command::Report(command) => command.run(&console),
        Command::Review(command) => command.run(&console),
        Command::Revise(command) => command.run(&console),
        Command::Export(command) => command.run(&console),

        Command::Mine(command) => command.run(&console),
        Command::AlignWords(command) => command.run(&console),
        Command::Infer(command) => command.run(&console, loader),

        Command::Clean(command) => command.run(&console),
        Command::Train(command) => command.run(&console),
        Command::Neighbors(command) => command.run(&console),
        Command::Convert(command) => command.run(&console),
        Command::Process(command) => command.run(&console),
        Command::Map(command) => command.run(&console),
        Command::Info(command) => command.run(&console),

        Command::Compare(command) => command.run(&console),
        Command::Testset(command) => command.run(&console),
        Command::Vecmap(command) => command.run(&console),
    };
    console.clear();
    failure::exit_code(outcome)
}
