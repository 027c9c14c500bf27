//! The library's own thread pool, which survives `fork`.
//!
//! Workers do not exist in a forked child, so a pool is tagged with its process and a child builds
//! another. Pools form a chain that only grows and takes no lock, because a lock held by another
//! thread at the moment of a fork would never be released.

use std::num::NonZero;

use once_cell::race::{OnceBox, OnceNonZeroUsize};
use rayon::{ThreadPool, ThreadPoolBuilder};

struct Link {
    process: u32,
    pool: ThreadPool,
    next: OnceBox<Link>,
}

static FIRST: OnceBox<Link> = OnceBox::new();

/// The number of cores that this process may use.
pub(super) fn cores() -> usize {
    static CORES: OnceNonZeroUsize = OnceNonZeroUsize::new();
    CORES.get_or_init(|| std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)).get()
}

/// A pool of at least `workers` threads; `None` if none are wanted or the system refuses them.
pub(super) fn with_at_least(workers: usize) -> Option<&'static ThreadPool> {
    if workers == 0 {
        return None;
    }
    let process = std::process::id();
    let mut slot = &FIRST;
    loop {
        let link = slot
            .get_or_try_init(|| {
                // Rounded up, so that growing requests do not each leave a pool behind.
                let size = if workers < cores() { cores() - 1 } else { workers.next_power_of_two() };
                let builder =
                    ThreadPoolBuilder::new().num_threads(size).thread_name(|n| format!("palama-{n}"));
                builder.build().map(|pool| Box::new(Link { process, pool, next: OnceBox::new() }))
            })
            .ok()?;
        if link.next.get().is_none() && link.process == process && link.pool.current_num_threads() >= workers
        {
            return Some(&link.pool);
        }
        slot = &link.next;
    }
}
