//! Splitting words as a SentencePiece model does (Kudo and Richardson 2018), unigram or BPE.

mod normalizer;
mod protobuf;
mod symbols;

use std::io::Read;
use std::path::Path;

use bstr::BString;
use normalizer::Normalizer;
use protobuf::Message;
use symbols::Symbols;

use crate::formats::open_bytes;
use crate::{Error, Result, Vocabulary};

/// What stands for a space in a piece.
pub(super) const SPACE: &str = "\u{2581}";
/// The largest published models take under 10 MB.
const MAX_SIZE: u64 = 1 << 27;
/// SentencePiece's own bound on a piece, in characters, is 512; its default is 16.
const MAX_PIECE_LENGTH: usize = 64;
/// How much less likely than the rarest piece a character is that no piece holds.
const UNKNOWN_PENALTY: f32 = 10.0;
/// A user-defined symbol scores this for each byte after its first, and so beats any split of it.
const SYMBOL_BONUS: f32 = 0.1;

// The numbers of `sentencepiece_model.proto`.
const MODEL_PIECES: u64 = 1;
const MODEL_TRAINER: u64 = 2;
const MODEL_NORMALIZER: u64 = 3;
const PIECE_TEXT: u64 = 1;
const PIECE_SCORE: u64 = 2;
const PIECE_KIND: u64 = 3;
const TRAINER_ALGORITHM: u64 = 3;
const TRAINER_SPACE_AS_SUFFIX: u64 = 24;
const TRAINER_BYTE_FALLBACK: u64 = 35;
const NORMALIZER_RULES: u64 = 2;
const KIND_NORMAL: u64 = 1;
const KIND_USER_DEFINED: u64 = 4;
const UNIGRAM: u64 = 1;
const BPE: u64 = 2;

pub(super) struct SentencePiece {
    names: Vocabulary,
    /// `None` for control symbols and other pieces that text is never split into.
    scores: Vec<Option<f32>>,
    unknown_score: f32,
    algorithm: u64,
    space_as_suffix: bool,
    byte_fallback: bool,
    normalizer: Normalizer,
    symbols: Symbols,
}

impl SentencePiece {
    pub fn open(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        open_bytes(path)?.take(MAX_SIZE).read_to_end(&mut bytes).map_err(Error::io(path))?;
        let remedy = "this is not a unigram or BPE SentencePiece model; such a file ends in .model or .spm";
        Self::parse(&bytes).ok_or_else(|| Error::format(path, None, remedy))
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let model = Message::parse(bytes)?;
        let trainer = Message::parse(model.bytes(MODEL_TRAINER))?;
        let (mut names, mut scores) = (Vec::new(), Vec::new());
        let (mut symbols, mut least) = (Symbols::default(), None);
        for piece in model.repeated(MODEL_PIECES) {
            let piece = Message::parse(piece)?;
            let score = piece.bytes(PIECE_SCORE).try_into().map_or(0.0, f32::from_le_bytes);
            let kind = piece.number(PIECE_KIND).unwrap_or(KIND_NORMAL);
            let text = piece.bytes(PIECE_TEXT);
            names.push(text);
            scores.push(match kind {
                KIND_NORMAL => {
                    least = Some(score.min(least.unwrap_or(score)));
                    Some(score)
                }
                KIND_USER_DEFINED => {
                    symbols.add(str::from_utf8(text).ok()?);
                    Some(SYMBOL_BONUS * text.len().saturating_sub(1) as f32)
                }
                _ => None,
            });
        }
        Some(Self {
            names: Vocabulary::new(names).ok()?,
            unknown_score: least? - UNKNOWN_PENALTY,
            scores,
            symbols,
            algorithm: Some(trainer.number(TRAINER_ALGORITHM).unwrap_or(UNIGRAM))
                .filter(|algorithm| [UNIGRAM, BPE].contains(algorithm))?,
            space_as_suffix: trainer.number(TRAINER_SPACE_AS_SUFFIX) == Some(1),
            byte_fallback: trainer.number(TRAINER_BYTE_FALLBACK) == Some(1),
            normalizer: Normalizer::parse(
                Message::parse(model.bytes(MODEL_NORMALIZER))?.bytes(NORMALIZER_RULES),
            )?,
        })
    }

    pub fn names(&self) -> &Vocabulary {
        &self.names
    }

    /// The pieces of a word, with the space that parts it from its neighbour or without.
    pub fn encode(&self, word: &[u8], spaced: bool) -> Vec<BString> {
        let normal = self.normalizer.apply(word, &self.symbols);
        let mut text = normal.split(' ').filter(|part| !part.is_empty()).collect::<Vec<_>>().join(SPACE);
        if spaced && !text.is_empty() {
            text.insert_str(if self.space_as_suffix { text.len() } else { 0 }, SPACE);
        }
        let starts: Vec<usize> = text.char_indices().map(|(start, _)| start).chain([text.len()]).collect();
        let cuts = if self.algorithm == BPE { self.merge(&text) } else { self.likeliest(&text, &starts) };
        let mut pieces = Vec::new();
        for piece in cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]) {
            if self.byte_fallback && self.score(piece).is_none() {
                pieces.extend(piece.bytes().map(|byte| BString::from(format!("<0x{byte:02X}>"))));
            } else {
                pieces.push(piece.into());
            }
        }
        pieces
    }

    fn score(&self, piece: &str) -> Option<f32> {
        self.scores[self.names.find_exact(piece)?]
    }

    /// Joins the neighbours that make the best piece, the leftmost among equals, until none do.
    /// User-defined symbols are whole from the start, and join nothing.
    fn merge(&self, text: &str) -> Vec<usize> {
        let (mut cuts, mut is_fixed) = (vec![0], vec![false; text.len() + 1]);
        let mut start = 0;
        while let Some(letter) = text[start..].chars().next() {
            let symbol = self.symbols.longest(&text.as_bytes()[start..]);
            let end = start + symbol.unwrap_or(letter.len_utf8());
            is_fixed[start] |= symbol.is_some();
            is_fixed[end] = symbol.is_some();
            cuts.push(end);
            start = end;
        }
        loop {
            let joins = (1..).zip(cuts.windows(3)).filter(|(_, span)| !is_fixed[span[1]]);
            let scored = joins.filter_map(|(cut, span)| Some((cut, self.score(&text[span[0]..span[2]])?)));
            let Some((cut, _)) = scored.reduce(|best, next| if next.1 > best.1 { next } else { best }) else {
                return cuts;
            };
            cuts.remove(cut);
        }
    }

    /// The cuts whose pieces have the highest total score, by Viterbi's algorithm.
    fn likeliest(&self, text: &str, starts: &[usize]) -> Vec<usize> {
        let mut best = vec![(0.0, 0)];
        for end in 1..starts.len() {
            let paths = (end.saturating_sub(MAX_PIECE_LENGTH)..end).filter_map(|start| {
                let unknown = (start + 1 == end).then_some(self.unknown_score);
                Some((best[start].0 + self.score(&text[starts[start]..starts[end]]).or(unknown)?, start))
            });
            let path = paths.reduce(|best, next| if next.0 > best.0 { next } else { best });
            best.push(path.unwrap_or_default());
        }
        let backwards = std::iter::successors(Some(starts.len() - 1), |&end| (end > 0).then(|| best[end].1));
        let mut cuts: Vec<usize> = backwards.map(|position| starts[position]).collect();
        cuts.reverse();
        cuts
    }
}
