//! The one list of the options that C, C++, Java and Python can set.

use super::reader::{Reader, Setting};
use crate::corpus::{CleanOptions, TrainOptions};
use crate::*;

/// Makes each field an option of its own name, or of the one after `as`, and leaves out those after `;`.
/// A field that is not listed does not compile.
macro_rules! declare {
    ($($kind:ty { $($field:ident $(as $name:literal)?),+ $(; $($unnamed:ident),+)? })+) => {$(
        impl Setting for $kind {
            fn read(&mut self, prefix: &str, reader: &mut Reader) -> Result<()> {
                let Self { $($field,)+ $($($unnamed: _,)+)? } = self;
                $($field.read(&[prefix, [$($name,)? stringify!($field)][0]].concat(), reader)?;)+
                Ok(())
            }
        }
    )+};
}

declare! {
    AlignOptions {
        method, dictionary, seed, self_learning, identical, structure_only, fix_target, keep_failed, steps,
        start, effort, scratch_folder, encoder
    }
    CleanOptions { scripts as "script", language, keep_numerals, keep_case, keep_duplicates; _reserved }
    ExportOptions {
        format, selection as "", tokens as "", always, languages as "language", through, best, sort, forms,
        names, function_words; _reserved
    }
    GlossaryOptions { size as "best", k, min_confidence, order as "sort", names, function_words; _reserved }
    infer::Options { method, threshold, pivot, train, parallel, alignment, conllu, encoder; _reserved }
    LearnOptions<'_> { dictionary, limit, output, keep_failed, no_examples, seed, encoder; vectors, _reserved }
    sentences::MineOptions {
        from as "reverse", min_score, sentences, line_numbers, source_language, target_language;
        features, _reserved
    }
    ReadOptions { limit, access, word_list; _reserved }
    ReportOptions { from as "reverse", test, seed; _reserved }
    ReviewOptions { from as "reverse", questions, words; _reserved }
    Selection { from as "reverse", k, min_confidence, mutual, top, words; _reserved }
    ShortlistOptions { selection as "", tokens as "", always; _reserved }
    TokenFiles { vocabulary, sentencepiece as "spm"; _reserved }
    TrainOptions {
        model, cbow, dimension, window, epochs, min_count, negatives, sample, learning_rate, ngrams, seed;
        _reserved
    }
    WriteOptions { values; format, digits, _reserved }
}
