//! What `translate` and `neighbors` share: words in, ranked lines out.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::path::Path;

use bstr::{BString, ByteSlice};
use palama::formats::{MAX_LINE_LENGTH, open_text};
use palama::{Answer, Article, Error, Files, Origin, ScoredWord, Vocabulary};
use serde_json::json;

use super::console::Console;
use super::failure::Outcome;

/// The most results that are held at once, which bounds memory however long the input is.
const RESULTS_PER_BATCH: usize = 1 << 18;
/// Only so many unknown words get near spellings, since each takes a pass over the vocabulary.
const SPELLING_HINTS: usize = 1000;
const ENTRY_TRANSLATIONS: usize = 3;

#[derive(clap::Args)]
pub struct Query {
    /// The words or terms to look up [default: one per line from standard input]
    #[arg(value_name = "WORD")]
    words: Vec<OsString>,
    /// Results per word
    #[arg(short, value_name = "N")]
    k: Option<NonZeroUsize>,
    /// Print a JSON object per word
    #[arg(long)]
    json: bool,
}

impl Query {
    /// Fails if the answers would be written into the file that is `searched`, or into the list of words.
    pub fn check_files(&self, searched: &Path) -> Outcome {
        let files = Files::new().reads([searched]).reads(self.words.is_empty().then_some("-"));
        Ok(files.writes(["-"]).check()?)
    }

    /// Prints what `search` finds for each word. Words outside the `vocabulary` are named on stderr
    /// and do not stop the others; it is an error only if no word has an answer.
    pub fn answer<'a>(
        &self,
        vocabulary: &Vocabulary,
        default_k: usize,
        console: &Console,
        is_known: impl Fn(&ScoredWord) -> bool,
        search: impl Fn(&[BString], usize) -> palama::Result<Vec<Answer<'a>>>,
    ) -> Outcome {
        let k = self.k.map_or(default_k, NonZeroUsize::get);
        let mut out = console.stdout();
        let (mut known, mut unknown) = (0, 0);
        let answer = |words: &[BString]| -> Outcome {
            for (word, Answer { origin, results }) in words.iter().zip(search(words, k)?) {
                let note = format_args!("note: \"{word}\" is not in the vocabulary");
                match origin {
                    Origin::Subwords => {
                        console.say(format_args!("{note}; its vector comes from its subwords"))
                    }
                    Origin::Unknown if unknown >= SPELLING_HINTS => console.warn(note),
                    Origin::Unknown => console.warn(format_args!("note: {}", vocabulary.unknown(word))),
                    _ => {}
                }
                *(if origin == Origin::Unknown { &mut unknown } else { &mut known }) += 1;
                if self.json {
                    let results = results.iter().map(|found| {
                        let mut result = json!({"word": found.word.to_string(), "score": found.score});
                        is_known(found).then(|| result["known"] = true.into());
                        result
                    });
                    writeln!(
                        out,
                        "{}",
                        json!({"word": word.to_string(), "origin": origin, "results": results.collect::<Vec<_>>()})
                    )?;
                    continue;
                }
                for found in results {
                    [word.as_slice(), b"\t", found.word]
                        .into_iter()
                        .try_for_each(|part| out.write_all(part))?;
                    writeln!(out, "\t{:.4}", found.score)?;
                }
            }
            Ok(out.flush()?)
        };
        self.for_each_batch(k, answer)?;
        check_answered(known, unknown)
    }

    /// Like [`answer`](Self::answer), for whole entries.
    pub fn show_entries(
        &self,
        vocabulary: &Vocabulary,
        console: &Console,
        search: impl Fn(&[BString], usize) -> palama::Result<Vec<Option<Article>>>,
    ) -> Outcome {
        let k = self.k.map_or(ENTRY_TRANSLATIONS, NonZeroUsize::get);
        let mut out = console.stdout();
        let (mut known, mut unknown) = (0, 0);
        self.for_each_batch(k, |words| {
            for (word, article) in words.iter().zip(search(words, k)?) {
                *(if article.is_none() { &mut unknown } else { &mut known }) += 1;
                if article.is_none() && unknown <= SPELLING_HINTS {
                    console.warn(format_args!("note: {}", vocabulary.unknown(word)));
                }
                if self.json {
                    writeln!(out, "{}", json!({"word": word.to_string(), "entry": article}))?;
                } else if let Some(article) = article {
                    writeln!(out, "{article}")?;
                }
            }
            Ok(out.flush()?)
        })?;
        check_answered(known, unknown)
    }

    fn for_each_batch(&self, k: usize, mut answer: impl FnMut(&[BString]) -> Outcome) -> Outcome {
        if self.words.is_empty() {
            return for_each_batch_of_stdin(RESULTS_PER_BATCH.div_ceil(k.max(32)), &mut answer);
        }
        answer(&self.words.iter().map(|word| word.as_encoded_bytes().into()).collect::<Vec<_>>())
    }
}

fn check_answered(known: usize, unknown: usize) -> Outcome {
    if known == 0 && unknown > 0 {
        return Err(Error::Invalid("none of the words is in the vocabulary, or has a vector".into()).into());
    }
    Ok(())
}

/// Passes on the lines that have arrived, so that a person or a program can ask one word at a time.
fn for_each_batch_of_stdin(batch: usize, answer: &mut impl FnMut(&[BString]) -> Outcome) -> Outcome {
    let mut input = BufReader::with_capacity(1 << 16, open_text("-")?);
    let (mut words, mut line, mut number) = (Vec::new(), Vec::new(), 1);
    loop {
        let arrived = input.fill_buf()?;
        let (end, is_last) = (arrived.find_byteset(b"\r\n"), arrived.is_empty());
        let length = end.map_or(arrived.len(), |end| end + 1);
        line.extend_from_slice(&arrived[..length]);
        input.consume(length);
        if line.len() - usize::from(end.is_some()) > MAX_LINE_LENGTH {
            answer(&words)?;
            let message = format!("line {number} of standard input is longer than {MAX_LINE_LENGTH} bytes");
            return Err(Error::Invalid(message).into());
        }
        if end.is_some() || is_last {
            words.extend(Some(line.trim_ascii().as_bstr().to_owned()).filter(|word| !word.is_empty()));
            number += usize::from(line.ends_with(b"\n"));
            line.clear();
        }
        if words.len() == batch || (!words.is_empty() && input.buffer().find_byteset(b"\r\n").is_none()) {
            answer(&std::mem::take(&mut words))?;
        }
        if is_last {
            return Ok(());
        }
    }
}
