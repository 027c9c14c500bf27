//! What a comparison is to run.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::ensure;
use crate::formats::open_text;
use crate::names::Reserved;
use crate::{Effort, Error, Method, Result, Retrieval, Start, Step};

/// The step that takes its alphas from the task, or else from the grid.
const OPEN_ORDER: &str = "order";
const MAX_SIZE: u64 = 1 << 20;

/// The systems of the English–Sinhala study's main table (Liyanage 2022).
const STUDY: [(Method, &str); 7] = [
    (Method::VecMap, "none"),
    (Method::VecMap, "ppa-pca-ppa"),
    (Method::VecMap, "order"),
    (Method::VecMap, "order ppa-pca-ppa"),
    (Method::VecMap, "ppa-pca-ppa order"),
    (Method::Iterative, "none"),
    (Method::Iterative, "order"),
];

/// Two languages' vectors with their dictionaries.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    /// What the results are listed under; the vectors' file names unless given.
    pub name: Option<String>,
    /// The source vectors.
    pub source: PathBuf,
    /// The target vectors.
    pub target: PathBuf,
    /// The dictionary that scores the runs, and chooses nothing.
    pub test: PathBuf,
    /// The dictionary that the methods start from.
    pub dictionary: Option<PathBuf>,
    /// The dictionary that chooses the grid's winner. Without one, the verdict's measure of structure does.
    pub validation: Option<PathBuf>,
    /// The source's and the target's alpha in a bare `order` step. Without them the grid is searched.
    pub alphas: Option<[f64; 2]>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _reserved: Reserved,
}

/// Every method after every pipeline, with every seed, on every task.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    /// The pairs of languages.
    #[serde(rename = "pair")]
    pub tasks: Vec<Task>,
    /// The methods. If there are none and `study` is off: `auto`, `vecmap` and `procrustes`.
    pub methods: Vec<Method>,
    /// Each is `none`, steps for both languages, or `SOURCE STEPS / TARGET STEPS`.
    pub pipelines: Vec<String>,
    /// Also run the study's seven systems.
    pub study: bool,
    /// Runs per system, with the seeds 0, 1 and so on.
    pub seeds: u16,
    /// Where the first pairs come from in a task that has no dictionary.
    pub start: Start,
    /// How much work the methods do.
    pub effort: Effort,
    /// Whether methods induce further pairs.
    pub self_learning: bool,
    /// How translations are ranked.
    pub retrieval: Retrieval,
    /// Read only this many words of each language.
    pub limit: Option<usize>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _reserved: Reserved,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            tasks: Vec::new(),
            methods: Vec::new(),
            pipelines: Vec::new(),
            study: false,
            seeds: 1,
            start: Start::Own,
            effort: Effort::Quick,
            self_learning: true,
            retrieval: Retrieval::Csls,
            limit: None,
            _reserved: Default::default(),
        }
    }
}

impl Plan {
    /// Reads a TOML file with this struct's keys and a `[[pair]]` table per task.
    /// Its paths are relative to the working directory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut text) = (path.as_ref(), String::new());
        open_text(path)?.take(MAX_SIZE + 1).read_to_string(&mut text).map_err(Error::io(path))?;
        ensure!(text.len() as u64 <= MAX_SIZE, "{}: a plan holds at most {MAX_SIZE} bytes", path.display());
        toml::from_str(&text).map_err(|error| Error::format(path, None, error.to_string()))
    }

    /// Each method with its pipeline.
    pub(super) fn systems(&self) -> Vec<(Method, &str)> {
        let usual = [Method::Auto, Method::VecMap, Method::Procrustes];
        let methods = if self.methods.is_empty() && !self.study { &usual[..] } else { &self.methods };
        let given = self.pipelines.iter().map(String::as_str);
        let pipelines: Vec<&str> = given.chain(self.pipelines.is_empty().then_some("none")).collect();
        let product = methods.iter().flat_map(|&method| pipelines.iter().map(move |&steps| (method, steps)));
        STUDY.into_iter().filter(|_| self.study).chain(product).collect()
    }
}

impl Task {
    pub(super) fn label(&self) -> String {
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        self.name.clone().unwrap_or_else(|| format!("{} {}", name(&self.source), name(&self.target)))
    }
}

fn names(steps: &str) -> impl Iterator<Item = &str> {
    steps.split([' ', ',', '/']).filter(|name| !["", "none"].contains(name))
}

/// Whether a pipeline leaves its alphas open.
pub(super) fn needs_alphas(pipeline: &str) -> bool {
    names(pipeline).any(|name| name == OPEN_ORDER)
}

/// The source's and the target's steps.
pub(super) fn steps(pipeline: &str, alphas: [f64; 2]) -> Result<[Vec<Step>; 2]> {
    ensure!(pipeline.matches('/').count() <= 1, "\"{pipeline}\" has steps for more than two languages");
    let (source, target) = pipeline.split_once('/').unwrap_or((pipeline, pipeline));
    let parse = |steps, alpha| -> Result<Vec<Step>> {
        names(steps)
            .map(|name| if name == OPEN_ORDER { Ok(Step::Order(alpha)) } else { name.parse() })
            .collect()
    };
    Ok([parse(source, alphas[0])?, parse(target, alphas[1])?])
}
