//! Two spaces in one coordinate system, and translation between them.

mod article;
pub(crate) mod articles;
mod candidates;
mod encoder;
mod expectation;
pub(crate) mod glossary;
pub(crate) mod inverted;
pub(crate) mod kinds;
mod languages;
mod links;
mod mapping;
mod origin;
mod pivot;
mod report;
mod revision;
mod rulings;
pub(crate) mod selection;
mod table;
pub(crate) mod terms;
pub(crate) mod translations;
mod translator;
pub(crate) mod wordlist;

use std::fmt;
use std::path::Path;

pub use article::{Article, Equivalent, Example, Form, GlossaryOptions, GlossaryOrder, WordKind};
pub use candidates::Features;
pub(crate) use candidates::index_candidates;
pub(crate) use glossary::Glossary;
pub use origin::ResultOrigin;
pub use pivot::Pivot;
pub use report::{Evidence, Expectation, Holdings, Rating, Report, TextReport, Verdict};
pub use selection::Selection;
use table::Table;
pub use translator::{Retrieval, Translator};
use wordlist::Wordlist;

use crate::names::named;
use crate::rank::{Parameters, Ranker};
use crate::similarity::{Index, Operand};
use crate::space::subwords::Subwords;
use crate::store::{Access, Buffer, Contents, Store, StoreWriter};
use crate::transform::Transform;
use crate::{Context, Result, ScoredWord, Space};

/// The section that marks a store as an alignment.
const SECTION: &str = "alignment";

named! {
    /// One of an alignment's two languages.
    pub enum Side {
        /// The first space given to `align`.
        #[default]
        Source = "source",
        /// The second.
        Target = "target",
    }
}

impl Side {
    pub(crate) fn other(self) -> Self {
        Self::ALL[1 - self as usize]
    }
}

/// The penalty of a word whose original vector was all zeros. It is so high that no search finds the word.
pub(crate) const BLANK: f32 = 4.0;

/// One language of an alignment.
#[derive(Clone)]
pub(crate) struct Half {
    pub space: Space<'static>,
    pub transform: Transform,
    /// Each word's CSLS penalty, or [`BLANK`].
    pub penalties: Buffer<'static, f32>,
    /// Finds the other language's candidates among these words, if they are many.
    pub index: Option<Index>,
    /// The user's pairs.
    pub glossary: Option<Glossary>,
    /// This language's row in each pair of the user's dictionary.
    pub seeded: Buffer<'static, u32>,
    /// Those of the original space: what they compose has yet to go through the transform.
    pub subwords: Option<Subwords>,
    /// Made when the alignment is saved, since many that are only evaluated never need one.
    pub table: Option<Table>,
}

impl Half {
    fn is_blank(&self, row: usize) -> bool {
        self.penalties.get(row) == Some(&BLANK)
    }

    /// The words as one side of a search by cosine.
    fn operand(&self, context: &Context) -> Result<Operand<'_>> {
        Ok(self.space.operand(context)?.unit())
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>, side: Side, context: &Context) -> Result<()> {
        self.space.write(store, side.name(), context)?;
        store.add(format!("{side}.penalties"), &self.penalties);
        self.index.iter().try_for_each(|index| index.write(store, &format!("{side}.candidates")))?;
        if !self.seeded.is_empty() {
            store.add(format!("{side}.seeded"), &self.seeded);
        }
        self.glossary.iter().try_for_each(|glossary| glossary.write(store, side))?;
        self.subwords
            .iter()
            .try_for_each(|table| table.write(store, &format!("{side}.unmapped_subwords")))?;
        self.transform.write(store, &format!("{side}.transform"))
    }

    fn read(store: &Store, side: Side, space: &Space<'static>, other: &Space) -> Result<Self> {
        let seeded = format!("{side}.seeded");
        let transform = Transform::read(store, &format!("{side}.transform"))?;
        Ok(Self {
            space: space.clone(),
            subwords: Subwords::read(
                store,
                &format!("{side}.unmapped_subwords"),
                transform.input_dimension(),
            )?,
            transform,
            penalties: store.table(&format!("{side}.penalties"), space.len(), 1)?,
            index: Index::read(store, &format!("{side}.candidates"), space.len(), space.dimension())?,
            glossary: Glossary::read(store, side, space)?,
            table: Table::read(store, side.name(), other.len())?,
            seeded: if store.has(&seeded) { store.array(&seeded)? } else { Vec::new().into() },
        })
    }
}

/// Two spaces in one coordinate system, the transforms that led there, and a report.
///
/// It is immutable, can be shared between threads, and is cheap to clone.
#[derive(Clone)]
pub struct Alignment {
    halves: [Half; 2],
    ranker: Ranker,
    report: Report,
    /// What the text taught about each language's entries.
    wordlists: Option<[Wordlist; 2]>,
}

impl Alignment {
    pub(crate) fn new(halves: [Half; 2], ranker: Ranker, report: Report) -> Self {
        Self { halves, ranker, report, wordlists: None }
    }

    pub(crate) fn with_wordlists(mut self, wordlists: [Wordlist; 2], holdings: Holdings) -> Self {
        (self.wordlists, self.report.entries) = (Some(wordlists), Some(holdings));
        self
    }

    /// One language's words as a side of a search by CSLS.
    pub(crate) fn operand(&self, side: Side, context: &Context) -> Result<Operand<'_>> {
        let half = self.half(side);
        Ok(half.operand(context)?.penalized(&half.penalties))
    }

    fn half(&self, side: Side) -> &Half {
        &self.halves[side as usize]
    }

    /// Whether a path names a `.plm` file that holds an alignment, as opposed to one space.
    pub fn is_stored_at(path: impl AsRef<Path>) -> bool {
        Store::holds(path.as_ref(), Contents::Alignment)
    }

    /// Maps a `.plm` file, in constant time.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, Access::Mapped)
    }

    /// Opens a `.plm` file, with a choice of how much is read and checked at once.
    pub fn open_with(path: impl AsRef<Path>, access: Access) -> Result<Self> {
        let store = Store::open(path.as_ref(), access)?;
        store.require(Contents::Alignment)?;
        let (source, target) =
            (Space::read(&store, Side::Source.name())?, Space::read(&store, Side::Target.name())?);
        let halves = [
            Half::read(&store, Side::Source, &source, &target)?,
            Half::read(&store, Side::Target, &target, &source)?,
        ];
        let dimension = halves[0].space.dimension();
        if halves
            .iter()
            .any(|half| half.space.dimension() != dimension || half.transform.output_dimension() != dimension)
        {
            return Err(store.damaged("its parts differ in dimension"));
        }
        let report: Report = store.json(SECTION)?;
        let implied = || Parameters::of_version_1(report.verdict.shared_structure());
        let ranker = Ranker::read(&store, implied)?;
        let list = |side: Side| Wordlist::read(&store, side, &halves[side as usize].space);
        let wordlists = report.entries.is_some().then(|| Ok([list(Side::Source)?, list(Side::Target)?]));
        let wordlists = wordlists.map_or(Ok(None), |lists: Result<_>| lists.map(Some))?;
        Self { wordlists, halves, ranker, report }.read_languages(&store, path.as_ref())
    }

    /// Fails if the name of a model that is to be saved suggests another kind of file.
    pub fn check_name(path: impl AsRef<Path>) -> Result<()> {
        let is_named = |extension| crate::formats::has_extension(path.as_ref(), extension);
        if "vec txt tsv csv gz npy xlsx tbx tmx lift html".split(' ').any(is_named) {
            return Err(crate::Error::Conflict(
                "a model is a .plm file; export it to get text or vectors".into(),
            ));
        }
        Ok(())
    }

    /// Writes a `.plm` file, replacing any old one atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path, &Context::new())
    }

    /// [`save`](Self::save) with progress and cancellation.
    pub fn save_with(&self, path: impl AsRef<Path>, context: &Context) -> Result<()> {
        self.protect_sources(path.as_ref(), Some(Contents::Alignment))?;
        Self::check_name(&path)?;
        let mut store = StoreWriter::default();
        store.add_json(SECTION, &self.report)?;
        self.ranker.write(&mut store)?;
        self.write_languages(&mut store)?;
        context.report("translating frequent words", 0, 0)?;
        for (half, &side) in self.halves.iter().zip(Side::ALL) {
            half.write(&mut store, side, context)?;
            self.wordlists.iter().try_for_each(|lists| lists[side as usize].write(&mut store, side))?;
            self.table(side, context)?.write(&mut store, side.name());
        }
        store.save(path.as_ref(), context)
    }

    /// Fails if `output` is a file that this came from, unless it held just these `contents`.
    pub(crate) fn protect_sources(&self, output: &Path, contents: Option<Contents>) -> Result<()> {
        self.halves.iter().try_for_each(|half| half.space.provenance.protect(output, contents))
    }

    /// One language's words with their mapped vectors.
    pub fn space(&self, side: Side) -> &Space<'static> {
        &self.halves[side as usize].space
    }

    /// The mapped source space.
    pub fn source(&self) -> &Space<'static> {
        self.space(Side::Source)
    }

    /// The mapped target space.
    pub fn target(&self) -> &Space<'static> {
        self.space(Side::Target)
    }

    /// What takes one language's original vectors, or new ones like them, into the shared space.
    pub fn transform(&self, side: Side) -> &Transform {
        &self.halves[side as usize].transform
    }

    /// How the alignment was made.
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub(crate) fn report_mut(&mut self) -> &mut Report {
        &mut self.report
    }

    /// Whether to trust the alignment.
    pub fn verdict(&self) -> &Verdict {
        &self.report.verdict
    }

    /// Sends the context's observer a warning if the verdict is `failed`. Translating and exporting do so too.
    pub fn warn_if_failed(&self, context: &Context) {
        self.translator(Side::Source).warn_if_failed(context);
    }

    /// The `k` best translations of a source word, each with its confidence.
    pub fn translate(&self, word: impl AsRef<[u8]>, k: usize) -> Result<Vec<ScoredWord<'_>>> {
        self.translator(Side::Source).word(word, k)
    }

    /// Translates out of one language: in batches, from vectors, or by another retrieval rule.
    pub fn translator(&self, from: Side) -> Translator<'_> {
        Translator::new(self, from)
    }
}

impl fmt::Debug for Alignment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Alignment");
        fields
            .field("source", self.source())
            .field("target", self.target())
            .field("verdict", self.verdict())
            .finish()
    }
}
