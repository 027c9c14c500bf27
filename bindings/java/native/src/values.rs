//! Handles, and values on their way between Java and Rust.

use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr;
use std::str::FromStr;

use jni::objects::{JByteArray, JObject, JObjectArray, JPrimitiveArray, JString, TypeArray};
use jni::strings::JNIStr;
use jni::sys::{jint, jlong};
use jni::{Env, jni_sig};
use palama::{Access, Answer, Error, Matrix, Origin, Ranking, ResultOrigin, ScoredWord, Space};

use crate::call::Outcome;

/// The address of a `T`, which Java holds as a `long`.
#[repr(transparent)]
pub struct Handle<T>(jlong, PhantomData<T>);

impl<T: Send + Sync> Handle<T> {
    /// Gives `value` to Java, which frees it.
    pub fn new(value: T) -> Self {
        Self::part(Box::leak(Box::new(value)))
    }

    /// Lends Java a part of another handle's value, which it keeps alive.
    pub fn part(value: &T) -> Self {
        Self(ptr::from_ref(value) as jlong, PhantomData)
    }

    pub fn at(address: jlong) -> Self {
        Self(address, PhantomData)
    }

    pub fn address(&self) -> jlong {
        self.0
    }

    pub fn free(self) {
        // SAFETY: `palama.Handle` frees each result of `new` once, after its last use.
        drop(unsafe { Box::from_raw(self.0 as *mut T) });
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: `palama.Handle` counts the calls in flight, and frees nothing while there is one.
        unsafe { &*(self.0 as *const T) }
    }
}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

pub fn text_field(env: &mut Env, object: &JObject, name: &JNIStr) -> Outcome<Option<String>> {
    let string = env.get_field(object, name, jni_sig!("Ljava/lang/String;"))?.l()?;
    let string = env.cast_local::<JString>(string)?;
    Ok((!string.is_null()).then(|| string.try_to_string(env)).transpose()?)
}

/// A choice made by name, such as a method.
pub fn choice<T: FromStr<Err = Error> + Default>(name: Option<String>) -> Outcome<T> {
    Ok(name.map_or_else(|| Ok(T::default()), |name| name.parse())?)
}

/// The constant of `palama.Access` with this ordinal.
pub fn access(ordinal: jint) -> Access {
    [Access::Mapped, Access::Verified, Access::Copied][ordinal as usize]
}

pub fn words(env: &mut Env, words: &JObjectArray<JByteArray>) -> Outcome<Vec<Vec<u8>>> {
    let word = |index| {
        env.with_local_frame(1, |env| {
            let word = words.get_element(env, index)?;
            Ok(env.convert_byte_array(word)?)
        })
    };
    (0..words.len(env)?).map(word).collect()
}

pub fn array<T: TypeArray + Default>(env: &Env, array: &JPrimitiveArray<T>) -> Outcome<Vec<T>> {
    let mut values = vec![T::default(); array.len(env)?];
    array.get_region(env, 0, &mut values)?;
    Ok(values)
}

pub fn new_array<'l, T: TypeArray>(env: &mut Env<'l>, values: &[T]) -> Outcome<JPrimitiveArray<'l, T>> {
    let array = JPrimitiveArray::new(env, values.len())?;
    array.set_region(env, 0, values)?;
    Ok(array)
}

pub fn matrix(env: &Env, values: &JPrimitiveArray<f32>, dimension: usize) -> Outcome<Matrix> {
    Ok(Matrix::new(array(env, values)?, dimension)?)
}

/// [`pack`] for a search by vector.
pub fn pack_ranking<'l>(env: &mut Env<'l>, to: &Space, ranking: &Ranking) -> Outcome<JByteArray<'l>> {
    let answer = |matches| to.name(matches).map(|results| Answer { origin: Origin::Vocabulary, results });
    pack(env, &ranking.iter().map(answer).collect::<Result<Vec<_>, _>>()?, |_, _| ResultOrigin::Found)
}

/// Results in one array, as `palama.Match.unpack` reads it: the number of lists, then for each its
/// length and every match's row, score, origin, length and word.
pub fn pack<'l>(
    env: &mut Env<'l>,
    answers: &[Answer],
    origin: impl Fn(&Answer, &ScoredWord) -> ResultOrigin,
) -> Outcome<JByteArray<'l>> {
    let mut packed = (answers.len() as u32).to_le_bytes().to_vec();
    for answer in answers {
        packed.extend((answer.results.len() as u32).to_le_bytes());
        for found in &answer.results {
            let fields = [
                found.row as u32,
                found.score.to_bits(),
                origin(answer, found) as u32,
                found.word.len() as u32,
            ];
            packed.extend_from_slice(fields.map(u32::to_le_bytes).as_flattened());
            packed.extend_from_slice(found.word);
        }
    }
    Ok(env.byte_array_from_slice(&packed)?)
}
