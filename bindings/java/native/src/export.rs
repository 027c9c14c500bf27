//! The native side of `palama.Alignment.export`.

use std::path::PathBuf;

use jni::objects::{JByteArray, JClass, JObject, JObjectArray, JString};
use jni::{EnvUnowned, jni_mangle, jni_sig, jni_str};
use palama::{Alignment, ExportOptions, Selection, Side, TokenFiles};

use crate::call::{Outcome, guard, run};
use crate::values::{self, Handle, choice, text_field};

#[jni_mangle("palama.Native")]
pub fn export(
    env: EnvUnowned,
    _: JClass,
    alignment: Handle<Alignment>,
    path: JString,
    words: JObjectArray<JByteArray>,
    given: JObject,
    how: JObject,
) {
    guard(env, |env| {
        let path = path.try_to_string(env)?;
        let words = (!words.is_null()).then(|| values::words(env, &words)).transpose()?;
        let mut number =
            |name| -> Outcome<usize> { Ok(env.get_field(&given, name, jni_sig!("I"))?.i()? as usize) };
        let [k, top, always] =
            [number(jni_str!("k"))?, number(jni_str!("top"))?, number(jni_str!("always"))?]
                .map(|count| (count > 0).then_some(count));
        let selection = Selection {
            from: Side::ALL[number(jni_str!("from"))?],
            k,
            min_confidence: env.get_field(&given, jni_str!("minConfidence"), jni_sig!("F"))?.f()?,
            mutual: env.get_field(&given, jni_str!("mutual"), jni_sig!("Z"))?.z()?,
            top,
            words: words.map(|words| words.into_iter().map(Into::into).collect()),
            ..Default::default()
        };
        let format = choice(text_field(env, &given, jni_str!("format"))?)?;
        let mut file = |name| text_field(env, &given, name).map(|path| path.map(PathBuf::from));
        let tokens = [
            TokenFiles {
                vocabulary: file(jni_str!("sourceVocabulary"))?,
                sentencepiece: file(jni_str!("sourceSpm"))?,
                ..Default::default()
            },
            TokenFiles {
                vocabulary: file(jni_str!("targetVocabulary"))?,
                sentencepiece: file(jni_str!("targetSpm"))?,
                ..Default::default()
            },
        ];
        let languages = [
            text_field(env, &given, jni_str!("sourceLanguage"))?,
            text_field(env, &given, jni_str!("targetLanguage"))?,
        ];
        let options = ExportOptions { format, selection, tokens, always, languages, ..Default::default() };
        run(env, &how, |context| palama::export(&alignment, path, &options, context)).map(drop)
    })
}
