//! The calls on sentences.

use std::path::PathBuf;

use bstr::BString;

use super::reader::{Reader, Setting};
use super::{Data, Options, data};
use crate::error::ensure;
use crate::sentences::{self, ParallelText, WordAligner};
use crate::{Alignment, Context, Lexicon, Result, Side};

/// Translated text, in files and in memory.
#[derive(Default)]
pub(super) struct Parallel {
    pub files: Vec<Vec<PathBuf>>,
    pub sentences: [Vec<BString>; 2],
}

impl Setting for Parallel {
    fn read(&mut self, _: &str, reader: &mut Reader) -> Result<()> {
        *self = Self { files: reader.all("parallel")?, sentences: reader.get("sentences")? };
        reader.inputs.extend(self.files.concat());
        Ok(())
    }
}

impl Parallel {
    pub fn read(&self, languages: [Option<&str>; 2], context: &Context) -> Result<ParallelText> {
        let mut text = ParallelText::new(languages);
        self.files.iter().try_for_each(|files| text.read(files, context))?;
        text.extend(self.sentences.each_ref().map(Vec::as_slice))?;
        Ok(text)
    }
}

/// For each sentence pair, the positions of the tokens that translate each other. With an `output` they go
/// there instead.
pub fn align_words(given: Options, context: &Context) -> Result<Vec<Vec<[usize; 2]>>> {
    let mut given = Reader::new(given, context);
    let (model, from): (Option<Alignment>, Side) = (given.get("model")?, given.get("reverse")?);
    let (dictionary, output): (Option<Lexicon>, Option<PathBuf>) =
        (given.get("dictionary")?, given.get("output")?);
    let (parallel, tags): (Parallel, [Option<String>; 2]) = (given.get("")?, given.get("language")?);
    given.finish()?.writes(&output).check()?;
    ensure!(model.is_some() || from == Side::Source, "`reverse` needs a model");
    let aligner = model.iter().fold(WordAligner::new(), |aligner, model| aligner.with_model(model, from));
    let aligner = dictionary.iter().fold(aligner, WordAligner::with_dictionary);
    let own = |side: Side| model.as_ref().and_then(|model| model.space(side).language());
    let text = parallel
        .read([tags[0].as_deref().or(own(from)), tags[1].as_deref().or(own(from.other()))], context)?;
    match output {
        Some(output) => aligner.write(&text, output, context).map(|()| Vec::new()),
        None => aligner.align(&text, context),
    }
}

/// The pairs among two lists of sentences. Those among two files or folders go to `output`, and their counts
/// are the result.
pub fn mine(given: Options, context: &Context) -> Result<Data> {
    let mut given = Reader::new(given, context);
    let (model, options): (Option<Alignment>, _) = (given.get("model")?, given.get("")?);
    let lines: [Option<Vec<BString>>; 2] = given.get("sentences")?;
    if let [Some(source), Some(target)] = lines {
        _ = given.finish()?;
        return data(sentences::mine(model.as_ref(), [&source, &target], &options, context)?);
    }
    ensure!(lines == [None, None], "give both texts as sentences, or both as files");
    let (source, target): (PathBuf, PathBuf) = (given.argument("source")?, given.argument("target")?);
    let output: PathBuf = given.argument("output")?;
    _ = given.finish()?;
    data(sentences::mine_files(model.as_ref(), [&source, &target], &output, &options, context)?)
}
