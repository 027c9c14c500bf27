//! The native side of `palama.Transform`.

use jni::objects::{JClass, JFloatArray, JObject, JString};
use jni::sys::jint;
use jni::{EnvUnowned, jni_mangle};
use palama::{Step, Transform};

use crate::call::{guard, run};
use crate::space::SpaceHandle;
use crate::values::{Handle, matrix, new_array};

#[jni_mangle("palama.Native")]
pub fn transform_fit(
    env: EnvUnowned,
    _: JClass,
    space: SpaceHandle,
    steps: JString,
    how: JObject,
) -> Handle<Transform> {
    guard(env, |env| {
        let steps = Step::parse_list(&steps.try_to_string(env)?)?;
        run(env, &how, |context| Transform::fit(&steps, space.vectors(), context)).map(Handle::new)
    })
}

#[jni_mangle("palama.Native")]
pub fn transform_open(env: EnvUnowned, _: JClass, path: JString) -> Handle<Transform> {
    guard(env, |env| Ok(Handle::new(Transform::open(path.try_to_string(env)?)?)))
}

#[jni_mangle("palama.Native")]
pub fn transform_save(env: EnvUnowned, _: JClass, transform: Handle<Transform>, path: JString, how: JObject) {
    guard(env, |env| {
        let path = path.try_to_string(env)?;
        run(env, &how, |context| transform.save_with(path, context))
    })
}

#[jni_mangle("palama.Native")]
pub fn transform_free(_: EnvUnowned, _: JClass, transform: Handle<Transform>) {
    transform.free();
}

#[jni_mangle("palama.Native")]
pub fn transform_input_dimension(_: EnvUnowned, _: JClass, transform: Handle<Transform>) -> jint {
    transform.input_dimension() as jint
}

#[jni_mangle("palama.Native")]
pub fn transform_output_dimension(_: EnvUnowned, _: JClass, transform: Handle<Transform>) -> jint {
    transform.output_dimension() as jint
}

#[jni_mangle("palama.Native")]
pub fn transform_vectors<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    transform: Handle<Transform>,
    vectors: JFloatArray,
    how: JObject,
) -> JFloatArray<'l> {
    guard(env, |env| {
        let vectors = matrix(env, &vectors, transform.input_dimension())?;
        let transformed = run(env, &how, |context| transform.apply(vectors.view(), context))?;
        new_array(env, transformed.values())
    })
}

#[jni_mangle("palama.Native")]
pub fn transform_space(
    env: EnvUnowned,
    _: JClass,
    transform: Handle<Transform>,
    space: SpaceHandle,
    how: JObject,
) -> SpaceHandle {
    guard(env, |env| run(env, &how, |context| transform.apply_to_space(&space, context)).map(Handle::new))
}
