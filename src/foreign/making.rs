//! The calls that make a corpus, a space, a model or a dictionary.

use std::path::PathBuf;

use bstr::BString;

use super::reader::{Reader, Setting};
use super::sentences::Parallel;
use super::{Data, Options, data};
use crate::error::ensure;
use crate::{
    AlignOptions, Alignment, Context, LearnOptions, Lexicon, Rating, Result, Side, Space, Texts, corpus,
};

fn tagged(space: Space<'static>, language: Option<String>) -> Space<'static> {
    language.into_iter().fold(space, Space::with_language)
}

/// A new model, as quick and as frank as one from the command.
fn deliver(model: Alignment, context: &Context) -> Result<Alignment> {
    if model.verdict().rating == Rating::Doubtful {
        context.warn(
            "this model's verdict is `doubtful`; read the verdict, and check a sample of its translations",
        );
    }
    model.with_tables(context)
}

/// Opens the vectors at `input`.
pub fn open_space(given: Options, context: &Context) -> Result<Space<'static>> {
    let mut given = Reader::new(given, context);
    let (input, options) = (given.argument::<PathBuf>("input")?, given.get("")?);
    let language = given.get("language")?;
    _ = given.finish()?;
    Ok(tagged(Space::open_with(input, &options, context)?, language))
}

/// Opens the model at `input`.
pub fn open_model(given: Options, context: &Context) -> Result<Alignment> {
    let mut given = Reader::new(given, context);
    let (input, access) = (given.argument::<PathBuf>("input")?, given.get("access")?);
    _ = given.finish()?;
    Alignment::open_with(input, access)
}

/// Saves `space` as `output`.
pub fn save_space(given: Options, context: &Context) -> Result<()> {
    let mut given = Reader::new(given, context);
    let (space, output): (Space, PathBuf) = (given.argument("space")?, given.argument("output")?);
    let options = given.get("")?;
    _ = given.finish()?;
    space.save_with(output, &options, context)
}

/// Cleans `inputs` into `output`, and gives the counts.
pub fn clean(given: Options, context: &Context) -> Result<Data> {
    let mut given = Reader::new(given, context);
    let (inputs, output): (Vec<PathBuf>, PathBuf) = (given.argument("inputs")?, given.argument("output")?);
    let options = given.get("")?;
    _ = given.finish()?;
    data(corpus::clean(&inputs, output, &options, context)?)
}

/// Trains vectors on `inputs`.
pub fn train(given: Options, context: &Context) -> Result<Space<'static>> {
    let mut given = Reader::new(given, context);
    let inputs: Vec<PathBuf> = given.argument("inputs")?;
    let (options, language) = (given.get("")?, given.get("language")?);
    _ = given.finish()?;
    Ok(tagged(corpus::train(&inputs, &options, context)?, language))
}

/// Aligns `source` and `target`.
pub fn align(given: Options, context: &Context) -> Result<Alignment> {
    let mut given = Reader::new(given, context);
    let both: Vec<_> = given.get("steps")?;
    let mut options = AlignOptions::default().with_steps(&both, &both);
    options.read("", &mut given)?;
    let [source_tag, target_tag] = given.get("language")?;
    let (source, target) = (given.argument("source")?, given.argument("target")?);
    _ = given.finish()?;
    let model = crate::align(&tagged(source, source_tag), &tagged(target, target_tag), &options, context)?;
    deliver(model, context)
}

/// Learns from text, in files or in memory.
pub fn learn(given: Options, context: &Context) -> Result<Alignment> {
    let mut given = Reader::new(given, context);
    let tags: [Option<String>; 2] = given.get("language")?;
    let mut texts = Texts::new(tags.each_ref().map(Option::as_deref));
    let documents: [Vec<BString>; 2] = given.get("documents")?;
    for (&side, documents) in Side::ALL.iter().zip(documents) {
        given.get::<Vec<PathBuf>>(side.name())?.into_iter().for_each(|path| _ = texts.add_path(side, path));
        documents.into_iter().for_each(|document| _ = texts.add_document(side, document));
    }
    let Parallel { files, sentences: [sources, targets] } = given.get("")?;
    files.iter().for_each(|files| _ = texts.add_parallel(files));
    let (own, other) = (sources.len(), targets.len());
    ensure!(own == other, "there are {own} source sentences but {other} target sentences; they must pair up");
    sources.into_iter().zip(targets).for_each(|(source, target)| _ = texts.add_pair(source, target));
    let vectors: [Option<Space>; 2] = given.get("vectors")?;
    let options = LearnOptions { vectors: vectors.each_ref().map(Option::as_ref), ..given.get("")? };
    given.finish()?.writes(&options.output).check()?;
    deliver(crate::learn(&texts, &options, context)?, context)
}

/// A `model` that obeys the `decisions`. With `reverse` their target words come first.
pub fn revise(given: Options, context: &Context) -> Result<Alignment> {
    let mut given = Reader::new(given, context);
    let (model, decisions): (Alignment, Lexicon) = (given.argument("model")?, given.argument("decisions")?);
    let decisions = if given.get("reverse")? { decisions.reversed() } else { decisions };
    _ = given.finish()?;
    crate::revise(&model, &decisions, context)?.with_tables(context)
}

/// Infers the dictionary `from` one language `to` another out of those in `folder`.
pub fn infer(given: Options, context: &Context) -> Result<Lexicon> {
    let mut given = Reader::new(given, context);
    let folder: PathBuf = given.argument("folder")?;
    let (from, to): (String, String) = (given.argument("from")?, given.argument("to")?);
    let (options, output): (_, Option<PathBuf>) = (given.get("")?, given.get("output")?);
    let hide: Vec<String> = given.get("hide")?;
    let hide: Vec<String> = hide.iter().flat_map(|list| list.split_terminator(',')).map(Into::into).collect();
    given.finish()?.infers(&folder, &options).writes(&output).check()?;
    output.iter().try_for_each(crate::formats::Sheet::check_name)?;
    let inferred = crate::infer::from_folder(folder, &from, &to, &hide, &options, context)?;
    output.iter().try_for_each(|path| inferred.save_with(path, context))?;
    Ok(inferred.to_lexicon())
}
