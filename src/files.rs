//! The files that a job reads and writes, and the rule that it replaces none that it reads.

use std::io::{ErrorKind, stdin, stdout};
use std::path::{Path, PathBuf};

use crate::compare::Plan;
use crate::store::{Destination, Identity, check_access, folder_of};
use crate::{Error, ExportFormat, ExportOptions, Result, WriteOptions, check_writable, formats, infer};

/// The files of a job, to be [checked](Self::check) before it starts.
///
/// A call that takes both inputs and outputs, such as [`export`](crate::export), checks them itself.
/// This is for a job of several calls.
///
/// ```
/// let files = palama::Files::new().reads(["Cargo.toml"]).writes(["./Cargo.toml"]);
/// assert!(matches!(files.check(), Err(palama::Error::Conflict(_))));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Files {
    inputs: Vec<PathBuf>,
    /// The inputs that the caller named, which must exist.
    named: Vec<PathBuf>,
    /// Folders of dictionaries.
    folders: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

impl Files {
    /// A job with no files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds inputs, from a list or an `Option`. `-` is standard input. A NumPy matrix brings its
    /// word list, and a folder its dictionaries, present and future.
    pub fn reads(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        for path in paths {
            let path = path.as_ref();
            self.named.push(path.to_owned());
            if let Ok(entries) = path.read_dir() {
                let paths = entries.flatten().map(|entry| entry.path());
                self.inputs.extend(paths.filter(|path| infer::is_read_from_folder(path)));
                self.folders.push(path.to_owned());
            } else {
                self.inputs.push(path.to_owned());
                self.inputs.extend(formats::lists_read_with(path));
            }
        }
        self
    }

    /// Adds documents, and all the files in folders of them but for stores.
    pub fn reads_documents(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        for path in paths {
            self.named.push(path.as_ref().to_owned());
            let files = formats::documents::files_under(path.as_ref()).into_iter();
            self.inputs
                .extend(files.filter(|file| file == path.as_ref() || !formats::has_extension(file, "plm")));
        }
        self
    }

    /// Adds outputs, from a list or an `Option`. `-` is standard output.
    pub fn writes(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.outputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds what saving a space as `path` writes. Fails if the name gives no format.
    pub fn writes_vectors(self, path: impl AsRef<Path>, options: &WriteOptions) -> Result<Self> {
        Ok(self.writes(options.files(path.as_ref())?))
    }

    /// Adds what an [`export`](crate::export) to `path` reads and writes.
    pub fn exports(self, path: impl AsRef<Path>, options: &ExportOptions) -> Result<Self> {
        let path = path.as_ref();
        let tokens = options.tokens.iter().flat_map(|files| [&files.vocabulary, &files.sentencepiece]);
        let files = self.reads(tokens.flatten());
        if matches!(options.format, ExportFormat::SourceVectors | ExportFormat::TargetVectors) {
            return files.writes_vectors(path, &WriteOptions::default());
        }
        let outputs = options.format.files(path);
        if let [first, second, ..] = &outputs[..] {
            Destination::require_file(path, options.format)?;
            if let Some(stranger) = outputs.iter().find(|file| file.exists())
                && !(first.exists() && second.exists())
            {
                return Err(Error::stranger(stranger, path));
            }
        }
        Ok(files.writes(outputs))
    }

    /// Adds what inferring a dictionary from `folder` reads.
    pub fn infers(self, folder: impl AsRef<Path>, options: &infer::Options) -> Self {
        self.reads([folder]).reads(options.parallel.iter().flatten()).reads(&options.conllu)
    }

    /// Adds what a comparison reads, and its journal.
    pub fn compares(self, plan: &Plan, journal: Option<&Path>) -> Self {
        plan.tasks.iter().fold(self.writes(journal), |files, task| {
            files
                .reads([&task.source, &task.target, &task.test])
                .reads(&task.dictionary)
                .reads(&task.validation)
        })
    }

    /// Fails with [`Error::Conflict`] if an output is an input or another output under any name, or
    /// would join an input folder. Fails too if an output cannot be written, or an input is missing.
    pub fn check(&self) -> Result<()> {
        let identify = |path| Some((Identity::of(path, stdin())?, path));
        let inputs: Vec<_> = self.inputs.iter().map(PathBuf::as_path).filter_map(identify).collect();
        let mut earlier = Vec::new();
        for output in &self.outputs {
            let refuse = |cause: String| {
                let name = if output == Path::new("-") { Path::new("standard output") } else { output };
                Err(Error::Conflict(format!("{} {cause}; choose another output", name.display())))
            };
            // A terminal or /dev/null can take any number of outputs.
            let Some(file) = Identity::of(output, stdout()).filter(|file| !file.is_device()) else {
                continue;
            };
            match inputs.iter().find(|(input, _)| file.is_file() && *input == file) {
                Some((_, input)) if input == output => return refuse("is one of the inputs".into()),
                Some((_, input)) => return refuse(format!("is one of the inputs, {}", input.display())),
                None if earlier.contains(&file) => return refuse("is given for two outputs".into()),
                None => earlier.push(file),
            }
            if let Some(folder) = self.folder_that_would_read(output) {
                return refuse(format!("would be read as a dictionary of {} next time", folder.display()));
            }
        }
        self.outputs.iter().try_for_each(|output| check_writable(output))?;
        self.named.iter().filter(|&path| path != Path::new("-")).try_for_each(|path| match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::io(path)(error)),
            _ => Ok(()),
        })
    }

    /// The folder of the first output that is a file, which is likelier than `TMPDIR` to have room.
    pub fn output_folder(&self) -> Option<PathBuf> {
        let file = self.outputs.iter().find_map(|output| Destination::file(output))?;
        let folder = folder_of(&file);
        check_access(folder).is_ok().then(|| folder.to_owned())
    }

    fn folder_that_would_read(&self, output: &Path) -> Option<&PathBuf> {
        let file = Destination::file(output).filter(|file| infer::is_read_from_folder(file))?;
        let home = Identity::of(folder_of(&file), stdin())?;
        self.folders.iter().find(|folder| Identity::of(folder, stdin()).as_ref() == Some(&home))
    }
}
