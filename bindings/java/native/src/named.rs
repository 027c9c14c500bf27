//! The calls that take their arguments by name, from a `palama.Settings`.

use jni::objects::{JByteArray, JClass, JObject, JObjectArray, JString};
use jni::sys::jlong;
use jni::{Env, EnvUnowned, jni_mangle};
use palama::foreign::{self, Data, Options, Value};
use palama::{Alignment, Lexicon, Space};
use serde_json::json;

use crate::call::{Outcome, guard, run};
use crate::values::{Handle, words};

type Packed<'l> = JObjectArray<'l, JObjectArray<'l, JByteArray<'l>>>;

/// Each option is its name, the kind of its value, and then that value's texts or address.
fn options(env: &mut Env, packed: &Packed) -> Outcome<Options> {
    let mut options = Options::default();
    for index in 0..packed.len(env)? {
        let mut parts = env.with_local_frame(1, |env| {
            let option = packed.get_element(env, index)?;
            words(env, &option)
        })?;
        let mut texts = parts.split_off(2);
        let address = || jlong::from_be_bytes(texts[0][..].try_into().expect("an address has 8 bytes"));
        let value = match &parts[1][..] {
            b"lexicon" => Value::from(&*Handle::<Lexicon>::at(address())),
            b"space" => Value::from(&*Handle::<Space>::at(address())),
            b"alignment" => Value::from(&*Handle::<Alignment>::at(address())),
            b"text" => Value::Text(texts.remove(0).into()),
            _ => Value::List(texts.into_iter().map(Into::into).collect()),
        };
        options.set(&String::from_utf8_lossy(&parts[0]), value);
    }
    Ok(options)
}

/// A call that makes an object.
#[jni_mangle("palama.Native")]
pub fn make(env: EnvUnowned, _: JClass, call: JString, packed: Packed, how: JObject) -> jlong {
    fn of<T: Send + Sync>(
        env: &mut Env,
        how: &JObject,
        options: Options,
        job: fn(Options, &palama::Context) -> palama::Result<T>,
    ) -> Outcome<jlong> {
        run(env, how, |context| job(options, context)).map(|made| Handle::new(made).address())
    }
    guard(env, |env| {
        let options = options(env, &packed)?;
        match &*call.try_to_string(env)? {
            "align" => of(env, &how, options, foreign::align),
            "infer" => of(env, &how, options, foreign::infer),
            "learn" => of(env, &how, options, foreign::learn),
            "lexicon" => of(env, &how, options, foreign::lexicon),
            "revise" => of(env, &how, options, foreign::revise),
            "shortlist" => of(env, &how, options, foreign::shortlist),
            "train" => of(env, &how, options, foreign::train),
            other => unreachable!("there is no call {other}"),
        }
    })
}

/// A call that gives data, or nothing.
#[jni_mangle("palama.Native")]
pub fn ask<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    call: JString,
    packed: Packed,
    how: JObject,
) -> JByteArray<'l> {
    guard(env, |env| {
        let (call, options) = (call.try_to_string(env)?, options(env, &packed)?);
        let data = run(env, &how, |context| {
            Ok(match &*call {
                "align_words" => json!(foreign::align_words(options, context)?),
                "clean" => foreign::clean(options, context)?,
                "entries" => foreign::entries(options, context)?,
                "export" => json!(foreign::export(options, context)?),
                "export_dictionary" => json!(foreign::export_dictionary(options, context)?),
                "glossary" => foreign::glossary(options, context)?,
                "mine" => foreign::mine(options, context)?,
                "write_report" => json!(foreign::write_report(options, context)?),
                "write_review" => json!(foreign::write_review(options, context)?),
                other => unreachable!("there is no call {other}"),
            })
        })?;
        let mut packed = Vec::new();
        pack_data(&data, &mut packed);
        Ok(env.byte_array_from_slice(&packed)?)
    })
}

/// As `palama.Data.unpack` reads it: a letter for the kind, and then the value or its length.
fn pack_data(data: &Data, out: &mut Vec<u8>) {
    let mut open = |kind: u8, head: &[u8]| out.extend([kind].iter().chain(head));
    let length = |length: usize| (length as u32).to_le_bytes();
    match data {
        Data::Null => open(b'-', &[]),
        Data::Bool(flag) => open(b'b', &[u8::from(*flag)]),
        Data::Number(number) => match number.as_i64() {
            Some(whole) => open(b'i', &whole.to_le_bytes()),
            None => open(b'f', &number.as_f64().unwrap_or(f64::NAN).to_le_bytes()),
        },
        Data::String(text) => open(b's', &[&length(text.len()), text.as_bytes()].concat()),
        Data::Array(items) => {
            open(b'[', &length(items.len()));
            items.iter().for_each(|item| pack_data(item, out));
        }
        Data::Object(fields) => {
            open(b'{', &length(fields.len()));
            for (key, field) in fields {
                [&json!(key), field].into_iter().for_each(|part| pack_data(part, out));
            }
        }
    }
}
