//! How a job runs: its threads and device, its progress reports and its cancellation.

mod device;
pub(crate) mod pipeline;
mod pool;

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

pub use device::Device;
pub use pool::stop_threads;

use crate::{Error, Result};

/// How often the observer hears from a job whose progress has not changed stage.
const REPORT_INTERVAL: Duration = Duration::from_millis(50);
const MAX_THREADS: usize = 1024;
/// The stage of work that has not named one.
const UNNAMED_STAGE: &str = "working";

/// Something that a running job tells its observer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Where the job stands.
    Progress(Progress),
    /// Something about the input that the user should know, such as skipped rows.
    Note(&'a str),
    /// Something that puts the results in doubt, such as the use of a model that failed.
    Warning(&'a str),
}

/// A position within one stage of a job.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// What is being done, such as `self-learning`.
    pub stage: &'static str,
    /// Units of work finished in this stage.
    pub done: u64,
    /// Units of work in this stage, or 0 if that is not known in advance.
    pub total: u64,
}

/// A flag that stops a job from another thread or from a signal handler.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

/// Watches a flag that something else sets.
impl From<Arc<AtomicBool>> for Cancellation {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

impl Cancellation {
    /// Makes the job return [`Error::Cancelled`] after its current block of work.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

type Observer<'a> = Box<dyn FnMut(Event<'_>) -> ControlFlow<()> + 'a>;

/// The threads, device, observer and cancellation flag of a job.
///
/// A context is cheap to make and stays on one thread, so its observer is only ever called on the
/// thread that started the job. Results do not depend on the number of threads.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let context = palama::Context::new().with_threads(2).with_observer(|event| {
///     eprintln!("{event:?}");
///     ControlFlow::Continue(())
/// });
/// assert_eq!(context.threads(), 2);
/// ```
#[derive(Default)]
pub struct Context<'a> {
    threads: usize,
    device: Device,
    cancellation: Cancellation,
    observer: Option<RefCell<Observer<'a>>>,
    progress: Cell<Progress>,
    last_report: Cell<Option<Instant>>,
    last_warning: Cell<&'static str>,
}

impl<'a> Context<'a> {
    /// A silent context that uses every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// For work within one task of a job, which has already spread its tasks over the threads.
    pub(crate) fn inline() -> Self {
        Self::new().with_threads(1).with_device(Device::Cpu)
    }

    /// Sets the number of threads: 0 for every core, 1 to start none.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = threads.min(MAX_THREADS);
        self
    }

    /// Sets where large searches and self-learning run.
    #[must_use]
    pub fn with_device(mut self, device: Device) -> Self {
        self.device = device;
        self
    }

    /// Sends progress and notes to `observer`, which cancels the job by returning `Break`.
    #[must_use]
    pub fn with_observer(mut self, observer: impl FnMut(Event<'_>) -> ControlFlow<()> + 'a) -> Self {
        self.observer = Some(RefCell::new(Box::new(observer)));
        self
    }

    /// Makes the job watch a flag that the caller already holds.
    #[must_use]
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.cancellation = cancellation;
        self
    }

    /// The number of threads that a job will use, the calling one included. A limit on the process's
    /// memory can make it fewer than were asked for.
    pub fn threads(&self) -> usize {
        pool::affordable().min(if self.threads == 0 { pool::cores() } else { self.threads })
    }

    /// The device that was asked for.
    pub fn device(&self) -> Device {
        self.device
    }

    /// Records progress, and fails if the job has been cancelled.
    pub(crate) fn report(&self, stage: &'static str, done: usize, total: usize) -> Result<()> {
        let progress = Progress { stage, done: done as u64, total: total as u64 };
        if self.progress.replace(progress).stage != stage {
            self.last_report.set(None);
        }
        self.poll()
    }

    /// Tells the user something about the input.
    pub(crate) fn note(&self, message: impl AsRef<str>) {
        self.emit(Event::Note(message.as_ref()));
    }

    /// Warns the user, once however many calls share this context.
    pub(crate) fn warn(&self, message: &'static str) {
        if self.last_warning.replace(message) != message {
            self.emit(Event::Warning(message));
        }
    }

    /// Gives the observer a chance to cancel, and fails if the job has been cancelled.
    pub(crate) fn poll(&self) -> Result<()> {
        let due = || self.last_report.get().is_none_or(|at| at.elapsed() >= REPORT_INTERVAL);
        if self.observer.is_some() && due() {
            self.last_report.set(Some(Instant::now()));
            let progress = self.progress.get();
            let stage = if progress.stage.is_empty() { UNNAMED_STAGE } else { progress.stage };
            self.emit(Event::Progress(Progress { stage, ..progress }));
        }
        if self.cancellation.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn emit(&self, event: Event<'_>) {
        let Some(observer) = &self.observer else { return };
        if !self.cancellation.is_cancelled() && (observer.borrow_mut())(event).is_break() {
            self.cancellation.cancel();
        }
    }

    /// Runs `work` on every item, in any order. The calling thread takes its share.
    pub(crate) fn for_each<I>(&self, items: I, work: impl Fn(I::Item) + Sync) -> Result<()>
    where
        I: ExactSizeIterator + Send,
    {
        let count = items.len();
        let items = Mutex::new(items);
        self.run(count, &|| {
            let item = lock(&items).next();
            item.map(&work).is_some()
        })
    }

    /// Like [`for_each`](Self::for_each), for work that can fail. No item is started after a failure.
    pub(crate) fn try_for_each<I>(&self, items: I, work: impl Fn(I::Item) -> Result<()> + Sync) -> Result<()>
    where
        I: ExactSizeIterator + Send,
    {
        let failure = OnceLock::new();
        self.for_each(items, |item| {
            if failure.get().is_none() {
                _ = work(item).map_err(|error| failure.set(error));
            }
        })?;
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// Like [`for_each`](Self::for_each) over `0..count`, with the results in order.
    pub(crate) fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
        let mut results: Vec<Option<T>> = std::iter::repeat_with(|| None).take(count).collect();
        self.for_each(results.iter_mut().enumerate(), |(index, slot)| *slot = Some(work(index)))?;
        Ok(results.into_iter().flatten().collect())
    }

    /// Runs whole jobs side by side, each with a silent one-thread context of its own.
    pub(crate) fn map_jobs<T: Send>(
        &self,
        count: usize,
        job: impl Fn(usize, &Context) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (device, cancellation) = (self.device, &self.cancellation);
        let inline =
            || Context::new().with_threads(1).with_device(device).with_cancellation(cancellation.clone());
        self.map(count, |index| job(index, &inline()))?.into_iter().collect()
    }

    /// Calls `step` on up to `count` threads until it returns false.
    fn run(&self, count: usize, step: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let cancellation = &self.cancellation;
        let own_share = || while self.poll().is_ok() && step() {};
        let helpers = if count > 1 { self.threads().min(count) - 1 } else { 0 };
        match pool::with_at_least(helpers) {
            None => own_share(),
            Some(pool) => pool.threads.in_place_scope(|scope| {
                for _ in 0..helpers {
                    scope.spawn(|_| while !cancellation.is_cancelled() && step() {});
                }
                own_share();
            }),
        }
        self.poll()
    }
}

/// Locks a mutex. Poisoning is ignored, because the pool passes a worker's panic on to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_at_any_thread_count() {
        for threads in [1, 2, 5] {
            let squares = Context::new().with_threads(threads).map(100, |n| n * n).unwrap();
            assert_eq!(squares, (0..100).map(|n| n * n).collect::<Vec<_>>());
        }
    }

    #[test]
    fn an_observer_cancels_and_is_not_called_again() {
        let calls = Cell::new(0);
        let context = Context::new().with_observer(|_| {
            calls.set(calls.get() + 1);
            ControlFlow::Break(())
        });
        assert!(matches!(context.report("first", 0, 1), Err(Error::Cancelled)));
        assert!(matches!(context.report("second", 0, 1), Err(Error::Cancelled)));
        assert!(matches!(context.map(9, |n| n), Err(Error::Cancelled)));
        assert_eq!(calls.get(), 1);
    }
}
