//! Status codes, the last error, and the guard that every fallible export runs in.

use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Error;

/// The result of a fallible call. Numbers are never reused, and later versions may add more.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum palama_status {
    /// Success.
    PALAMA_OK = 0,
    /// A NULL pointer, a wrong size, an unknown name, or inputs that do not go together.
    PALAMA_INVALID_ARGUMENT = 1,
    /// Text that should be UTF-8 is not.
    PALAMA_INVALID_UTF8 = 2,
    /// The word is not in the vocabulary.
    PALAMA_UNKNOWN_WORD = 3,
    /// The operating system refused a read or a write.
    PALAMA_IO_ERROR = 4,
    /// A file is damaged, or is not of the expected kind.
    PALAMA_BAD_FILE = 5,
    /// The alignment is no better than chance. The message holds the verdict.
    PALAMA_ALIGNMENT_FAILED = 6,
    /// The memory for a matrix could not be had.
    PALAMA_OUT_OF_MEMORY = 7,
    /// The progress callback cancelled the job.
    PALAMA_CANCELLED = 8,
    /// A bug in palama. Handles can still be used and freed.
    PALAMA_INTERNAL_ERROR = 9,
    /// The GPU that was asked for is missing or has failed.
    PALAMA_DEVICE_ERROR = 10,
}

use palama_status::*;

/// cbindgen:ignore
const MESSAGE_CAPACITY: usize = 4096;

thread_local! {
    // Of fixed size, so that failing allocates nothing and works while a thread is being torn down.
    static MESSAGE: Cell<[u8; MESSAGE_CAPACITY]> = const { Cell::new([0; MESSAGE_CAPACITY]) };
}

/// A status whose message has been recorded.
pub(super) struct Failure(palama_status);

pub(super) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    #[cold]
    pub(super) fn new(status: palama_status, message: impl Display) -> Self {
        let mut buffer = [0; MESSAGE_CAPACITY - 1];
        let mut rest = &mut buffer[..];
        // The only possible error is a full buffer, and then the message is cut short.
        let _ = write!(rest, "{message}");
        let written = MESSAGE_CAPACITY - 1 - rest.len();
        let text = buffer[..written].utf8_chunks().next().map_or("", |whole| whole.valid());
        let bytes = text.bytes().map(|byte| if byte == 0 { b'?' } else { byte }).chain([0]);
        MESSAGE.with(|slots| {
            Cell::<[u8]>::as_slice_of_cells(slots).iter().zip(bytes).for_each(|(slot, byte)| slot.set(byte))
        });
        Self(status)
    }

    pub(super) fn invalid(message: impl Display) -> Self {
        Self::new(PALAMA_INVALID_ARGUMENT, message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) | Error::Conflict(_) => PALAMA_INVALID_ARGUMENT,
            Error::UnknownWord(_) => PALAMA_UNKNOWN_WORD,
            Error::Io { .. } => PALAMA_IO_ERROR,
            Error::Format { .. } | Error::Damaged(_) => PALAMA_BAD_FILE,
            Error::AlignmentFailed(_) => PALAMA_ALIGNMENT_FAILED,
            Error::OutOfMemory(_) => PALAMA_OUT_OF_MEMORY,
            Error::Device(_) => PALAMA_DEVICE_ERROR,
            Error::Cancelled => PALAMA_CANCELLED,
        };
        Self::new(status, error)
    }
}

/// Runs the body of an export. A panic that reached C would abort the host.
#[inline]
pub(super) fn guard(body: impl FnOnce() -> Outcome) -> palama_status {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        Err(Failure::new(PALAMA_INTERNAL_ERROR, crate::foreign::describe_panic(&*panic)))
    });
    outcome.map_or_else(|Failure(status)| status, |()| PALAMA_OK)
}

/// Why this thread's latest failing call failed, in UTF-8. Never NULL. The text belongs to the
/// thread, and its next failure overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn palama_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_error() -> String {
        let bytes = MESSAGE.get();
        std::ffi::CStr::from_bytes_until_nul(&bytes).unwrap().to_str().unwrap().to_owned()
    }

    #[test]
    fn a_panic_becomes_a_status() {
        assert!(matches!(guard(|| panic!("row {}", last_error().len())), PALAMA_INTERNAL_ERROR));
        assert!(last_error().starts_with("a bug in palama: row "));
    }

    #[test]
    fn a_long_message_is_cut_between_characters_and_loses_its_nuls() {
        Failure::invalid(format!("\0{}", "𠮷".repeat(MESSAGE_CAPACITY)));
        assert_eq!(last_error(), format!("?{}", "𠮷".repeat(MESSAGE_CAPACITY / 4 - 1)));
    }
}
