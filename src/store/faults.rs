//! Surviving a read from a mapped file that another program has cut short.
//!
//! The system answers such a read with SIGBUS. The handler here puts zeros in place of the whole
//! mapping, which then fails its check. Any other SIGBUS goes to the handler that was there before.
#![allow(unsafe_code, reason = "the mapping of files")]

use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{iter, mem, ptr};

use libc::{SIGBUS, sigaction, siginfo_t};
use once_cell::race::OnceBox;

/// One mapping's place, in a chain that a signal handler can walk: it only grows, and takes no lock.
#[derive(Default)]
struct Slot {
    taken: AtomicBool,
    /// Set last and cleared first. 0 if there is no mapping.
    start: AtomicUsize,
    length: AtomicUsize,
    next: OnceBox<Slot>,
}

static FIRST: OnceBox<Slot> = OnceBox::new();
static PREVIOUS: OnceBox<sigaction> = OnceBox::new();

/// Keeps a mapping under the handler's care. It must be dropped before the mapping.
pub(crate) struct Watch(&'static Slot);

impl Watch {
    pub fn new(mapping: &[u8]) -> Self {
        install();
        let mut slot = FIRST.get_or_init(Box::default);
        while slot.taken.swap(true, SeqCst) {
            slot = slot.next.get_or_init(Box::default);
        }
        slot.length.store(mapping.len(), SeqCst);
        slot.start.store(mapping.as_ptr() as usize, SeqCst);
        Self(slot)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.start.store(0, SeqCst);
        self.0.taken.store(false, SeqCst);
    }
}

fn install() {
    if PREVIOUS.get().is_some() {
        return;
    }
    // SAFETY: zeros are a valid `sigaction`, and `handle` has the signature that SA_SIGINFO asks for.
    unsafe {
        let [mut previous, mut ours]: [sigaction; 2] = mem::zeroed();
        libc::sigaction(SIGBUS, ptr::null(), &mut previous);
        // Of threads that race here, one wins before the handler changes.
        if PREVIOUS.set(Box::new(previous)).is_ok() {
            keep_loaded();
            ours.sa_sigaction = handle as *const () as usize;
            // The old handler runs within ours, so it gets the stack and the mask that it asked for.
            let kept = libc::SA_ONSTACK | libc::SA_NODEFER | libc::SA_RESTART;
            ours.sa_flags = libc::SA_SIGINFO | previous.sa_flags & kept;
            ours.sa_mask = previous.sa_mask;
            libc::sigaction(SIGBUS, &ours, ptr::null_mut());
        }
    }
}

/// Keeps `dlclose` from unmapping the handler, in whichever library this was linked into. It cannot be
/// removed instead, since a later handler may pass faults on to it.
fn keep_loaded() {
    // SAFETY: zeros are a valid `Dl_info`, which gets the name of a file that is loaded. NOLOAD runs no code.
    unsafe {
        let mut library: libc::Dl_info = mem::zeroed();
        if libc::dladdr(handle as *const c_void, &mut library) != 0 {
            libc::dlopen(library.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
        }
    }
}

/// Returns whether `address` lay in a watched mapping, which now reads as zeros.
fn blank_mapping_at(address: usize) -> bool {
    iter::successors(FIRST.get(), |slot| slot.next.get()).any(|slot| {
        let (start, length) = (slot.start.load(SeqCst), slot.length.load(SeqCst));
        let is_inside =
            start != 0 && address.wrapping_sub(start) < length && slot.start.load(SeqCst) == start;
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: the range is a mapping of this library's, which the faulting thread keeps alive.
        is_inside
            && unsafe { libc::mmap(start as _, length, libc::PROT_READ, flags, -1, 0) } != libc::MAP_FAILED
    })
}

extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    type Plain = extern "C" fn(c_int);
    type Informed = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
    // SAFETY: the system passes a valid `info`, and the old handler has the signature that its flags say.
    unsafe {
        let is_fault = (*info).si_code > 0;
        if is_fault && blank_mapping_at((*info).si_addr() as usize) {
            return;
        }
        let Some(previous) = PREVIOUS.get() else { return };
        // A handler that asked to run once may return and count on the next fault to end the process.
        if previous.sa_flags & libc::SA_RESETHAND != 0 {
            libc::signal(signal, libc::SIG_DFL);
        }
        match previous.sa_sigaction {
            libc::SIG_IGN if !is_fault => {}
            libc::SIG_DFL | libc::SIG_IGN => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
            old if previous.sa_flags & libc::SA_SIGINFO != 0 => {
                mem::transmute::<usize, Informed>(old)(signal, info, context);
            }
            old => mem::transmute::<usize, Plain>(old)(signal),
        }
    }
}
