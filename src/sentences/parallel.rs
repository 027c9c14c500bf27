//! Sentences with their translations, and where they came from.

use std::cmp::Ordering;
use std::ops::Range;
use std::path::Path;

use super::steps;
use crate::error::ensure;
use crate::formats::parallel::{read_aligned, read_bilingual};
use crate::links::Bitext;
use crate::store::Provenance;
use crate::text::Orthography;
use crate::{Context, Error, Result, Side};

/// Text that is out of step for more than one line in this many is refused.
const TOLERATED_SLIP: usize = 10;
/// Fewer words than this do not show which language a text is in.
const TELLING_WORDS: usize = 20;

/// Sentences with their translations. A long text moves to a temporary file, so that memory follows
/// its vocabulary.
#[derive(Default)]
pub struct ParallelText {
    pub(crate) bitext: Bitext,
    pub(crate) languages: [Option<String>; 2],
    /// The logarithm of each sentence's length.
    lengths: Vec<[f32; 2]>,
    /// The name of each source of pairs, as it starts a message, and the index of its first pair.
    parts: Vec<(String, usize)>,
    /// The files that were read, which no output may replace.
    pub(super) files: Vec<Provenance>,
}

impl ParallelText {
    /// An empty text. The tags of the source and the target language decide how words are split, and choose
    /// among the languages of a translation memory.
    pub fn new(languages: [Option<&str>; 2]) -> Self {
        let mut text = Self { languages: languages.map(|tag| tag.map(String::from)), ..Self::default() };
        (0..2).for_each(|side| text.bitext.terms[side].orthography = Orthography::of(languages[side]));
        text
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.lengths.len()
    }

    /// Whether there is no pair.
    pub fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    /// Adds a sentence and its translation, each of up to [`MAX_SENTENCE_TOKENS`](super::MAX_SENTENCE_TOKENS) tokens.
    pub fn push(&mut self, source: impl AsRef<[u8]>, target: impl AsRef<[u8]>) -> Result<()> {
        let pair = [source.as_ref(), target.as_ref()];
        if !self.bitext.push(pair)? {
            let (name, line) = self.place(self.len());
            let most = super::MAX_SENTENCE_TOKENS;
            return Err(Error::Invalid(format!(
                "{name}line {line} has more than {most} tokens; split the text into sentences"
            )));
        }
        self.lengths.push(pair.map(steps::length));
        Ok(())
    }

    /// Adds source lines and the target lines that translate them. Blank lines at the end of the longer
    /// list are ignored.
    pub fn extend(&mut self, lines: [&[impl AsRef<[u8]>]; 2]) -> Result<()> {
        let (counts, start) = (lines.map(<[_]>::len), self.len());
        // A few lines cannot show their direction, and should not pay for a pass over the vocabulary.
        let before = (counts[0] >= TELLING_WORDS).then(|| self.counts());
        self.parts.push((String::new(), start));
        lines[0].iter().zip(lines[1]).try_for_each(|(source, target)| self.push(source, target))?;
        let mut surplus = lines.iter().flat_map(|lines| &lines[counts[0].min(counts[1])..]);
        match surplus.all(|line| line.as_ref().trim_ascii().is_empty()) {
            true => before.map_or(Ok(()), |before| self.check_direction(&before, start)),
            false => Err(self.unequal(counts.map(|count| count as u64), start)),
        }
    }

    /// Adds two files in which line N translates line N, or one TMX, PO, CSV or two-column file.
    pub fn read(&mut self, paths: &[impl AsRef<Path>], context: &Context) -> Result<()> {
        self.read_also(paths, &mut |_| Ok(()), context)
    }

    /// [`read`](Self::read), showing each pair to `also`.
    pub(crate) fn read_also(
        &mut self,
        paths: &[impl AsRef<Path>],
        also: &mut dyn FnMut([&[u8]; 2]) -> Result<()>,
        context: &Context,
    ) -> Result<()> {
        let (start, names): (_, Vec<_>) =
            (self.len(), paths.iter().map(|path| path.as_ref().display().to_string()).collect());
        self.parts.push((names.join(" and ") + ": ", start));
        self.files.extend(paths.iter().map(|path| Provenance::new(path.as_ref().metadata().ok(), None)));
        let asked = self.languages.clone();
        let before = self.counts();
        match paths {
            [path] => {
                let visit = &mut |[source, target]: [&[u8]; 2], named: [Option<&str>; 2]| {
                    self.name_languages(named);
                    self.push(source, target).and_then(|()| also([source, target]))
                };
                read_bilingual(path.as_ref(), asked.each_ref().map(Option::as_deref), visit, context)?;
            }
            [source, target] => {
                let visit = &mut |pair: [&[u8]; 2]| self.push(pair[0], pair[1]).and_then(|()| also(pair));
                let counts = read_aligned([source.as_ref(), target.as_ref()], visit, context)?;
                if counts[0] != counts[1] {
                    return Err(self.unequal(counts, start));
                }
            }
            _ => {
                return Err(Error::Invalid(
                    "a parallel text is two line-aligned files, or one with both languages".into(),
                ));
            }
        }
        self.check_direction(&before, start)
    }

    /// Names the languages that have no name yet. Words that are already split keep their rules.
    fn name_languages(&mut self, tags: [Option<&str>; 2]) {
        for ((own, terms), tag) in self.languages.iter_mut().zip(&mut self.bitext.terms).zip(tags) {
            if own.is_none() && tag.is_some() {
                *own = tag.map(String::from);
                if terms.list.is_empty() {
                    terms.orthography = Orthography::of(tag);
                }
            }
        }
    }

    /// How often each term has occurred so far.
    fn counts(&self) -> [Vec<usize>; 2] {
        self.bitext.terms.each_ref().map(|terms| terms.list.iter().map(|term| term.count).collect())
    }

    /// Fails if the words from pair `start` on fit the earlier text's other language far better than its own.
    fn check_direction(&self, before: &[Vec<usize>; 2], start: usize) -> Result<()> {
        let terms = &self.bitext.terms;
        let is_swapped = |side: usize| {
            let (mut own, mut other) = (0, 0);
            for (number, term) in terms[side].list.iter().enumerate().filter(|(_, term)| term.is_word) {
                let earlier = before[side].get(number).copied().unwrap_or(0);
                let opposite = terms[1 - side].find(&term.folded).and_then(|at| before[1 - side].get(at));
                match earlier.cmp(opposite.unwrap_or(&0)) {
                    Ordering::Greater => own += term.count - earlier,
                    Ordering::Less => other += term.count - earlier,
                    Ordering::Equal => {}
                }
            }
            other > 3 * own + TELLING_WORDS
        };
        ensure!(
            start == 0 || !(0..2).all(is_swapped),
            "{}its languages are the other way round from those of the text before it; swap its files or columns",
            self.place(start).0
        );
        Ok(())
    }

    /// Fails if the positions of tokens would not tell the words of a language apart.
    pub(super) fn check_spaces(&self) -> Result<()> {
        let unspaced = self.bitext.terms.iter().zip(Side::ALL).find(|(terms, _)| terms.lacks_spaces());
        unspaced.map_or(Ok(()), |(_, side)| {
            Err(Error::Invalid(format!(
                "links are positions between spaces, and the {side} text has none between its words; \
         put them there with the word segmenter of the tool that will read the links"
            )))
        })
    }

    /// Fails if a language that has no spaces, and no dictionary to segment it by, has not been split into words.
    pub(crate) fn check_words(&self) -> Result<()> {
        for (terms, side) in self.bitext.terms.iter().zip(Side::ALL) {
            ensure!(
                !terms.is_unsegmented(),
                "the {side} text has no spaces between its words; split it with a word segmenter first"
            );
        }
        Ok(())
    }

    fn unequal(&self, [sources, targets]: [u64; 2], start: usize) -> Error {
        let slip = steps::slip(&self.lengths[start..]);
        let hint = slip.map(|slip| format!(", and {}", slip.describe())).unwrap_or_default();
        let name = self.place(start).0;
        Error::Invalid(format!(
            "{name}there are {sources} source lines but {targets} target lines; they must pair up{hint}"
        ))
    }

    /// The source of a pair, and its line there.
    fn place(&self, pair: usize) -> (&str, usize) {
        let part = self.parts.iter().rfind(|(_, start)| *start <= pair);
        part.map_or(("", pair + 1), |(name, start)| (name, pair - start + 1))
    }

    fn ranges(&self) -> Vec<Range<usize>> {
        let bounds: Vec<usize> =
            [0].into_iter().chain(self.parts.iter().map(|part| part.1)).chain([self.len()]).collect();
        bounds.windows(2).map(|pair| pair[0]..pair[1]).filter(|range| !range.is_empty()).collect()
    }

    /// Fails if much of a text has slipped out of step, and notes it if little has.
    pub(crate) fn check_steps(&self, context: &Context) -> Result<()> {
        for range in self.ranges() {
            let Some(slip) = steps::slip(&self.lengths[range.clone()]) else { continue };
            let message = format!(
                "{}{}; look there for a line that is missing, split or joined",
                self.place(range.start).0,
                slip.describe()
            );
            ensure!(slip.lines.len() * TOLERATED_SLIP <= range.len(), "{message}");
            context.note(message);
        }
        Ok(())
    }

    /// Notes the longest run of pairs that are no translations, unless its lengths have already told why.
    pub(crate) fn note_unrelated(&self, evidence: &[f32], context: &Context) {
        for range in self.ranges() {
            let slip = steps::slip(&self.lengths[range.clone()]).map_or(0..0, |slip| slip.lines);
            let is_new = |lines: &Range<usize>| lines.end <= slip.start || lines.start >= slip.end;
            if let Some(Range { start, end }) = steps::unrelated(&evidence[range.clone()]).filter(is_new) {
                let name = self.place(range.start).0;
                context.note(format!("{name}lines {} to {end} do not seem to translate each other; check that the texts are in step there", start + 1));
            }
        }
    }
}
