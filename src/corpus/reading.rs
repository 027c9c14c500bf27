//! Reading files and folders of documents on every thread, as blocks of paragraphs.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::damage::Damage;
use crate::formats::Input;
use crate::formats::documents::{self, Kind, plain};
use crate::runtime::pipeline;
use crate::{Context, Error, Result};

/// The bytes of a document's text that are worked on together.
const BLOCK_LENGTH: usize = 1 << 18;
/// The most files that a note names.
const NAMED_FILES: usize = 10;

/// A file that was not read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Its path.
    pub path: String,
    /// The cause and its remedy.
    pub reason: String,
}

/// Text with a paragraph a line.
#[derive(Clone, Copy)]
pub(super) struct Paragraphs<'a> {
    pub text: &'a [u8],
    /// If not, these are the lines of a plain file, which may be sentences already.
    pub is_prose: bool,
}

impl<'a> Paragraphs<'a> {
    /// In blocks that end with a line or, in one that is far too long, with a word.
    pub fn blocks(mut self) -> impl Iterator<Item = Self> + 'a {
        std::iter::from_fn(move || {
            let further = self.text.get(BLOCK_LENGTH..).filter(|further| further.len() > BLOCK_LENGTH / 2);
            let end = further.and_then(|further| {
                let near = &further[..further.len().min(4 * BLOCK_LENGTH)];
                let boundary = || near.iter().rposition(|&byte| byte & 0xc0 != 0x80)?.checked_sub(1);
                let within_line =
                    || near.rfind_byte(b' ').or_else(boundary).filter(|_| near.len() < further.len());
                near.find_byte(b'\n').or_else(within_line)
            });
            let (text, rest) = self.text.split_at(end.map_or(self.text.len(), |end| BLOCK_LENGTH + end + 1));
            self.text = rest;
            (!text.is_empty()).then_some(Self { text, ..self })
        })
    }
}

/// The files that have been read, and those that have not.
#[derive(Default)]
pub(super) struct Reading {
    pub kinds: BTreeMap<String, u64>,
    pub skipped: Vec<Skipped>,
}

enum Content {
    Lines(Vec<u8>),
    Whole(Input),
}

/// A file, or a block of a long one.
struct Piece<'a, T> {
    path: &'a Path,
    is_last: bool,
    content: Result<(Kind, T)>,
}

/// What has come of the file that is being read.
#[derive(Default)]
struct Progress {
    damage: Damage,
    has_text: bool,
    has_failed: bool,
}

impl Reading {
    /// Calls `work` on the blocks of a file or a folder, and `take` on the results in order, with whether
    /// each begins a document.
    pub fn read<T: Send>(
        &mut self,
        input: &Path,
        stage: &'static str,
        context: &Context,
        work: impl Fn(Paragraphs) -> T + Sync,
        mut take: impl FnMut(T, bool) -> Result<()> + Send,
    ) -> Result<()> {
        let (is_named, skipped_before) = (!input.is_dir(), self.skipped.len());
        let mut paths = Vec::new();
        for entry in if is_named { vec![Ok(input.to_owned())] } else { documents::entries(input) } {
            entry.map(|path| paths.push(path)).or_else(|error| self.skip(error, ""))?;
        }
        let (meter, done) = (OnceLock::new(), AtomicUsize::new(0));
        let pieces = paths.iter().flat_map(|path| {
            let opened = documents::open(path, is_named);
            opened.iter().filter(|_| is_named).for_each(|(_, input)| _ = meter.set(input.meter()));
            pieces(path, opened)
        });
        let (mut file, mut has_read, mut damaged) = (Progress::default(), false, Vec::new());
        let take = |Piece { path, is_last, content }: Piece<(Damage, Vec<T>)>| {
            let checked = content.and_then(|(kind, (damage, blocks))| {
                file.damage.add(damage);
                file.damage.check(is_last, path)?;
                match is_named || !is_last || file.has_text || !blocks.is_empty() {
                    true => Ok((kind, blocks)),
                    false => Err(Error::format(path, None, "this holds no running text")),
                }
            });
            match checked {
                _ if file.has_failed => {}
                Err(error) if is_named => return Err(error),
                Err(error) => {
                    self.skip(error, if file.has_text { "only its start was read: " } else { "" })?;
                    file.has_failed = true;
                }
                Ok((kind, blocks)) => {
                    for block in blocks {
                        take(block, !std::mem::replace(&mut file.has_text, true))?;
                    }
                    if is_last {
                        *self.kinds.entry(kind.name().into()).or_default() += 1;
                        has_read = true;
                        if file.damage.damaged_words > 0 {
                            damaged.push((path.to_owned(), file.damage.damaged_words));
                        }
                    }
                }
            }
            if is_last {
                file = Progress::default();
                done.fetch_add(1, Ordering::Relaxed);
            }
            Ok(ControlFlow::Continue(()))
        };
        let report = |_| match meter.get() {
            Some(meter) => meter.report(stage, context),
            None => context.report(stage, done.load(Ordering::Relaxed), paths.len()),
        };
        pipeline::run(pieces, |piece| piece.convert(&work), take, report, context)?;
        self.skipped[skipped_before..].sort_by(|a, b| a.path.cmp(&b.path));
        let notes = describe(&self.skipped[skipped_before..]);
        if !has_read {
            let causes: String = notes.iter().map(|note| format!("\n  {note}")).collect();
            return Err(Error::format(
                input,
                None,
                format!("the folder holds no document that can be read{causes}"),
            ));
        }
        notes.iter().for_each(|note| context.note(note));
        if let Some((worst, _)) = damaged.iter().max_by_key(|(_, words)| words) {
            let (words, worst) = (
                damaged.iter().map(|(_, words)| words).sum::<usize>(),
                printable(&worst.display().to_string()),
            );
            context.note(format!(
                "left out words that are not UTF-8: {words}, such as in {worst}; save the text as UTF-8"
            ));
        }
        Ok(())
    }

    /// Records the fault of a file, and returns any other.
    fn skip(&mut self, error: Error, opening: &str) -> Result<()> {
        let (path, reason) = match error {
            Error::Io { path, source } => (path, source.to_string()),
            Error::Format { path, message, .. } => (path, message),
            other => return Err(other),
        };
        self.skipped.push(Skipped { path: path.display().to_string(), reason: format!("{opening}{reason}") });
        Ok(())
    }
}

fn pieces<'a>(
    path: &'a Path,
    opened: Result<(Kind, Input)>,
) -> Box<dyn Iterator<Item = Piece<'a, Content>> + Send + 'a> {
    match opened {
        Ok((Kind::Text, input)) => Box::new(plain::blocks(input).map(move |(block, is_last)| {
            let content = block.map(|block| (Kind::Text, Content::Lines(block))).map_err(Error::io(path));
            Piece { path, is_last, content }
        })),
        whole => {
            let content = whole.map(|(kind, input)| (kind, Content::Whole(input)));
            Box::new(std::iter::once(Piece { path, is_last: true, content }))
        }
    }
}

impl<'a> Piece<'a, Content> {
    fn convert<T>(self, work: impl Fn(Paragraphs) -> T) -> Piece<'a, (Damage, Vec<T>)> {
        let Self { path, is_last, content } = self;
        let content = content.and_then(|(kind, content)| {
            let (damage, (text, is_prose)) = match content {
                Content::Lines(block) => (Damage::of(&block), plain::unwrapped(block)),
                Content::Whole(input) => {
                    let text = documents::paragraphs(kind, path, input)?;
                    (Damage::of(&text).without_line(), (text, true))
                }
            };
            let text = if text.trim_ascii().is_empty() { &[] } else { &text[..] };
            Ok((kind, (damage, Paragraphs { text, is_prose }.blocks().map(work).collect())))
        });
        Piece { path, is_last, content }
    }
}

fn printable(path: &str) -> String {
    path.replace(char::is_control, "?")
}

/// A line for each reason, with the first few of its files.
fn describe(skipped: &[Skipped]) -> Vec<String> {
    let mut groups = BTreeMap::<&str, Vec<String>>::new();
    for file in skipped {
        groups.entry(&file.reason).or_default().push(printable(&file.path));
    }
    let describe = |(reason, paths): (&str, Vec<String>)| {
        let (named, others) = paths.split_at(paths.len().min(NAMED_FILES));
        let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        format!("skipped {}{more}: {reason}", named.join(", "))
    };
    groups.into_iter().map(describe).collect()
}
