//! Opening a file, a pipe or standard input, gzipped or not.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

use super::detect::mistaken_file;
use crate::{Context, Error, Result};

/// The longest line, in bytes, of a vector file, a word list or a dictionary.
pub const MAX_LINE_LENGTH: usize = 1 << 20;
/// How many times its size a gzip stream may expand to, beyond its first 64 MiB.
/// Vectors and text expand 2 to 10 times.
pub const MAX_EXPANSION: usize = 200;
pub(super) const FREE_EXPANSION: usize = 64 << 20;
/// Small enough that a block and what is made of it stay in cache.
const BLOCK_LENGTH: usize = 1 << 18;
const BUFFER_LENGTH: usize = 1 << 15;
const GZIP_MAGIC: [u8; 3] = [0x1f, 0x8b, 8];

/// What is said of a line beyond [`MAX_LINE_LENGTH`].
pub(super) fn long_line() -> String {
    format!("the line is longer than {MAX_LINE_LENGTH} bytes")
}

type Stream = Box<dyn Read + Send>;

/// The content of a file, decompressed if need be.
pub struct Input {
    reader: BufReader<Stream>,
    meter: Meter,
    compressed: bool,
}

/// How far into its file an [`Input`] is, counted before decompression.
#[derive(Clone)]
pub(crate) struct Meter {
    position: Arc<AtomicUsize>,
    /// 0 for a pipe.
    size: usize,
}

impl Meter {
    fn position(&self) -> usize {
        self.position.load(Ordering::Relaxed)
    }

    /// Reports the position as progress, and fails if the job has been cancelled.
    pub fn report(&self, stage: &'static str, context: &Context) -> Result<()> {
        context.report(stage, self.position(), self.size)
    }
}

/// Opens `path`, or standard input for `-`. Gzip is recognised by content and undone.
pub fn open_bytes(path: impl AsRef<Path>) -> Result<Input> {
    let path = path.as_ref();
    let open = || {
        let (stream, size): (Stream, u64) = if path == Path::new("-") {
            (Box::new(io::stdin()), 0)
        } else {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            (Box::new(file), if metadata.is_file() { metadata.len() } else { 0 })
        };
        let meter = Meter { position: Arc::default(), size: size as usize };
        let reader = buffered(Metered(stream, meter.clone()));
        let (head, raw) = Input { reader, meter, compressed: false }.peek(GZIP_MAGIC.len())?;
        if head != GZIP_MAGIC {
            return Ok(raw);
        }
        let gzip =
            Gunzip { decoder: Some(GzDecoder::new(raw.reader)), meter: raw.meter.clone(), produced: 0 };
        Ok(Input { reader: buffered(gzip), meter: raw.meter, compressed: true })
    };
    open().map_err(Error::io(path))
}

/// Like [`open_bytes`], for text: a byte-order mark is dropped, and UTF-16 that has one becomes
/// UTF-8. All other bytes pass unchanged, valid or not.
pub fn open_text(path: impl AsRef<Path>) -> Result<Input> {
    let input = open_bytes(path)?;
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input.reader);
    Ok(Input { reader: buffered(decoded), ..input })
}

/// Like [`open_text`], but a document, an archive or the like is refused by name.
pub(crate) fn open_plain_text(path: &Path) -> Result<Input> {
    let (head, input) = open_text(path)?.peek(BUFFER_LENGTH).map_err(Error::io(path))?;
    mistaken_file(&head).map_or(Ok(input), |mistake| Err(Error::format(path, None, mistake)))
}

/// Whether [`open_text`] would take the start of this text for a byte-order mark or for gzip.
pub(super) fn starts_with_mark(text: &[u8]) -> bool {
    [&GZIP_MAGIC[..], "\u{feff}".as_bytes(), b"\xff\xfe", b"\xfe\xff"]
        .iter()
        .any(|mark| text.starts_with(mark))
}

fn buffered(stream: impl Read + Send + 'static) -> BufReader<Stream> {
    BufReader::with_capacity(BUFFER_LENGTH, Box::new(stream))
}

impl Input {
    pub(crate) fn meter(&self) -> Meter {
        self.meter.clone()
    }

    /// Whether the content lies in a file as it is, so that it can be mapped.
    pub(crate) fn is_plain_file(&self) -> bool {
        self.meter.size > 0 && !self.compressed
    }

    /// Up to `length` of the next bytes, and an input that still starts with them.
    pub(crate) fn peek(mut self, length: usize) -> io::Result<(Vec<u8>, Self)> {
        let mut head = Vec::new();
        self.by_ref().take(length as u64).read_to_end(&mut head)?;
        let reader = buffered(Cursor::new(head.clone()).chain(self.reader));
        Ok((head, Self { reader, ..self }))
    }

    /// Reads through the next `end` byte, or through one byte more than `most` if that comes first.
    pub(crate) fn read_through(&mut self, end: u8, most: usize, into: &mut Vec<u8>) -> io::Result<usize> {
        self.take(most as u64 + 1).read_until(end, into)
    }

    /// The rest in blocks. Each ends with a line or, in one longer than [`MAX_LINE_LENGTH`], a word.
    pub(crate) fn blocks(self) -> impl Iterator<Item = io::Result<Vec<u8>>> + Send {
        let mut unread = Some(self);
        std::iter::from_fn(move || {
            let mut input = unread.take()?;
            let mut block = Vec::with_capacity(BLOCK_LENGTH + BUFFER_LENGTH);
            let read = input.by_ref().take(BLOCK_LENGTH as u64).read_to_end(&mut block);
            let read = read.and_then(|_| input.read_through(b'\n', MAX_LINE_LENGTH, &mut block));
            let read = read.and_then(|count| match count > MAX_LINE_LENGTH && !block.ends_with(b"\n") {
                true => input.read_through(b' ', MAX_LINE_LENGTH, &mut block),
                false => Ok(count),
            });
            unread = matches!(read, Ok(1..)).then_some(input);
            Some(read.map(|_| block))
        })
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.reader.consume(amount);
    }
}

struct Metered(Stream, Meter);

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.position.fetch_add(count, Ordering::Relaxed);
        Ok(count)
    }
}

struct Gunzip {
    /// Of the current member, until the last has ended.
    decoder: Option<GzDecoder<BufReader<Stream>>>,
    meter: Meter,
    produced: usize,
}

impl Gunzip {
    fn read_members(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let count = decoder.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            // Tapes and block devices pad a file with zeros, which gzip passes over too.
            let rest = decoder.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let is_last = rest.fill_buf()?.is_empty();
            self.decoder =
                self.decoder.take().filter(|_| !is_last).map(|ended| GzDecoder::new(ended.into_inner()));
        }
        Ok(0)
    }
}

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let refusal = |message| io::Error::new(io::ErrorKind::InvalidData, message);
        let count = self.read_members(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                refusal(format!("the gzip data is cut off or damaged ({error}); fetch the file again"))
            }
            _ => error,
        })?;
        self.produced += count;
        if self.produced.saturating_sub(FREE_EXPANSION) / MAX_EXPANSION > self.meter.position() {
            return Err(refusal(format!(
                "the gzip data expands more than {MAX_EXPANSION} times; if it is genuine, unpack it first"
            )));
        }
        Ok(count)
    }
}
