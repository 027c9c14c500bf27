//! `process`, `compare`, `vecmap`, and the options that they add to `align` and `evaluate`.
#![cfg(feature = "cli")]

use std::process::{Command, Output};

use palama::Space;
use serde_json::Value;
use tempfile::TempDir;

use crate::synthetic;

/// Holds `a.vec`, `b.vec`, `seeds.tsv` and `test.tsv`.
struct Folder(TempDir);

impl Folder {
    fn new(noise: f32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (space, name) in synthetic::pair(300, 16, noise).iter().zip(["a.vec", "b.vec"]) {
            space.save(folder.path().join(name)).unwrap();
        }
        synthetic::dictionary((0..60).chain([900])).save(folder.path().join("seeds.tsv")).unwrap();
        synthetic::dictionary(220..320).save(folder.path().join("test.tsv")).unwrap();
        Self(folder)
    }

    fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_palama"));
        command.current_dir(&self.0).args(arguments.split(' ')).output().unwrap()
    }

    /// The standard output and error of a command that succeeds.
    #[track_caller]
    fn output(&self, arguments: &str) -> [String; 2] {
        let Output { status, stdout, stderr } = self.run(arguments);
        let texts = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "{arguments}: {}", texts[1]);
        texts
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn process_stores_its_steps_for_other_vectors() {
    let folder = Folder::new(0.1);
    folder.output("process a.vec -o all.vec unit order:-0.15 pca:5 --save-transform steps.plm");
    folder.output("process a.vec -o again.vec --transform steps.plm");
    assert!(folder.read("all.vec").starts_with("300 5\n"));
    assert_eq!(folder.read("all.vec"), folder.read("again.vec"));
    for (arguments, status) in [("-o c.vec pca:17", 1), ("-o c.vec pca", 2), ("-o a.vec unit", 2)] {
        assert_eq!(folder.run(&format!("process a.vec {arguments}")).status.code(), Some(status));
    }
}

#[test]
fn evaluate_lists_errors_and_warns_of_seeds() {
    let folder = Folder::new(0.8);
    let arguments =
        "align a.vec b.vec -o m.plm -d seeds.tsv -m procrustes --steps unit,ppa:1 --target-steps center";
    let report: Value = serde_json::from_str(&folder.output(&format!("{arguments} --json"))[0]).unwrap();
    assert_eq!(report["steps"], serde_json::json!([["unit", "ppa:1"], ["center"]]));
    let [json, notes] = folder.output("evaluate m.plm test.tsv --json --errors wrong.tsv");
    let wrong = 80.0 * (1.0 - serde_json::from_str::<Value>(&json).unwrap()["p_at_1"].as_f64().unwrap());
    assert!(wrong > 0.0 && !notes.contains("training dictionary"), "{notes}");
    assert_eq!(folder.read("wrong.tsv").lines().count(), 1 + wrong.round() as usize);
    folder.output("evaluate m.plm test.tsv --errors wrong.csv");
    let sheet = folder.read("wrong.csv").replace(',', "\t").replace(['"', '\u{feff}'], "");
    assert_eq!(sheet, folder.read("wrong.tsv"));
    assert!(folder.output("evaluate m.plm seeds.tsv --bands")[1].contains("60 of the 60 test words"));
}

#[test]
fn vecmap_maps_with_each_preset_and_prints_its_line() {
    let folder = Folder::new(0.05);
    let presets = ["supervised", "aaai2018", "emnlp2016", "acl2017_seed", "semi_supervised"];
    let others = [
        "--unsupervised --stochastic_interval 5",
        "-d seeds.tsv -u",
        "-d seeds.tsv --normalize none --src_rew",
    ];
    for settings in
        presets.map(|preset| format!("--{preset} seeds.tsv")).into_iter().chain(others.map(String::from))
    {
        folder.output(&format!("vecmap map a.vec b.vec c d {settings}"));
        let [line, _] = folder.output("vecmap eval c d -d test.tsv --retrieval csls");
        let accuracy: f32 =
            line.strip_prefix("Coverage: 80.00%  Accuracy:").unwrap()[..6].trim().parse().unwrap();
        assert!(accuracy > if settings.contains("_rew") { 30.0 } else { 95.0 }, "{settings}: {line}");
    }
    folder.output("vecmap map a.vec b.vec c d --supervised seeds.tsv --dim_reduction 12");
    assert_eq!(Space::open(folder.0.path().join("d")).unwrap().dimension(), 12);
    assert_eq!(folder.run("vecmap map a.vec b.vec c d --src_dewhiten src").status.code(), Some(255));
}

#[test]
fn vecmap_logs_each_iteration() {
    let folder = Folder::new(0.05);
    let [_, notes] = folder
        .output("vecmap map --acl2017_seed seeds.tsv a.vec b.vec c d -v --log log --validation test.tsv");
    assert!(notes.starts_with("WARNING: OOV dictionary entry (") && notes.contains("\nITERATION 2 ("));
    assert!(
        notes.contains("\t- Drop probability:    0.0000%\n")
            && notes.contains("\t- Val. coverage:      80.0000%\n")
    );
    let log = folder.read("log");
    let fields: Vec<&str> = log.lines().next().unwrap().split('\t').collect();
    assert_eq!((fields.len(), fields[0], fields[3], fields[4]), (6, "1", "100.000000", "80.000000"));
}

#[test]
fn compare_resumes_and_notices_changed_data() {
    let folder = Folder::new(0.1);
    let arguments = "compare a.vec b.vec --test test.tsv -d seeds.tsv -m vecmap,procrustes -p none -p center/unit \
                     --seeds 2 --resume runs.json --csv";
    let runs = |notes: &str| notes.matches(", seed ").count();
    let [table, notes] = folder.output(arguments);
    assert_eq!((table.lines().count(), runs(&notes)), (5, 6), "a method with no random choice runs once");
    assert!(table.lines().nth(1).unwrap().contains("\"vecmap\",\"none\",\"\",100.0,"), "{table}");
    assert_eq!(folder.output(arguments), [table, String::new()]);
    let journal = folder.0.path().join("runs.json");
    let recorded = std::fs::read_to_string(&journal).unwrap();
    std::fs::write(&journal, recorded.replace(env!("PALAMA_SOURCE_HASH"), "0")).unwrap();
    let [_, notes] = folder.output(arguments);
    assert!(runs(&notes) == 6 && notes.contains("another build"), "{notes}");
    synthetic::dictionary(0..50).save(folder.0.path().join("seeds.tsv")).unwrap();
    assert_eq!(runs(&folder.output(arguments)[1]), 6);
    assert_eq!(folder.run("compare a.vec b.vec --test test.tsv --resume seeds.tsv").status.code(), Some(1));
}

#[test]
fn the_grid_picks_its_winner_by_the_validation_dictionary_and_failures_are_counted() {
    let folder = Folder::new(0.7);
    synthetic::dictionary(100..230).save(folder.0.path().join("dev.tsv")).unwrap();
    synthetic::space(1, synthetic::vectors(300, 16, 9)).save(folder.0.path().join("unrelated.vec")).unwrap();
    let plan = "methods = ['vecmap']\npipelines = ['order']\nself_learning = false\n\
                [[pair]]\nsource = 'a.vec'\ntarget = 'b.vec'\ntest = 'test.tsv'\ndictionary = 'seeds.tsv'\nvalidation = 'dev.tsv'\n\
                [[pair]]\nsource = 'a.vec'\ntarget = 'unrelated.vec'\ntest = 'test.tsv'\ndictionary = 'seeds.tsv'\nalphas = [0, -0.15]\n";
    std::fs::write(folder.0.path().join("plan.toml"), plan).unwrap();
    let [json, notes] = folder.output("compare --plan plan.toml --json");
    assert!(notes.contains("left out 10 entries of the validation dictionary"), "{notes}");
    assert_eq!(
        folder.run("compare a.vec b.vec --test test.tsv --validation test.tsv").status.code(),
        Some(1)
    );
    let results: Value = serde_json::from_str(&json).unwrap();
    let cells = results["grids"][0]["cells"].as_array().unwrap();
    let best = cells.iter().map(|cell| cell[1]["merit"].as_f64().unwrap()).fold(0.0, f64::max);
    assert_eq!((cells.len(), results["rows"][0]["runs"][0]["merit"].as_f64()), (49, Some(best)));
    assert_eq!(results["rows"][0]["alphas"], results["grids"][0]["winner"]);
    assert_eq!([&results["rows"][0]["failed"], &results["rows"][1]["failed"]], [0, 1]);
}
