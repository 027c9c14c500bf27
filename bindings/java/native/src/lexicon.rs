//! The native side of `palama.Lexicon`.

use jni::objects::{JByteArray, JClass, JFloatArray, JObject, JObjectArray, JString};
use jni::sys::jint;
use jni::{EnvUnowned, jni_mangle};
use palama::Lexicon;

use crate::call::{guard, run};
use crate::values::{Handle, array, words};

#[jni_mangle("palama.Native")]
pub fn lexicon_open(env: EnvUnowned, _: JClass, path: JString, how: JObject) -> Handle<Lexicon> {
    guard(env, |env| {
        let path = path.try_to_string(env)?;
        run(env, &how, |context| Lexicon::open_with(path, context)).map(Handle::new)
    })
}

#[jni_mangle("palama.Native")]
pub fn lexicon_new(
    env: EnvUnowned,
    _: JClass,
    sources: JObjectArray<JByteArray>,
    targets: JObjectArray<JByteArray>,
    scores: JFloatArray,
) -> Handle<Lexicon> {
    guard(env, |env| {
        let pairs: Lexicon = words(env, &sources)?.into_iter().zip(words(env, &targets)?).collect();
        Ok(Handle::new(pairs.with_scores(&array(env, &scores)?)?))
    })
}

#[jni_mangle("palama.Native")]
pub fn lexicon_save(env: EnvUnowned, _: JClass, lexicon: Handle<Lexicon>, path: JString, how: JObject) {
    guard(env, |env| {
        let path = path.try_to_string(env)?;
        run(env, &how, |context| lexicon.save_with(path, context))
    })
}

#[jni_mangle("palama.Native")]
pub fn lexicon_free(_: EnvUnowned, _: JClass, lexicon: Handle<Lexicon>) {
    lexicon.free();
}

#[jni_mangle("palama.Native")]
pub fn lexicon_size(_: EnvUnowned, _: JClass, lexicon: Handle<Lexicon>) -> jint {
    lexicon.entries.len() as jint
}

#[jni_mangle("palama.Native")]
pub fn lexicon_word<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    lexicon: Handle<Lexicon>,
    row: jint,
    side: jint,
) -> JByteArray<'l> {
    guard(env, |env| {
        let entry = &lexicon.entries[row as usize];
        Ok(env.byte_array_from_slice([&entry.source, &entry.target][side as usize])?)
    })
}

#[jni_mangle("palama.Native")]
pub fn lexicon_score(env: EnvUnowned, _: JClass, lexicon: Handle<Lexicon>, row: jint) -> f32 {
    guard(env, |_| Ok(lexicon.entries[row as usize].score))
}

#[jni_mangle("palama.Native")]
pub fn lexicon_pos<'l>(env: EnvUnowned<'l>, _: JClass, lexicon: Handle<Lexicon>, row: jint) -> JString<'l> {
    guard(env, |env| Ok(env.new_string(lexicon.entries[row as usize].pos.name())?))
}
