//! What surrounds every call: its exceptions, and its `RunOptions`.

use std::any::Any;
use std::io::ErrorKind;
use std::ops::ControlFlow;

use jni::errors::ErrorPolicy;
use jni::objects::JObject;
use jni::strings::JNIString;
use jni::{Env, EnvUnowned, jni_sig, jni_str};
use palama::{Context, Error, Event, Progress};

use crate::values::{choice, text_field};

/// An exception to throw, unless one is pending already.
pub struct Failure {
    class: &'static str,
    message: String,
}

pub type Outcome<T = ()> = Result<T, Failure>;

const GENERAL: &str = "palama/PalamaException";

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let class = match &error {
            Error::Invalid(_) | Error::Conflict(_) | Error::UnknownWord(_) => {
                "java/lang/IllegalArgumentException"
            }
            Error::Io { source, .. } if source.kind() == ErrorKind::NotFound => {
                "java/io/FileNotFoundException"
            }
            Error::Io { .. } => "java/io/IOException",
            Error::Format { .. } | Error::Damaged(_) => "palama/BadFileException",
            Error::AlignmentFailed(_) => "palama/AlignmentFailedException",
            Error::OutOfMemory(_) => "java/lang/OutOfMemoryError",
            Error::Device(_) => "palama/DeviceException",
            Error::Cancelled => "java/util/concurrent/CancellationException",
            _ => GENERAL,
        };
        Self { class, message: error.to_string() }
    }
}

impl From<jni::errors::Error> for Failure {
    fn from(error: jni::errors::Error) -> Self {
        Self { class: GENERAL, message: error.to_string() }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self { class: GENERAL, message: error.to_string() }
    }
}

struct Throw;

impl<T: Default> ErrorPolicy<T, Failure> for Throw {
    type Captures<'l: 'm, 'm> = ();

    fn on_error<'l: 'm, 'm>(env: &mut Env<'l>, _: &mut (), failure: Failure) -> jni::errors::Result<T> {
        if !env.exception_check() {
            let class = env.find_class(JNIString::new(failure.class))?;
            // This reports the exception that it has just thrown as an error.
            let _ = env.throw_new(class, JNIString::new(failure.message));
        }
        Ok(T::default())
    }

    fn on_panic<'l: 'm, 'm>(
        env: &mut Env<'l>,
        _: &mut (),
        panic: Box<dyn Any + Send>,
    ) -> jni::errors::Result<T> {
        let message = palama::foreign::describe_panic(&*panic);
        Self::on_error(env, &mut (), Failure { class: GENERAL, message })
    }
}

/// Runs the body of a native method, and turns its errors and panics into exceptions.
pub fn guard<'l, T: Default>(mut env: EnvUnowned<'l>, body: impl FnOnce(&mut Env<'l>) -> Outcome<T>) -> T {
    env.with_env(body).resolve::<Throw>()
}

/// Runs `job` as a `RunOptions` asks.
pub fn run<T>(
    env: &mut Env,
    options: &JObject,
    job: impl FnOnce(&Context) -> palama::Result<T>,
) -> Outcome<T> {
    let threads = env.get_field(options, jni_str!("threads"), jni_sig!("I"))?.i()?;
    let device = choice(text_field(env, options, jni_str!("device"))?)?;
    let context = Context::new().with_threads(threads as usize).with_device(device).with_observer(|event| {
        match tell(env, options, event) {
            Ok(true) => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    });
    let result = job(&context)?;
    // A listener can throw too late to stop the job, and Java would then never free the result.
    if env.exception_check() { Err(Error::Cancelled.into()) } else { Ok(result) }
}

/// Passes an event on, and returns whether to continue.
fn tell(env: &Env, options: &JObject, event: Event) -> jni::errors::Result<bool> {
    env.with_local_frame(4, |env| match event {
        Event::Progress(Progress { stage, done, total }) => {
            let stage = env.new_string(stage)?;
            let arguments = [(&stage).into(), (done as i64).into(), (total as i64).into()];
            env.call_method(options, jni_str!("progress"), jni_sig!("(Ljava/lang/String;JJ)Z"), &arguments)?
                .z()
        }
        Event::Note(note) | Event::Warning(note) => {
            let note = env.new_string(note)?;
            env.call_method(options, jni_str!("note"), jni_sig!("(Ljava/lang/String;)Z"), &[(&note).into()])?
                .z()
        }
        _ => Ok(true),
    })
}
