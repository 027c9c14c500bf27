//! The calls that ask a `model`, or write something of it to `output`.

use std::path::PathBuf;

use bstr::BString;

use super::reader::{Reader, Setting};
use super::{Data, Options, data};
use crate::error::ensure;
use crate::{Alignment, Context, Evaluation, Files, Lexicon, Pivot, Result, Shortlist, Side, Translator};

const ENTRY_TRANSLATIONS: usize = 3;

/// The arguments of a call that takes a model and one struct of options.
fn model_and<T: Setting + Default>(mut given: Reader) -> Result<(Alignment, T, Files)> {
    Ok((given.argument("model")?, given.get("")?, given.finish()?))
}

/// The same for a call that writes a file, which must be none of those that it reads.
fn write<T: Setting + Default, R>(
    given: Options,
    context: &Context,
    call: impl FnOnce(&Alignment, PathBuf, &T, &Context) -> Result<R>,
) -> Result<R> {
    let mut given = Reader::new(given, context);
    let output: PathBuf = given.argument("output")?;
    let (model, options, files) = model_and(given)?;
    files.writes([&output]).check()?;
    call(&model, output, &options, context)
}

/// Writes another tool's format, and gives the number of pairs or vectors.
pub fn export(given: Options, context: &Context) -> Result<usize> {
    write(given, context, crate::export)
}

/// Writes the dictionary file `input` in another format.
pub fn export_dictionary(given: Options, context: &Context) -> Result<usize> {
    let mut given = Reader::new(given, context);
    let (input, output): (PathBuf, PathBuf) = (given.argument("input")?, given.argument("output")?);
    let options = given.get("")?;
    _ = given.finish()?;
    crate::export_dictionary(input, output, &options, context)
}

/// Writes the page that shows whether a model is sound.
pub fn write_report(given: Options, context: &Context) -> Result<()> {
    write(given, context, crate::write_report)
}

/// Writes the page for accepting and rejecting translations.
pub fn write_review(given: Options, context: &Context) -> Result<()> {
    write(given, context, crate::write_review)
}

/// The induced dictionary.
pub fn lexicon(given: Options, context: &Context) -> Result<Lexicon> {
    let (model, selection, _) = model_and(Reader::new(given, context))?;
    model.lexicon(&selection, context)
}

/// What gives each sentence its shortlist.
pub fn shortlist(given: Options, context: &Context) -> Result<Shortlist> {
    let (model, options, _) = model_and(Reader::new(given, context))?;
    Shortlist::new(&model, &options, context)
}

/// An entry, or nothing, for each of `words`.
pub fn entries(given: Options, context: &Context) -> Result<Data> {
    let mut given = Reader::new(given, context);
    let (model, words): (Alignment, Vec<BString>) = (given.argument("model")?, given.argument("words")?);
    let (from, k) = (given.get("reverse")?, given.last("k")?.unwrap_or(ENTRY_TRANSLATIONS));
    _ = given.finish()?;
    ensure!(k > 0, "`k` must be at least 1");
    data(model.translator(from).entries(&words, k, context)?)
}

/// The entries of the whole glossary.
pub fn glossary(given: Options, context: &Context) -> Result<Data> {
    let mut given = Reader::new(given, context);
    let from: Side = given.get("reverse")?;
    let (model, options, _) = model_and(given)?;
    data(model.translator(from).glossary(&options, context)?)
}

fn read_translator<'a>(model: &'a Alignment, given: &mut Reader) -> Result<Translator<'a>> {
    let translator = model.translator(given.get("reverse")?).with_retrieval(given.get("retrieval")?);
    Ok(given.last("inverse_temperature")?.into_iter().fold(translator, Translator::with_inverse_temperature))
}

/// The direction and the retrieval rule that the options ask for.
pub fn translator(model: &Alignment, given: Options) -> Result<Translator<'_>> {
    // Looking for each option would take as long as translating a frequent word.
    if given.values.is_empty() {
        return Ok(model.translator(Side::Source));
    }
    let context = Context::new();
    let mut given = Reader::new(given, &context);
    let translator = read_translator(model, &mut given)?;
    given.finish().map(|_| translator)
}

/// The same through the language that two models share.
pub fn pivot<'a>(first: &'a Alignment, second: &'a Alignment, given: Options) -> Result<Pivot<'a>> {
    let context = Context::new();
    let mut given = Reader::new(given, &context);
    let is_reversed: bool = given.get("reverse")?;
    _ = given.finish()?;
    Pivot::new(first, second).map(|pivot| if is_reversed { pivot.reversed() } else { pivot })
}

/// Accuracy on the dictionary `test`.
pub fn evaluate(given: Options, context: &Context) -> Result<Evaluation> {
    let mut given = Reader::new(given, context);
    let (model, test): (Alignment, Lexicon) = (given.argument("model")?, given.argument("test")?);
    let translator = read_translator(&model, &mut given)?;
    _ = given.finish()?;
    crate::evaluate(&translator, &test, context)
}
