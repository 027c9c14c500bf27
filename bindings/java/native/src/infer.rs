//! The native side of `palama.Lexicon.infer`.

use jni::objects::{JClass, JObject, JString};
use jni::{EnvUnowned, jni_mangle, jni_sig, jni_str};
use palama::infer::{Options, from_folder};
use palama::{Alignment, Files, Lexicon};

use crate::call::{guard, run};
use crate::values::{Handle, choice, text_field};

#[allow(clippy::too_many_arguments, reason = "two are JNI's own")]
#[jni_mangle("palama.Native")]
pub fn infer(
    env: EnvUnowned,
    _: JClass,
    folder: JString,
    from: JString,
    to: JString,
    alignment: Handle<Alignment>,
    given: JObject,
    how: JObject,
) -> Handle<Lexicon> {
    guard(env, |env| {
        let (folder, from, to) =
            (folder.try_to_string(env)?, from.try_to_string(env)?, to.try_to_string(env)?);
        let threshold = env.get_field(&given, jni_str!("threshold"), jni_sig!("F"))?.f()?;
        let mut text = |name| text_field(env, &given, name);
        let parallel = text(jni_str!("parallelSource"))?.zip(text(jni_str!("parallelTarget"))?);
        let options = Options {
            method: choice(text(jni_str!("method"))?)?,
            threshold: (!threshold.is_nan()).then_some(threshold),
            pivot: text(jni_str!("pivot"))?,
            train: text(jni_str!("train"))?,
            parallel: parallel.map(|(source, target)| [source.into(), target.into()]),
            alignment: alignment.optional().cloned(),
            conllu: text(jni_str!("conllu"))?.map(Into::into),
            ..Default::default()
        };
        let hide: Vec<_> =
            text(jni_str!("hide"))?.unwrap_or_default().split_terminator(',').map(Into::into).collect();
        let output = text(jni_str!("output"))?;
        Files::new().infers(&folder, &options).writes(&output).check()?;
        let inferred = run(env, &how, |context| {
            let inferred = from_folder(folder, &from, &to, &hide, &options, context)?;
            output.iter().try_for_each(|path| inferred.save_with(path, context)).map(|()| inferred)
        })?;
        Ok(Handle::new(inferred.to_lexicon()))
    })
}
