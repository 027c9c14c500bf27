//! From documents and translated text to a whole model. See `docs/learn.md`.

mod assemble;
mod contexts;
mod guesses;
mod job;
mod rounds;
mod spaces;
mod stages;
mod summary;
mod tally;
mod texts;
mod verdict;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::PathBuf;

use job::{Job, Learned};
use stages::Stages;
use texts::Material;
pub use texts::Texts;

use crate::names::Reserved;
use crate::{Alignment, Context, Encoder, Error, Lexicon, Rating, Result, Space, entries};

/// The sentences of the source and of the target that translate each other.
type Pairs = Vec<[Range<usize>; 2]>;

/// The settings of [`learn`], and what it may use beside the text.
#[derive(Clone, Debug, Default)]
pub struct LearnOptions<'a> {
    /// Known translations. They guide every stage, and the model obeys them.
    pub dictionary: Option<Lexicon>,
    /// A pretrained encoder, which helps to find translated sentences and is further evidence.
    pub encoder: Option<Encoder>,
    /// Word vectors of the source and of the target language, in place of those that would be trained.
    pub vectors: [Option<&'a Space<'a>>; 2],
    /// Read only this many words from a file of vectors.
    pub limit: Option<usize>,
    /// Where to store the model. Finished stages are kept beside it until then, so that a run that is
    /// stopped goes on from there.
    pub output: Option<PathBuf>,
    /// Return and store the model even if its verdict is `failed`.
    pub keep_failed: bool,
    /// Quote no sentence of the text in the model.
    pub no_examples: bool,
    /// The seed of all random choices. Only training on one thread repeats exactly.
    pub seed: u64,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

/// Learns to translate from documents in two languages, from translated sentences, or from both.
///
/// Fails with [`Error::AlignmentFailed`] if nothing is found that ties the languages together, unless
/// [`LearnOptions::keep_failed`] is set.
///
/// ```
/// let mut texts = palama::Texts::new([Some("en"), Some("de")]);
/// texts.add_pair("the house", "das Haus").add_pair("the book", "das Buch").add_pair("a book", "ein Buch");
/// let model = palama::learn(&texts, &Default::default(), &palama::Context::new())?;
/// assert_eq!(model.translate("book", 1)?[0].word, "buch");
/// # Ok::<(), palama::Error>(())
/// ```
pub fn learn(texts: &Texts, options: &LearnOptions, context: &Context) -> Result<Alignment> {
    let output = options.output.as_deref();
    texts.files().writes(output).check()?;
    output.iter().try_for_each(Alignment::check_name)?;
    let material = texts.read(options, context)?;
    summary::note_reading(&material, context);
    let stages = Stages::new(output, fingerprint(&material, options));
    let job = Job { material: &material, options };
    let Learned { mut model, pairs } = job.run(&stages, context)?;
    if model.verdict().rating == Rating::Failed && !options.keep_failed {
        stages.clear();
        return Err(Error::failed(model.verdict().clone()));
    }
    if material.documents.iter().all(|text| !text.is_empty()) {
        let usual = entries::Options::default();
        let quoting = entries::Options {
            example_bytes: if options.no_examples { 0 } else { usual.example_bytes },
            ..usual
        };
        model = entries::add(model, job.texts(), &pairs, &quoting, context)?;
    }
    model.report_mut().text = Some(summary::of(&material, &pairs));
    output.iter().try_for_each(|path| model.save_with(path, context))?;
    stages.clear();
    Ok(model)
}

/// Changes with anything that a stage's result depends on.
fn fingerprint(material: &Material, options: &LearnOptions) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    (env!("CARGO_PKG_VERSION"), options.seed, material.pairs.len()).hash(&mut hasher);
    options.encoder.as_ref().map(|encoder| encoder.fingerprint).hash(&mut hasher);
    material.documents.iter().for_each(|text| (text.fingerprint(), text.language()).hash(&mut hasher));
    for entry in options.dictionary.iter().flat_map(|known| &known.entries) {
        (&entry.source, &entry.target, entry.score.to_bits()).hash(&mut hasher);
    }
    for space in &material.vectors {
        let values = space.as_ref().map(|space| bytemuck::cast_slice::<_, u8>(space.vectors().values()));
        values.hash(&mut hasher);
    }
    hasher.finish()
}
