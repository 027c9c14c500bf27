//! What surrounds every call: its keywords, the release of the GIL, progress, Ctrl-C and exceptions.

use std::ffi::CString;
use std::io;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use palama::foreign::{self, Options, Value};
use palama::{Context, Device, Error, Event, Progress};
use pyo3::exceptions::*;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyMapping};

use crate::space::Space;
use crate::{arrays, lexicon, values};

pyo3::create_exception!(
    palama,
    BadFileError,
    PyValueError,
    "A file is damaged, or not of the expected kind."
);
pyo3::create_exception!(palama, AlignmentFailedError, PyRuntimeError, "The result is no better than chance.");
pyo3::create_exception!(
    palama,
    DeviceError,
    PyRuntimeError,
    "The GPU that was asked for is missing or has failed."
);

/// Until then a call does not take the GIL to look for Ctrl-C or to draw its progress.
const QUIET_START: Duration = Duration::from_millis(100);

pub type Keywords<'py> = Bound<'py, PyDict>;

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        // Given its number, OSError picks the subclass. Windows has numbers of its own.
        Error::Io { path, source } => match source.raw_os_error().filter(|_| cfg!(unix)) {
            Some(number) => {
                let cause = source.to_string().replace(&format!(" (os error {number})"), "");
                PyOSError::new_err((number, cause, path.into_os_string()))
            }
            None => io::Error::new(source.kind(), message).into(),
        },
        Error::Format { .. } | Error::Damaged(_) => BadFileError::new_err(message),
        Error::Invalid(_) if message.starts_with(foreign::UNKNOWN_OPTION) => PyTypeError::new_err(message),
        Error::Invalid(_) | Error::Conflict(_) => PyValueError::new_err(message),
        Error::UnknownWord(_) => PyKeyError::new_err(message),
        Error::AlignmentFailed(_) => AlignmentFailedError::new_err(message),
        Error::OutOfMemory(_) => PyMemoryError::new_err(message),
        Error::Device(_) => DeviceError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// A call that is being put together.
pub struct Call<'py> {
    py: Python<'py>,
    threads: usize,
    device: Device,
    listener: Listener,
    options: Options,
    /// Spaces among the options, which may borrow from an array.
    lenders: Vec<Bound<'py, Space>>,
}

impl<'py> Call<'py> {
    pub fn new(py: Python<'py>, keywords: Option<&Keywords<'py>>) -> PyResult<Self> {
        let (device, listener, options) = Default::default();
        let mut call = Self { py, threads: 0, device, listener, options, lenders: Vec::new() };
        for (name, value) in keywords.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
            match name.extract()? {
                "threads" => call.threads = values::positive(value.extract()?, "threads")?,
                "device" => call.device = value.extract::<&str>()?.parse().map_err(exception)?,
                "progress" if value.is_callable() => call.listener.callback = Some(value.unbind()),
                "progress" => call.listener.is_shown = Some(value.cast::<PyBool>()?.is_true()),
                name => call = call.with(name, &value)?,
            }
        }
        Ok(call)
    }

    /// Adds an argument or an option. `None` is the default.
    pub fn with(mut self, name: &str, value: &Bound<'py, PyAny>) -> PyResult<Self> {
        self.add(name, value).map_err(|error| values::located(self.py, error, &format!("`{name}`")))?;
        Ok(self)
    }

    fn add(&mut self, name: &str, value: &Bound<'py, PyAny>) -> PyResult<()> {
        if let Some(value) = values::single(value)? {
            self.options.set(name, value);
        } else if let Some(space) = Space::of(value)? {
            self.options.set(name, &space.get().inner);
            self.lenders.push(space);
        } else if value.cast::<PyMapping>().is_ok() {
            self.options.set(name, Value::Lexicon(lexicon::collect(value)?));
        } else if arrays::is_of_floats(value)? {
            return Err(PyTypeError::new_err("vectors need their words; pass palama.Space(words, array)"));
        } else if !value.is_none() {
            let items = values::items(value)?;
            if items.first().map_or(Ok(true), |first| values::name(first).map(|name| name.is_some()))? {
                self.options.set(name, Value::List(values::names(&items)?));
            } else if name == "parallel" {
                items.iter().try_for_each(|files| self.add(name, files))?;
            } else {
                self.options.set(name, Value::Lexicon(lexicon::collect(&items.into_pyobject(self.py)?)?));
            }
        }
        Ok(())
    }

    pub fn take_options(&mut self) -> Options {
        std::mem::take(&mut self.options)
    }

    /// Makes one of the library's calls that take their arguments by name.
    pub fn job<T: Send>(mut self, job: fn(Options, &Context) -> palama::Result<T>) -> PyResult<T> {
        let options = self.take_options().with_loader(crate::LOADER);
        self.run(|context| job(options, context))
    }

    /// Runs `work` without the GIL.
    pub fn run<T: Send>(mut self, work: impl FnOnce(&Context) -> palama::Result<T> + Send) -> PyResult<T> {
        self.options.check_left(&mut []).map_err(exception)?;
        let (threads, device, listener) = (self.threads, self.device, &mut self.listener);
        let outcome = self.py.detach(|| {
            let context = Context::new().with_threads(threads).with_device(device);
            let context = context.with_observer(|event| listener.hear(event));
            catch_unwind(AssertUnwindSafe(|| work(&context)))
        });
        self.listener.finish(self.py)?;
        // PyO3's own exception for a panic is one that `except Exception` does not catch.
        let outcome = outcome.map_err(|panic| PyRuntimeError::new_err(foreign::describe_panic(&*panic)));
        outcome?.map_err(exception)
    }
}

/// Passes a job's events on to Python.
#[derive(Default)]
struct Listener {
    callback: Option<Py<PyAny>>,
    /// Whether to draw progress; by default, where a person is watching.
    is_shown: Option<bool>,
    bar: Option<Py<PyAny>>,
    started: Option<Instant>,
    /// The exception that cancelled the job.
    raised: Option<PyErr>,
}

impl Listener {
    fn hear(&mut self, event: Event) -> ControlFlow<()> {
        let is_early = self.started.is_none_or(|started| started.elapsed() < QUIET_START);
        self.started.get_or_insert_with(Instant::now);
        if is_early && self.callback.is_none() && matches!(event, Event::Progress(_)) {
            return ControlFlow::Continue(());
        }
        self.raised = Python::attach(|py| py.check_signals().and_then(|()| self.tell(py, event))).err();
        if self.raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn tell(&mut self, py: Python, event: Event) -> PyResult<()> {
        match event {
            Event::Progress(Progress { stage, done, total }) => {
                if self.callback.is_none() && self.bar.is_none() {
                    let bar = py.import("palama._progress")?.call_method1("Bar", (self.is_shown,))?;
                    self.bar = Some(bar.unbind());
                }
                let mut shown = self.callback.iter().chain(&self.bar);
                shown.try_for_each(|show| show.call1(py, (stage, done, total)).map(drop))
            }
            Event::Note(note) => {
                self.clear(py)?;
                let logger = py.import("logging")?.call_method1("getLogger", ("palama",))?;
                logger.call_method1("warning", (note,)).map(drop)
            }
            Event::Warning(warning) => {
                self.clear(py)?;
                PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(warning)?, 1)
            }
            _ => Ok(()),
        }
    }

    fn clear(&self, py: Python) -> PyResult<()> {
        self.bar.iter().try_for_each(|bar| bar.call_method0(py, "clear").map(drop))
    }

    fn finish(&mut self, py: Python) -> PyResult<()> {
        let cleared = self.clear(py);
        self.raised.take().map_or(cleared, Err)
    }
}
