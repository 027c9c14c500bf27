//! What describes a job: step lists, a comparison's plan and journal, and an MT model's tokens.
#![no_main]

use std::sync::LazyLock;

use bstr::ByteSlice;
use palama::compare::{Plan, Task, compare};
use palama::{ExportFormat, ExportOptions, Method, Result, Start, Step, TokenFiles, Transform};
use palama_fuzz::{ALIGNMENT, Folder, PAIRS, VECTORS, context, dispatch, halves};

/// Steps print as they parse, and fit.
fn steps(input: &[u8], _: &Folder) -> Result<()> {
    let steps = Step::parse_list(&input.to_str_lossy())?;
    steps.iter().for_each(|step| assert_eq!(step.to_string().parse::<Step>().unwrap(), *step));
    let vectors = ALIGNMENT.source().vectors();
    Transform::fit(&steps[..steps.len().min(3)], vectors, &context())?.apply(vectors, &context()).map(drop)
}

/// One short run of a plan, on files of the target's own.
fn shortened(mut plan: Plan, folder: &Folder) -> Plan {
    let (vectors, pairs) = (folder.file("vectors", VECTORS), folder.file("pairs", PAIRS));
    let Task { name, alphas, .. } = plan.tasks.pop().unwrap_or_default();
    let task = Task {
        name,
        source: vectors.clone(),
        target: vectors,
        test: pairs.clone(),
        dictionary: Some(pairs),
        validation: None,
        alphas: alphas.or(Some([0.0; 2])),
        ..Default::default()
    };
    plan.pipelines.retain(|pipeline| pipeline.len() < 40);
    plan.pipelines.truncate(1);
    Plan {
        tasks: vec![task],
        methods: vec![Method::Procrustes],
        study: false,
        seeds: 1,
        start: Start::Own,
        ..plan
    }
}

fn plan(input: &[u8], folder: &Folder) -> Result<()> {
    let plan = Plan::open(folder.file("plan.toml", input))?;
    assert!(!compare(&shortened(plan, folder), None, &context())?.to_csv().is_empty());
    Ok(())
}

/// `KEY` stands for the hash under which the run is sought.
fn journal(input: &[u8], folder: &Folder) -> Result<()> {
    static KEY: LazyLock<String> = LazyLock::new(|| {
        let folder = Folder::default();
        compare(&shortened(Plan::default(), &folder), Some(&folder.path("journal")), &context()).unwrap();
        std::fs::read_to_string(folder.path("journal")).unwrap().split('"').nth(1).unwrap().into()
    });
    let journal = folder.file("journal", input.replace("KEY", &*KEY));
    let comparison = compare(&shortened(Plan::default(), folder), Some(&journal), &context())?;
    assert!(!comparison.to_string().is_empty());
    Ok(())
}

/// The halves are a vocabulary and a SentencePiece model, of which either may be missing.
fn tokens(input: &[u8], folder: &Folder, name: &str, format: ExportFormat) -> Result<()> {
    let (vocabulary, model) = halves(input);
    let file = |name, content: &[u8]| (!content.is_empty()).then(|| folder.file(name, content));
    let files = TokenFiles {
        vocabulary: file(name, vocabulary),
        sentencepiece: file("model.spm", model),
        ..Default::default()
    };
    let options = ExportOptions { format, tokens: [files.clone(), files], ..ExportOptions::default() };
    palama::export(&ALIGNMENT, folder.path("table"), &options, &context()).map(drop)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| dispatch(
    input,
    &[
        steps,
        plan,
        journal,
        |input, folder| tokens(input, folder, "vocabulary.txt", ExportFormat::Marian),
        |input, folder| tokens(input, folder, "vocabulary.json", ExportFormat::Vmap),
        |input, folder| tokens(input, folder, "vocabulary.yml", ExportFormat::Marian),
    ]
));
