//! The NUIG system that takes a word's nearest neighbours in an alignment as its translations.

use std::collections::BTreeMap;
use std::path::Path;

use bstr::ByteSlice;

use super::dictionary::tidy;
use super::names::language_key;
use super::{Dictionary, Graph, Pos, Translation, ranked};
use crate::error::ensure;
use crate::formats::conllu;
use crate::{Alignment, Context, Rating, Result, Retrieval, Side, Space};

const NEIGHBORS: usize = 10;

/// Translates the graph's words of the source language, and those of a treebank if there is one.
pub(super) fn infer(
    graph: &Graph,
    tags: [&str; 2],
    alignment: &Alignment,
    treebank: Option<&Path>,
    least: f32,
    context: &Context,
) -> Result<Dictionary> {
    ensure!(
        alignment.verdict().rating != Rating::Failed,
        "the alignment failed, so its neighbours are no translations"
    );
    let translator =
        alignment.translator(source_side(graph, tags, alignment)?).with_retrieval(Retrieval::Nearest);
    let mut tagged = treebank.map(|path| conllu::read(path, context)).transpose()?;
    tagged.iter_mut().flatten().for_each(|(word, _)| *word = tidy(word).into_owned());
    let nodes = match graph.find_language(tags[0]) {
        Err(_) if tagged.is_some() => 0..0,
        language => graph.nodes(language?),
    };
    let mut classes: BTreeMap<&str, u16> = BTreeMap::new();
    nodes.for_each(|node| *classes.entry(graph.word(node)).or_default() |= graph.pos(node).bit());
    classes.extend(tagged.iter().flatten().map(|(word, pos)| (word.as_str(), pos.bit())));
    let (sources, rows): (Vec<_>, Vec<usize>) = classes
        .into_iter()
        .filter_map(|(word, set)| Some(((word, set), translator.from().words().find(word)?)))
        .unzip();
    ensure!(!rows.is_empty(), "the alignment has none of the {} words", tags[0]);
    context.report("inferring", 0, 0)?;
    let ranking = translator.rows(&rows, NEIGHBORS, context)?;
    let mut translations = Vec::new();
    for ((source, set), matches) in sources.into_iter().zip(ranking.iter()) {
        for found in translator.to().name(matches)? {
            // The output is UTF-8, which a few words of published vectors are not.
            let Ok(target) = found.word.to_str() else { continue };
            translations.extend(Pos::each(set).map(|pos| Translation {
                source,
                target,
                pos,
                confidence: found.score,
            }));
        }
    }
    Ok(ranked(translations, least))
}

/// The side of the alignment that is in the first language: by its tags, or else by its words.
pub(super) fn source_side(graph: &Graph, tags: [&str; 2], alignment: &Alignment) -> Result<Side> {
    // Tags of different lengths, such as `pt` and `pt-BR`, may name one language.
    let contradicts = |space: &Space, tag: &str| {
        let key = language_key(tag);
        space.language().map(language_key).is_some_and(|own| own.len() == key.len() && own != key)
    };
    let known_words = |space: &Space, tag: &str| {
        let nodes = graph.find_language(tag).map_or(0..0, |language| graph.nodes(language));
        nodes.filter(|&node| space.words().find(graph.word(node)).is_some()).count()
    };
    let (source, target) = (alignment.source(), alignment.target());
    let fitting = [(Side::Target, [target, source]), (Side::Source, [source, target])]
        .into_iter()
        .filter(|(_, [from, to])| !contradicts(from, tags[0]) && !contradicts(to, tags[1]))
        .max_by_key(|(_, [from, to])| known_words(from, tags[0]) + known_words(to, tags[1]));
    fitting.map(|(side, _)| side).ok_or_else(|| {
        let own = [source, target].map(|space| space.language().unwrap_or("?")).join("-");
        crate::Error::Invalid(format!("the alignment is {own}, not {}", tags.join("-")))
    })
}
