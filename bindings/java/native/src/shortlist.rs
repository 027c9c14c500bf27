//! The native side of `palama.Shortlist`.

use jni::objects::{JByteArray, JClass, JIntArray};
use jni::sys::jint;
use jni::{Env, EnvUnowned, jni_mangle};
use palama::{Error, Shortlist};

use crate::call::{Outcome, guard};
use crate::values::{Handle, array, new_array};

fn ids<'l>(env: &mut Env<'l>, ids: Vec<u32>) -> Outcome<JIntArray<'l>> {
    new_array(env, &ids.into_iter().map(u32::cast_signed).collect::<Vec<_>>())
}

#[jni_mangle("palama.Native")]
pub fn shortlist_of_text<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    shortlist: Handle<Shortlist>,
    sentence: JByteArray,
) -> JIntArray<'l> {
    guard(env, |env| {
        let sentence = env.convert_byte_array(sentence)?;
        ids(env, shortlist.of_text(sentence)?)
    })
}

#[jni_mangle("palama.Native")]
pub fn shortlist_of_ids<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    shortlist: Handle<Shortlist>,
    sentence: JIntArray,
) -> JIntArray<'l> {
    guard(env, |env| {
        let sentence: Vec<u32> = array(env, &sentence)?.into_iter().map(i32::cast_unsigned).collect();
        ids(env, shortlist.of_ids(&sentence)?)
    })
}

#[jni_mangle("palama.Native")]
pub fn shortlist_token<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    shortlist: Handle<Shortlist>,
    id: jint,
) -> JByteArray<'l> {
    guard(env, |env| {
        let token = shortlist.targets().get(id as usize);
        let token = token.ok_or_else(|| Error::Invalid(format!("there is no target token {id}")))?;
        Ok(env.byte_array_from_slice(token)?)
    })
}

#[jni_mangle("palama.Native")]
pub fn shortlist_free(_: EnvUnowned, _: JClass, shortlist: Handle<Shortlist>) {
    shortlist.free();
}
