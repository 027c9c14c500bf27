//! The tokens of an MT model, and how each word of a space is written in them.

use std::path::Path;

use bstr::{BStr, BString, ByteSlice};
use saphyr_parser::{Event, Parser};
use serde_json::Value;

use super::TokenFiles;
use super::sentencepiece::{SPACE, SentencePiece};
use crate::error::ensure;
use crate::formats::{has_extension, open_text, read_lines, without_gz};
use crate::model::translations::merged;
use crate::{Context, Error, Match, Result, Translator, Vocabulary};

/// The weight of a word's other forms against the one that has the vector.
const VARIANT_WEIGHT: f32 = 0.2;
/// In bytes. Anything longer is debris from the corpus, and slow to split.
const LONGEST_WORD: usize = 256;
/// A vocabulary is one of subwords if more than one token in this many carries a subword mark.
const MARKED_ONE_IN: usize = 20;

/// Whether a word survives in a file that is split at white space, where `NULL` is the empty word.
pub(super) fn is_token(word: &BStr) -> bool {
    !word.is_empty() && word != "NULL" && word.find_byteset(b" \t\n\x0b\x0c\r\0").is_none()
}

pub(super) struct Tokens {
    names: Vocabulary,
    /// For each word of the space in turn, the tokens of its forms, with weights. They lie end to end,
    /// because a table visits them at random many times over.
    spellings: Vec<Match>,
    /// Where each word's start, and where the last word's end.
    starts: Vec<usize>,
    pieces: Option<SentencePiece>,
    is_model: bool,
}

impl Tokens {
    /// Those of the language that is translated from, and of the other.
    pub fn open_both(
        [from, to]: &[TokenFiles; 2],
        translator: &Translator,
        context: &Context,
    ) -> Result<[Self; 2]> {
        Ok([
            Self::open(from, translator.from().words(), context)?,
            Self::open(to, translator.to().words(), context)?,
        ])
    }

    fn open(files: &TokenFiles, words: &Vocabulary, context: &Context) -> Result<Self> {
        let pieces = files.sentencepiece.as_deref().map(SentencePiece::open).transpose()?;
        let (path, names) = match (&files.vocabulary, files.sentencepiece.as_ref().zip(pieces.as_ref())) {
            (Some(path), _) => (path, read_vocabulary(path, pieces.is_some(), context)?),
            (None, Some((path, pieces))) => (path, pieces.names().clone()),
            (None, None) => {
                let names = words.clone();
                return Ok(Self { names, spellings: Vec::new(), starts: vec![0], pieces, is_model: false });
            }
        };
        let mut tokens = Self { names, spellings: Vec::new(), starts: vec![0], pieces, is_model: true };
        tokens.extend(words, context)?;
        let common = 0..words.len().min(1000);
        let known = common.clone().filter(|&row| !tokens.of(row).is_empty()).count();
        ensure!(
            known * 10 > common.len(),
            "{}: these tokens spell only {known} of the language's {} most frequent words; check that the \
             files belong to this language and to one model",
            path.display(),
            common.len()
        );
        Ok(tokens)
    }

    /// Spells those of `words` that come after the ones spelt so far.
    pub fn extend(&mut self, words: &Vocabulary, context: &Context) -> Result<()> {
        let first = self.starts.len() - 1;
        let spell = |row: usize| match self.is_model {
            true => self.spell(words.get(row).unwrap_or_default()),
            false => vec![Match { row: row as u32, score: 1.0 }],
        };
        for spelling in context.map(words.len() - first, |index| spell(first + index))? {
            self.spellings.extend(spelling);
            self.starts.push(self.spellings.len());
        }
        if !self.is_model {
            self.names = words.clone();
        }
        Ok(())
    }

    pub fn names(&self) -> &Vocabulary {
        &self.names
    }

    /// Whether these are a model's tokens, and not just the words of the space.
    pub fn is_model(&self) -> bool {
        self.is_model
    }

    pub fn of(&self, row: usize) -> &[Match] {
        &self.spellings[self.starts[row]..self.starts[row + 1]]
    }

    /// The number of a token that the model has and that a table can hold.
    pub fn find(&self, name: &[u8]) -> Option<u32> {
        self.names.find_exact(name).filter(|_| is_token(name.as_bstr())).map(|row| row as u32)
    }

    /// The tokens that a decoder reads for a word of a sentence, which may be a piece already.
    pub fn read(&self, word: &[u8], is_piece: bool) -> Vec<u32> {
        match &self.pieces {
            Some(pieces) if !is_piece => {
                let parts = (0..).zip(word.chunks(LONGEST_WORD));
                parts
                    .flat_map(|(index, part)| pieces.encode(part, index == 0))
                    .filter_map(|name| self.find(&name))
                    .collect()
            }
            _ if self.is_model => Vec::from_iter(self.find(word)),
            _ => {
                let plain =
                    || self.names.orthography().words(word).filter_map(|part| self.names.find(part.text));
                let rows = self.names.find(word).map_or_else(|| plain().collect(), |row| vec![row]);
                rows.into_iter().map(|row: usize| row as u32).collect()
            }
        }
    }

    /// Vectors are mostly of lower-cased text and models mostly are not, so each case is spelt.
    pub fn spell(&self, word: &BStr) -> Vec<Match> {
        if word.len() > LONGEST_WORD {
            return Vec::new();
        }
        let mut forms = vec![word.to_vec()];
        if let Ok(text) = word.to_str() {
            let (initial, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
            let others = [initial.to_uppercase() + rest, text.to_lowercase()];
            forms.extend(others.into_iter().filter(|form| form != text).map(String::into_bytes));
        }
        let mut spelling = Vec::new();
        for (index, form) in forms.iter().enumerate() {
            let mut add = |names: &[BString], score: f32| {
                let rows: Option<Vec<u32>> = names.iter().map(|name| self.find(name)).collect();
                spelling.extend(rows.into_iter().flatten().map(|row| Match { row, score }));
            };
            let weight = if index == 0 { 1.0 } else { VARIANT_WEIGHT };
            let Some(pieces) = &self.pieces else {
                add(&[form.as_slice().into()], weight);
                continue;
            };
            let [spaced, joined] = [true, false].map(|spaced| pieces.encode(form, spaced));
            add(&spaced, weight);
            // A word that is as short without its space is one that the model often saw so, as in Chinese.
            if joined.len() <= spaced.len() {
                add(&joined, weight * VARIANT_WEIGHT);
            }
        }
        merged(spelling)
    }
}

fn read_vocabulary(path: &Path, has_pieces: bool, context: &Context) -> Result<Vocabulary> {
    let refuse =
        |line: Option<usize>, message: &str| Error::format(path, line.map(|line| line as u64), message);
    let is =
        |extensions: &[&str]| extensions.iter().any(|extension| has_extension(&without_gz(path), extension));
    if is(&["spm", "model"]) {
        return Err(refuse(
            None,
            "this is a SentencePiece model; give it as that, and leave out the vocabulary",
        ));
    }
    let names: Vec<BString> = if is(&["json"]) {
        // A whole vocabulary may be one line, longer than any that `read_lines` takes.
        match serde_json::from_reader(open_text(path)?) {
            Ok(Value::Array(items)) => items.iter().filter_map(Value::as_str).map(BString::from).collect(),
            Ok(Value::Object(ids)) if ids.values().all(Value::is_u64) => {
                let mut ids: Vec<_> = ids.into_iter().collect();
                ids.sort_by_key(|(_, id)| id.as_u64());
                ids.into_iter().map(|(name, _)| name.into()).collect()
            }
            Ok(_) => {
                return Err(refuse(None, "a vocabulary is a list of tokens, or maps each to its number"));
            }
            Err(error) => return Err(refuse(None, &error.to_string())),
        }
    } else if is(&["yml", "yaml"]) {
        let text = bstr::join("\n", read_lines(path, context)?);
        let mut scalars = Vec::new();
        for event in Parser::new_from_str(&text.to_str_lossy()) {
            let (event, _) = event.map_err(|error| refuse(Some(error.marker().line()), error.info()))?;
            if let Event::Scalar(text, ..) = event {
                scalars.push(BString::from(text.as_bytes()));
            }
        }
        let mut entries: Vec<&[BString]> = scalars.chunks(2).collect();
        entries.sort_by_key(|entry| entry.get(1).and_then(|id| id.to_str().ok()?.parse::<u64>().ok()));
        entries.into_iter().map(|entry| entry[0].clone()).collect()
    } else {
        // A count or a score may follow the token.
        let first_field = |line: &BString| line.split(|byte| b" \t".contains(byte)).next().map(BString::from);
        read_lines(path, context)?.iter().filter_map(first_field).filter(|name| !name.is_empty()).collect()
    };
    let is_common =
        |marked: fn(&&BString) -> bool| names.iter().filter(marked).count() * MARKED_ONE_IN > names.len();
    if !has_pieces && is_common(|name| name.contains_str(SPACE)) {
        return Err(refuse(None, "these tokens are subwords; give the model's SentencePiece file too"));
    }
    if is_common(|name| name.ends_with(b"@@") || name.starts_with(b"##") || name.starts_with("Ġ".as_bytes()))
    {
        return Err(refuse(
            None,
            "these subwords are not SentencePiece's, which are the only kind supported",
        ));
    }
    Vocabulary::new(names)
}
