//! The terminal: progress bars and notes on stderr, results on stdout, and Ctrl-C.

use std::cell::RefCell;
use std::io::{BufWriter, StdoutLock, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use palama::{Context, Device, Event, Progress};
use serde::Serialize;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::failure::{INTERRUPTED, Outcome};

/// How long a job gets to remove its temporary files after Ctrl-C, in case it is waiting on input.
const GRACE: Duration = Duration::from_secs(3);

pub struct Console {
    bar: ProgressBar,
    threads: usize,
    device: Device,
    quiet: bool,
    interrupted: Arc<AtomicBool>,
    last_warning: RefCell<String>,
}

impl Console {
    pub fn new(threads: Option<usize>, device: Device, quiet: bool) -> Self {
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        Self {
            bar,
            threads: threads.unwrap_or(0),
            device,
            quiet,
            interrupted: Arc::default(),
            last_warning: RefCell::default(),
        }
    }

    /// A context that shows progress and notes. Ctrl-C ends the process at once.
    pub fn context(&self) -> Context<'_> {
        let context = Context::new().with_threads(self.threads).with_device(self.device);
        context.with_cancellation(Arc::clone(&self.interrupted).into()).with_observer(|event| {
            match event {
                Event::Progress(progress) => self.show(progress),
                Event::Note(note) => self.say(format_args!("note: {note}")),
                Event::Warning(warning) if self.last_warning.replace(warning.into()) != warning => {
                    self.warn(format_args!("warning: {warning}"))
                }
                _ => {}
            }
            ControlFlow::Continue(())
        })
    }

    /// A context for commands that write files: Ctrl-C lets the job clean up first.
    pub fn writing_context(&self) -> Context<'_> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            // Set within the handler: Ctrl-C also ends a pipe, which must not pass for the end of the input.
            for signal in [SIGINT, SIGTERM] {
                // Without the handler the signal still stops the process, and outputs are still whole.
                let _ = signal_hook::flag::register(signal, Arc::clone(&self.interrupted));
            }
            let interrupted = Arc::clone(&self.interrupted);
            let _ = std::thread::Builder::new().spawn(move || {
                while !interrupted.load(Ordering::Relaxed) {
                    std::thread::sleep(GRACE / 10);
                }
                std::thread::sleep(GRACE);
                std::process::exit(INTERRUPTED.into());
            });
        });
        self.context()
    }

    /// Prints a line on stderr, unless `--quiet` was given.
    pub fn say(&self, message: impl std::fmt::Display) {
        if !self.quiet {
            self.warn(message);
        }
    }

    /// Prints a line on stderr, whatever the options.
    pub fn warn(&self, message: impl std::fmt::Display) {
        self.bar.suspend(|| drop(writeln!(std::io::stderr(), "{message}")));
    }

    /// Removes the progress bar for good.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
        self.bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }

    /// Where results go. The caller flushes it.
    pub fn stdout(&self) -> BufWriter<StdoutLock<'static>> {
        self.clear();
        BufWriter::new(std::io::stdout().lock())
    }

    /// Prints a result as JSON.
    pub fn print_json(&self, value: &impl Serialize) -> Outcome {
        let mut out = self.stdout();
        serde_json::to_writer_pretty(&mut out, value).map_err(std::io::Error::from)?;
        writeln!(out)?;
        Ok(out.flush()?)
    }

    fn show(&self, Progress { stage, done, total }: Progress) {
        if self.bar.message() != stage {
            let template = match total {
                0 => "{spinner} {msg:24} {human_pos} ({elapsed})",
                _ => "{spinner} {msg:24} {bar:30} {percent:>3}% ({elapsed})",
            };
            self.bar.set_style(
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
            );
            self.bar.set_message(stage);
        }
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.bar.tick();
    }
}
