//! The native side of `palama.Space`.

use jni::objects::{JByteArray, JByteBuffer, JClass, JFloatArray, JIntArray, JObject, JObjectArray, JString};
use jni::sys::{jfloat, jint};
use jni::{EnvUnowned, jni_mangle};
use palama::{Error, ReadOptions, Space, Vocabulary, WriteOptions};

use crate::call::{guard, run};
use crate::values::{self, Handle, matrix, new_array, pack, pack_ranking};

pub type SpaceHandle = Handle<Space<'static>>;

#[jni_mangle("palama.Native")]
pub fn space_open(
    env: EnvUnowned,
    _: JClass,
    path: JString,
    limit: jint,
    access: jint,
    how: JObject,
) -> SpaceHandle {
    guard(env, |env| {
        let (path, limit) = (path.try_to_string(env)?, Some(limit as usize));
        let options = ReadOptions { limit, access: values::access(access), ..ReadOptions::default() };
        run(env, &how, |context| Space::open_with(path, &options, context)).map(Handle::new)
    })
}

#[jni_mangle("palama.Native")]
pub fn space_new(
    env: EnvUnowned,
    _: JClass,
    words: JObjectArray<JByteArray>,
    vectors: JFloatArray,
    dimension: jint,
) -> SpaceHandle {
    guard(env, |env| {
        let words = Vocabulary::new(values::words(env, &words)?)?;
        Ok(Handle::new(Space::new(words, matrix(env, &vectors, dimension as usize)?)?))
    })
}

#[jni_mangle("palama.Native")]
pub fn space_with_language(env: EnvUnowned, _: JClass, space: SpaceHandle, tag: JString) -> SpaceHandle {
    guard(env, |env| Ok(Handle::new(space.clone().with_language(tag.try_to_string(env)?))))
}

#[jni_mangle("palama.Native")]
pub fn space_save(env: EnvUnowned, _: JClass, space: SpaceHandle, path: JString, how: JObject) {
    guard(env, |env| {
        let path = path.try_to_string(env)?;
        run(env, &how, |context| space.save_with(path, &WriteOptions::default(), context))
    })
}

#[jni_mangle("palama.Native")]
pub fn space_free(_: EnvUnowned, _: JClass, space: SpaceHandle) {
    space.free();
}

#[jni_mangle("palama.Native")]
pub fn space_size(_: EnvUnowned, _: JClass, space: SpaceHandle) -> jint {
    space.len() as jint
}

#[jni_mangle("palama.Native")]
pub fn space_dimension(_: EnvUnowned, _: JClass, space: SpaceHandle) -> jint {
    space.dimension() as jint
}

#[jni_mangle("palama.Native")]
pub fn space_language<'l>(env: EnvUnowned<'l>, _: JClass, space: SpaceHandle) -> JString<'l> {
    guard(env, |env| Ok(space.language().map(|tag| env.new_string(tag)).transpose()?.unwrap_or_default()))
}

#[jni_mangle("palama.Native")]
pub fn space_word<'l>(env: EnvUnowned<'l>, _: JClass, space: SpaceHandle, row: jint) -> JByteArray<'l> {
    guard(env, |env| {
        let word = space.words().get(row as usize);
        space.words().check_unchanged()?;
        let word = word.ok_or_else(|| Error::Damaged(format!("word {row} is lost")))?;
        Ok(env.byte_array_from_slice(word)?)
    })
}

/// This goes round `guard` and the checked JNI calls, which would cost more than the look-up.
#[jni_mangle("palama.Native")]
pub fn space_find(env: EnvUnowned, _: JClass, space: SpaceHandle, word: JByteArray, length: jint) -> jint {
    let (mut short, mut long) = ([0; 64], Vec::new());
    let bytes = short.get_mut(..length as usize).unwrap_or_else(|| {
        long.resize(length as usize, 0);
        &mut long
    });
    let raw = env.as_raw();
    // SAFETY: `palama.Space` passes an array with its own length, which is also that of `bytes`.
    unsafe { ((**raw).v1_1.GetByteArrayRegion)(raw, word.as_raw(), 0, length, bytes.as_mut_ptr().cast()) };
    // A look-up checks every offset that it reads, so it cannot panic even on a damaged store.
    let row = space.words().find(bytes).map_or(-1, |row| row as jint);
    space.words().check_unchanged().map_or_else(|error| guard(env, |_| Err(error.into())), |()| row)
}

#[jni_mangle("palama.Native")]
pub fn space_embed<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    space: SpaceHandle,
    word: JByteArray,
) -> JFloatArray<'l> {
    guard(env, |env| match space.embed(env.convert_byte_array(word)?) {
        Err(Error::UnknownWord(_)) => Ok(JFloatArray::default()),
        vector => new_array(env, &vector?),
    })
}

#[jni_mangle("palama.Native")]
pub fn space_near_spellings<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    space: SpaceHandle,
    word: JByteArray,
) -> JIntArray<'l> {
    guard(env, |env| {
        let near = space.words().near_spellings(env.convert_byte_array(word)?);
        let rows = near.into_iter().filter_map(|word| space.words().find_exact(word));
        let rows: Vec<jint> = rows.map(|row| row as jint).collect();
        space.words().check_unchanged()?;
        new_array(env, &rows)
    })
}

#[jni_mangle("palama.Native")]
pub fn space_view<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    space: SpaceHandle,
    start: jint,
    end: jint,
) -> JByteBuffer<'l> {
    guard(env, |env| {
        space.words().check_unchanged()?;
        let values = space.vectors().slice(start as usize..end as usize).values();
        // SAFETY: `palama.Space` keeps the space alive as long as the buffer, and lends it only to read.
        Ok(unsafe { env.new_direct_byte_buffer(values.as_ptr().cast_mut().cast(), size_of_val(values)) }?)
    })
}

#[jni_mangle("palama.Native")]
pub fn space_neighbors<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    space: SpaceHandle,
    words: JObjectArray<JByteArray>,
    k: jint,
    how: JObject,
) -> JByteArray<'l> {
    guard(env, |env| {
        let words = values::words(env, &words)?;
        let answers = run(env, &how, |context| space.neighbors_of_words(&words, k as usize, context))?;
        pack(env, &answers, |answer, _| answer.result_origin())
    })
}

#[jni_mangle("palama.Native")]
pub fn space_search<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    space: SpaceHandle,
    vectors: JFloatArray,
    k: jint,
    how: JObject,
) -> JByteArray<'l> {
    guard(env, |env| {
        let vectors = matrix(env, &vectors, space.dimension())?;
        let ranking = run(env, &how, |context| space.search(vectors.view(), k as usize, context))?;
        pack_ranking(env, &space, &ranking)
    })
}

#[jni_mangle("palama.Native")]
pub fn space_approximate(
    env: EnvUnowned,
    _: JClass,
    space: SpaceHandle,
    recall: jfloat,
    how: JObject,
) -> SpaceHandle {
    guard(env, |env| run(env, &how, |context| space.approximate(recall, context)).map(Handle::new))
}
