//! The native side of `palama.Alignment` and `palama.Translator`.

use jni::objects::{JByteArray, JClass, JDoubleArray, JFloatArray, JObject, JObjectArray, JString};
use jni::sys::jint;
use jni::{Env, EnvUnowned, jni_mangle, jni_sig, jni_str};
use palama::{Alignment, Evaluation, Lexicon, Pivot, Side, Transform, Translator};

use crate::call::{Outcome, guard, run};
use crate::space::SpaceHandle;
use crate::values::{self, Handle, choice, matrix, new_array, pack, pack_ranking, text_field};

#[jni_mangle("palama.Native")]
pub fn alignment_open(env: EnvUnowned, _: JClass, path: JString, access: jint) -> Handle<Alignment> {
    guard(env, |env| Ok(Handle::new(Alignment::open_with(path.try_to_string(env)?, values::access(access))?)))
}

#[jni_mangle("palama.Native")]
pub fn alignment_save(env: EnvUnowned, _: JClass, alignment: Handle<Alignment>, path: JString, how: JObject) {
    guard(env, |env| {
        let path = path.try_to_string(env)?;
        run(env, &how, |context| alignment.save_with(path, context))
    })
}

#[jni_mangle("palama.Native")]
pub fn alignment_free(_: EnvUnowned, _: JClass, alignment: Handle<Alignment>) {
    alignment.free();
}

#[jni_mangle("palama.Native")]
pub fn alignment_rating<'l>(env: EnvUnowned<'l>, _: JClass, alignment: Handle<Alignment>) -> JString<'l> {
    guard(env, |env| Ok(env.new_string(alignment.verdict().rating.name())?))
}

#[jni_mangle("palama.Native")]
pub fn alignment_verdict<'l>(env: EnvUnowned<'l>, _: JClass, alignment: Handle<Alignment>) -> JString<'l> {
    guard(env, |env| Ok(env.new_string(alignment.verdict().to_string())?))
}

/// Empty if the verdict states none.
#[jni_mangle("palama.Native")]
pub fn alignment_expectation<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    alignment: Handle<Alignment>,
) -> JDoubleArray<'l> {
    guard(env, |env| {
        let figures = alignment.verdict().expectation.iter().flat_map(|it| {
            let counts = [it.common_words, it.safe_entries, it.known_entries].map(|count| count as f64);
            counts.into_iter().chain([it.overall, it.common, it.rare, it.safe_confidence].map(f64::from))
        });
        new_array(env, &figures.collect::<Vec<_>>())
    })
}

#[jni_mangle("palama.Native")]
pub fn alignment_report<'l>(env: EnvUnowned<'l>, _: JClass, alignment: Handle<Alignment>) -> JString<'l> {
    guard(env, |env| Ok(env.new_string(serde_json::to_string(alignment.report())?)?))
}

#[jni_mangle("palama.Native")]
pub fn alignment_space(env: EnvUnowned, _: JClass, alignment: Handle<Alignment>, side: jint) -> SpaceHandle {
    guard(env, |_| Ok(Handle::part(alignment.space(Side::ALL[side as usize]))))
}

#[jni_mangle("palama.Native")]
pub fn alignment_transform(
    env: EnvUnowned,
    _: JClass,
    alignment: Handle<Alignment>,
    side: jint,
) -> Handle<Transform> {
    guard(env, |_| Ok(Handle::part(alignment.transform(Side::ALL[side as usize]))))
}

#[jni_mangle("palama.Native")]
pub fn alignment_map(
    env: EnvUnowned,
    _: JClass,
    alignment: Handle<Alignment>,
    side: jint,
    space: SpaceHandle,
    how: JObject,
) -> SpaceHandle {
    guard(env, |env| {
        run(env, &how, |context| alignment.map(Side::ALL[side as usize], &space, context)).map(Handle::new)
    })
}

/// What a `palama.Translator` describes.
fn translator<'a>(env: &mut Env, alignment: &'a Alignment, given: &JObject) -> Outcome<Translator<'a>> {
    let from = env.get_field(given, jni_str!("side"), jni_sig!("I"))?.i()?;
    let retrieval = choice(text_field(env, given, jni_str!("retrieval"))?)?;
    let translator = alignment.translator(Side::ALL[from as usize]).with_retrieval(retrieval);
    Ok(match env.get_field(given, jni_str!("inverseTemperature"), jni_sig!("F"))?.f()? {
        0.0 => translator,
        beta => translator.with_inverse_temperature(beta),
    })
}

#[jni_mangle("palama.Native")]
pub fn translate_words<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    alignment: Handle<Alignment>,
    given: JObject,
    words: JObjectArray<JByteArray>,
    k: jint,
    how: JObject,
) -> JByteArray<'l> {
    guard(env, |env| {
        let (translator, words) = (translator(env, &alignment, &given)?, values::words(env, &words)?);
        let answers = run(env, &how, |context| translator.words(&words, k as usize, context))?;
        pack(env, &answers, |answer, found| translator.origin(answer, found))
    })
}

#[jni_mangle("palama.Native")]
pub fn translate_through<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    first: Handle<Alignment>,
    second: Handle<Alignment>,
    words: JObjectArray<JByteArray>,
    k: jint,
    how: JObject,
) -> JByteArray<'l> {
    guard(env, |env| {
        let (pivot, words) = (Pivot::new(&first, &second)?, values::words(env, &words)?);
        let answers = run(env, &how, |context| pivot.words(&words, k as usize, context))?;
        pack(env, &answers, |answer, found| pivot.origin(answer, found))
    })
}

#[jni_mangle("palama.Native")]
pub fn translate_vectors<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    alignment: Handle<Alignment>,
    given: JObject,
    vectors: JFloatArray,
    dimension: jint,
    k: jint,
    how: JObject,
) -> JByteArray<'l> {
    guard(env, |env| {
        let (translator, vectors) =
            (translator(env, &alignment, &given)?, matrix(env, &vectors, dimension as usize)?);
        let ranking = run(env, &how, |context| translator.vectors(vectors.view(), k as usize, context))?;
        pack_ranking(env, translator.to(), &ranking)
    })
}

#[jni_mangle("palama.Native")]
pub fn evaluate<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    alignment: Handle<Alignment>,
    given: JObject,
    gold: Handle<Lexicon>,
    how: JObject,
) -> JDoubleArray<'l> {
    guard(env, |env| {
        let translator = translator(env, &alignment, &given)?;
        let Evaluation { words, covered, coverage, p_at_1, p_at_5, p_at_10, mrr, p_at_1_all, .. } =
            run(env, &how, |context| palama::evaluate(&translator, &gold, context))?;
        new_array(env, &[words as f64, covered as f64, coverage, p_at_1, p_at_5, p_at_10, mrr, p_at_1_all])
    })
}
