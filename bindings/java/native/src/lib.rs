//! The methods of `palama.Native`: argument handling only.
//!
//! That class is private to its package, whose public classes check for null and keep each handle alive
//! during a call.

mod alignment;
mod call;
mod lexicon;
mod named;
mod shortlist;
mod space;
mod transform;
mod values;

use jni::objects::{JClass, JString};
use jni::{EnvUnowned, jni_mangle};

#[jni_mangle("palama.Native")]
pub fn version<'l>(env: EnvUnowned<'l>, _: JClass) -> JString<'l> {
    call::guard(env, |env| Ok(env.new_string(env!("CARGO_PKG_VERSION"))?))
}

/// The JVM calls this when the class loader has been collected.
#[unsafe(no_mangle)]
pub extern "system" fn JNI_OnUnload(_: *mut jni::sys::JavaVM, _: *mut std::ffi::c_void) {
    palama::stop_threads();
}
