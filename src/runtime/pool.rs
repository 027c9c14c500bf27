//! The library's own thread pool, which survives `fork`.
//!
//! Workers do not exist in a forked child, and a lock held at the moment of a fork is never released
//! there. So each process has a link of its own, in a chain that only grows and takes no lock.

use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::thread::{Builder, JoinHandle};

use once_cell::race::{OnceBox, OnceNonZeroUsize};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::lock;

pub(super) struct Pool {
    pub threads: ThreadPool,
    /// Dropped second, when the threads have been told to end.
    _workers: Workers,
}

struct Workers(Vec<JoinHandle<()>>);

impl Drop for Workers {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|worker| drop(worker.join()));
    }
}

struct Link {
    process: u32,
    pool: Mutex<Option<Arc<Pool>>>,
    next: OnceBox<Link>,
}

fn own_link() -> &'static Link {
    static FIRST: OnceBox<Link> = OnceBox::new();
    let (process, mut slot) = (std::process::id(), &FIRST);
    loop {
        let link =
            slot.get_or_init(|| Box::new(Link { process, pool: Mutex::default(), next: OnceBox::new() }));
        if link.next.get().is_none() && link.process == process {
            return link;
        }
        slot = &link.next;
    }
}

/// The number of cores that this process may use.
pub(super) fn cores() -> usize {
    static CORES: OnceNonZeroUsize = OnceNonZeroUsize::new();
    CORES.get_or_init(|| std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)).get()
}

/// The most threads, the caller's included, that leave a job room under `ulimit -v` and `ulimit -d`.
#[cfg(unix)]
pub(super) fn affordable() -> usize {
    use rustix::process::{Resource, getrlimit};

    /// What a thread takes of each limit: its stack and buffers and, of the address space, a 64 MiB malloc arena.
    const THREAD_COSTS: [(Resource, u64); 2] = [(Resource::As, 80 << 20), (Resource::Data, 16 << 20)];
    /// Threads may take one part in so many of a limit. The rest is for the job.
    const THREADS_SHARE: u64 = 4;
    static MOST: OnceNonZeroUsize = OnceNonZeroUsize::new();
    let workers = |(limit, cost)| getrlimit(limit).current.unwrap_or(u64::MAX) / THREADS_SHARE / cost;
    let fewest = || THREAD_COSTS.map(workers).into_iter().min().unwrap_or(0);
    MOST.get_or_init(|| NonZero::<usize>::MIN.saturating_add(fewest().try_into().unwrap_or(usize::MAX))).get()
}

#[cfg(not(unix))]
pub(super) fn affordable() -> usize {
    usize::MAX
}

/// A pool of at least `workers` threads; `None` if none are wanted or the system refuses them.
pub(super) fn with_at_least(workers: usize) -> Option<Arc<Pool>> {
    if workers == 0 {
        return None;
    }
    let mut current = lock(&own_link().pool);
    if current.as_ref().is_none_or(|pool| pool.threads.current_num_threads() < workers) {
        // Rounded up, so that growing requests do not each start a pool.
        let size = if workers < cores() { cores() - 1 } else { workers.next_power_of_two() };
        *current = Some(Arc::new(start(size.min(affordable() - 1).max(workers))?));
    }
    current.clone()
}

fn start(size: usize) -> Option<Pool> {
    let mut workers = Workers(Vec::new());
    let threads = ThreadPoolBuilder::new()
        .num_threads(size)
        .spawn_handler(|worker| {
            let named = Builder::new().name(format!("palama-{}", worker.index()));
            named.spawn(|| worker.run()).map(|handle| workers.0.push(handle))
        })
        .build();
    Some(Pool { threads: threads.ok()?, _workers: workers })
}

/// Ends the library's worker threads, as a plug-in must before it is unloaded. Running jobs keep
/// theirs until they finish, and a later job starts new ones.
pub fn stop_threads() {
    let pool = lock(&own_link().pool).take();
    drop(pool);
}
