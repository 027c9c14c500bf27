//! New dictionaries from existing ones: given A–B and B–C, infer A–C. `docs/infer.md` has the methods.
//!
//! [`from_folder`] does it all in one call. A [`Graph`] can also be built from memory, and asked again.
//!
//! ```
//! use palama::Context;
//! use palama::infer::{Dictionary, Graph, Options, Pos};
//!
//! let dictionary = |from: &str, to: &str, source, target| {
//!     ([from.into(), to.into()], Dictionary::from_iter([(source, target, Pos::Noun)]))
//! };
//! let known = vec![dictionary("en", "es", "bridge", "puente"), dictionary("fr", "es", "pont", "puente")];
//! let context = Context::new();
//! let inferred = Graph::new(known, &context)?.infer("en", "fr", &Options::default(), &context)?;
//! assert!(inferred.iter().any(|row| row.target == "pont" && row.confidence > 0.5));
//! # Ok::<(), palama::Error>(())
//! ```

mod auto;
mod capitals;
mod dictionary;
mod embedding;
mod explain;
mod folder;
mod graph;
mod lesson;
mod names;
mod oneta;
mod options;
mod pivot;
mod score;
mod svr;
mod swapped;
mod task;
mod walk;

use std::path::Path;

pub use crate::formats::pos::Pos;
pub use dictionary::{Dictionary, Translation};
pub use explain::{Route, Stop};
pub(crate) use folder::is_read_from_folder;
pub use graph::{Graph, MAX_LANGUAGES, MAX_ROWS};
pub use options::{Method, Options};
pub use score::{DEFAULT_THRESHOLD, Gold, Score};
pub use task::MAX_DEGREE;

use crate::error::ensure;
use crate::{Context, Result};
use graph::Node;
use oneta::Oneta;
use task::{Proposal, Task};

/// Reads the dictionaries in `folder`, except the pairs in `hide`, and infers the one from `from` to `to`.
pub fn from_folder(
    folder: impl AsRef<Path>,
    from: &str,
    to: &str,
    hide: &[String],
    options: &Options,
    context: &Context,
) -> Result<Dictionary> {
    options.check()?;
    Graph::open(folder, hide, context)?.infer(from, to, options, context)
}

impl Graph {
    /// Infers translations from one language to another: by source word, the most confident first.
    ///
    /// A dictionary that the graph has between the two is not used, neither as evidence nor to train on.
    pub fn infer(&self, from: &str, to: &str, options: &Options, context: &Context) -> Result<Dictionary> {
        options.check()?;
        let least = options.least_confidence();
        if let (Method::Embedding, Some(alignment)) = (options.method, &options.alignment) {
            return embedding::infer(self, [from, to], alignment, options.conllu.as_deref(), least, context);
        }
        let task = Task::new(self, self.find_pair(from, to)?);
        if self.has_dictionary(task.pair) {
            context.note(format!("the {} dictionary is not used to infer itself", self.pair_name(task.pair)));
        }
        task.check_chain()?;
        report_hubs(&task, context);
        let known = options.train.as_deref().map(names::parse_pair).transpose()?;
        let known = known.map(|[source, target]| self.find_pair(&source, &target)).transpose()?;
        let oneta = options.parallel.as_ref().map(|paths| Oneta::read(paths, context)).transpose()?;
        let proposals = match options.method {
            Method::Auto | Method::Embedding => auto::propose(&task, options, context)?,
            Method::Otic => pivot::otic(&task, options.pivot.as_deref(), context)?,
            Method::AllPivot | Method::Oneta => {
                let proposals = pivot::all_pivots(&task, context)?;
                match &oneta {
                    Some(oneta) => oneta.rescore(&task, proposals, context)?,
                    None => proposals,
                }
            }
            Method::GraphSvr | Method::OnetaSvr => svr::propose(&task, known, oneta.as_ref(), context)?,
        };
        ensure!(!proposals.is_empty(), "the dictionaries join no word of {from} to a word of {to}");
        Ok(ranked(self.translations(&proposals), least))
    }

    /// Names the nodes.
    fn translations(&self, proposals: &[Proposal]) -> Vec<Translation<'_>> {
        let translation = |&Proposal { nodes, confidence }: &Proposal| {
            let [source, target] = nodes.map(|node| self.word(node));
            Translation { source, target, pos: self.pos(nodes[0]), confidence }
        };
        proposals.iter().map(translation).collect()
    }
}

/// Rounds the confidences, so that a file scores as its rows do, and orders the rows that reach `least`.
fn ranked(mut rows: Vec<Translation>, least: f32) -> Dictionary {
    rows.iter_mut().for_each(|row| row.confidence = (row.confidence.clamp(0.0, 1.0) * 1e4).round() / 1e4);
    rows.retain(|row| row.confidence >= least);
    rows.sort_by(|a, b| a.source.cmp(b.source).then(b.confidence.total_cmp(&a.confidence)));
    rows.into_iter().collect()
}

fn report_hubs(task: &Task, context: &Context) {
    let graph = task.graph;
    let mut hubs = (0..graph.node_count() as Node).filter(|&node| task.links(node).len() > MAX_DEGREE);
    if let Some(hub) = hubs.next() {
        let (count, word, language) = (hubs.count() + 1, graph.word(hub), graph.tag(graph.language(hub)));
        context.note(format!(
            "paths avoid words with over {MAX_DEGREE} translations: {count}, such as \"{word}\" ({language})"
        ));
    }
}
