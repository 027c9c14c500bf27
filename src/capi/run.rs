//! How a job runs: the C form of [`Context`].

use std::ffi::{c_char, c_int, c_void};
use std::ops::ControlFlow;
use std::ptr;

use bytemuck::Zeroable;

use super::pointers::{Versioned, c_string, choice, read_options};
use super::status::Outcome;
use crate::{Context, Event, Progress};

/// What a running job tells its callback. The texts last until the callback returns.
#[repr(C)]
pub struct palama_event {
    /// What is being done, such as "self-learning". Empty if the event is a note.
    pub stage: *const c_char,
    /// Units of work finished in this stage.
    pub done: u64,
    /// Units of work in this stage, or 0 if that is not known in advance.
    pub total: u64,
    /// NULL, or something about the input that the user should know, such as skipped rows.
    pub note: *const c_char,
}

/// Hears of each new stage, and up to 20 times a second within one. A non-zero result cancels the job.
/// It runs on the thread that started the job and may call palama. It must not throw or `longjmp`.
pub type palama_callback =
    Option<unsafe extern "C" fn(event: *const palama_event, user_data: *mut c_void) -> c_int>;

/// How a call runs.
#[derive(Zeroable)]
#[repr(C)]
pub struct palama_run_options {
    /// `sizeof(palama_run_options)`.
    pub struct_size: usize,
    /// 0 for every core; 1 to work on the calling thread and start no other.
    pub threads: usize,
    /// Progress and cancellation, or NULL.
    pub callback: palama_callback,
    /// Passed to `callback`.
    pub user_data: *mut c_void,
    /// Where large jobs run: "cuda", "auto", which takes a GPU if that is faster, or NULL for "cpu".
    pub device: *const c_char,
}

impl Versioned for palama_run_options {
    const FIRST_SIZE: usize = 5 * size_of::<usize>();
}

pub(super) unsafe fn context(run: *const palama_run_options) -> Outcome<Context<'static>> {
    let run = read_options(run, "run")?;
    let context =
        Context::new().with_threads(run.threads).with_device(choice(run.device)?.unwrap_or_default());
    let Some(callback) = run.callback else { return Ok(context) };
    Ok(context.with_observer(move |event| {
        let (Progress { stage, done, total }, note) = match event {
            Event::Progress(progress) => (progress, None),
            Event::Note(note) | Event::Warning(note) => (Progress::default(), Some(c_string(note))),
        };
        let stage = c_string(stage);
        let note = note.as_ref().map_or(ptr::null(), |note| note.as_ptr());
        match callback(&palama_event { stage: stage.as_ptr(), done, total, note }, run.user_data) {
            0 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    }))
}
