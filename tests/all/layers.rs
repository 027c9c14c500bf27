//! Imports point down the table of layers in `docs/architecture.md`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&[&str]; 5] = [
    &["algebra", "error", "learners", "names", "random", "runtime", "text"],
    &["gpu", "links", "similarity", "store"],
    &["encoder", "formats", "lexicon", "model", "rank", "space", "transform"],
    &[
        "align",
        "compare",
        "corpus",
        "entries",
        "evaluate",
        "export",
        "files",
        "html",
        "infer",
        "learn",
        "revise",
        "sentences",
        "vecmap",
    ],
    &["capi", "cli", "foreign", "lib", "main"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|modules| modules.contains(&module))
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then_some(path)),
    }
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|name| !name.is_empty())
}

/// The first name of each path that follows a `crate::`.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|rest| {
        let list = rest.strip_prefix('{').and_then(|list| list.split(';').next());
        let paths = list.map_or(vec![rest], |list| list.split(',').collect());
        paths.into_iter().filter_map(|path| names(path).next())
    })
}

#[test]
fn no_module_imports_from_a_higher_layer() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(root.join("lib.rs")).unwrap();
    let mut homes = HashMap::new();
    for export in lib.split("pub use ").skip(1) {
        let module = names(export).next().unwrap();
        homes.extend(names(export.split(';').next().unwrap()).skip(1).map(|name| (name, module)));
    }
    let mut upward = Vec::new();
    for path in sources(root.clone()) {
        let file = path.strip_prefix(&root).unwrap().to_str().unwrap();
        let own = layer(names(file).next().unwrap()).unwrap_or_else(|| panic!("give {file} a layer"));
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        let higher = imports(&code).filter(|name| layer(homes.get(name).unwrap_or(name)) > Some(own));
        upward.extend(higher.map(|name| format!("{file} imports {name}")));
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
