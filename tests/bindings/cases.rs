//! Answers the cases on standard input through the Rust API; `cases.sh` describes them.

use palama::corpus::{CleanOptions, TrainOptions, clean, train};
use palama::formats::read_lines;
use palama::sentences::{MineOptions, align_words, mine};
use palama::*;

fn print(word: &str, found: palama::Result<Vec<ScoredWord>>) -> palama::Result<()> {
    match found {
        Err(palama::Error::UnknownWord(_)) => {}
        found => found?.iter().for_each(|found| println!("{word}\t{}\t{:.4}", found.word, found.score)),
    }
    Ok(())
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let context = Context::new();
    let (mut spaces, mut dictionary, mut model) = (Vec::new(), Lexicon::default(), None);
    for line in std::io::stdin().lines() {
        match (&line?.split('\t').collect::<Vec<_>>()[..], &model) {
            (&["open", source, target, pairs], _) => {
                (spaces, dictionary) =
                    (vec![Space::open(source)?, Space::open(target)?], Lexicon::open(pairs)?);
            }
            (&["align", method, seed, effort, source_steps, target_steps], _) => {
                let mut options =
                    AlignOptions::default().with_method(method.parse()?).with_seed(seed.parse()?);
                options.dictionary = Some(dictionary.clone());
                options.effort = Some(effort.parse()?);
                options.steps = [Step::parse_list(source_steps)?, Step::parse_list(target_steps)?];
                options.self_learning = false;
                options.keep_failed = true;
                let aligned = model.insert(palama::align(&spaces[0], &spaces[1], &options, &context)?);
                println!("{}", serde_json::to_string(aligned.report())?);
            }
            (&["translate", side, retrieval, k, word], Some(model)) => {
                print(
                    word,
                    model.translator(side.parse()?).with_retrieval(retrieval.parse()?).word(word, k.parse()?),
                )?;
            }
            (&["neighbors", side, k, word], _) => {
                print(word, spaces[side.parse::<Side>()? as usize].neighbors(word, k.parse()?))?;
            }
            (&["evaluate", side, retrieval], Some(model)) => {
                let translator = model.translator(side.parse()?).with_retrieval(retrieval.parse()?);
                let scores = palama::evaluate(&translator, &dictionary, &context)?;
                println!(
                    "{:.6}\t{:.6}\t{:.6}\t{:.6}\t{:.6}",
                    scores.p_at_1, scores.p_at_5, scores.p_at_10, scores.mrr, scores.coverage
                );
            }
            (&["process", steps, output], _) => {
                Transform::fit(&Step::parse_list(steps)?, spaces[0].vectors(), &context)?.save(output)?;
            }
            (&["clean", text, output], _) => {
                let options = CleanOptions { scripts: Some("latin".parse()?), ..Default::default() };
                clean(&[text], output, &options, &context)?;
            }
            (&["train", corpus, output], _) => {
                let options = TrainOptions { dimension: 16, min_count: 1, ..Default::default() };
                train(&[corpus], &options, &Context::new().with_threads(1))?.save(output)?;
            }
            (&["learn", source, target], _) => {
                let mut texts = Texts::new([None; 2]);
                texts.add_parallel(&[source, target]);
                let learned = learn(&texts, &Default::default(), &Context::new().with_threads(1))?;
                println!("{}", model.insert(learned).verdict().rating);
            }
            (&["revise", decisions], Some(old)) => {
                model = Some(revise(old, &Lexicon::open(decisions)?, &context)?)
            }
            (case, model) => ask(model.as_ref().ok_or("there is no model yet")?, case, &context)?,
        }
    }
    Ok(())
}

fn ask(model: &Alignment, case: &[&str], context: &Context) -> Outcome {
    let (translator, lines) = (model.translator(Side::Source), |path| read_lines(path, context));
    match *case {
        ["origin", word] => {
            let answer = &translator.words(&[word], 1, context)?[0];
            println!("{}", translator.origin(answer, &answer.results[0]));
        }
        ["entry", word] => {
            let entry = translator.entries(&[word], 1, context)?.remove(0).ok_or("no entry")?;
            let best = &entry.translations[0];
            let quoted = best.example.clone().and_then(|example| example.source).ok_or("no example")?;
            println!(
                "{}\t{}\t{}\t{}\t{quoted}",
                entry.headword, entry.forms[0].word, best.headword, best.pos
            );
        }
        ["through", second, word] => {
            print(word, Pivot::new(model, &Alignment::open(second)?)?.word(word, 2))?
        }
        ["lexicon", top, output] => {
            model
                .lexicon(&Selection { top: Some(top.parse()?), ..Default::default() }, context)?
                .save(output)?;
        }
        ["export", best, output] => {
            export(
                model,
                output,
                &ExportOptions { best: Some(best.parse()?), ..Default::default() },
                context,
            )?;
        }
        ["pages", report, review] => {
            write_report(model, report, &Default::default(), context)?;
            write_review(model, review, &ReviewOptions { questions: 20, ..Default::default() }, context)?;
        }
        ["mine", source, target] => {
            for pair in
                mine(Some(model), [&lines(source)?, &lines(target)?], &MineOptions::default(), context)?
            {
                println!("{:.4}\t{}\t{}", pair.score, pair.source + 1, pair.target + 1);
            }
        }
        ["links", source, target] => {
            for links in align_words(model, Side::Source, [&lines(source)?, &lines(target)?], context)? {
                println!("{}", links.iter().map(|[i, j]| format!("{i}-{j}")).collect::<Vec<_>>().join(" "));
            }
        }
        _ => return Err(format!("unknown case {case:?}").into()),
    }
    Ok(())
}
