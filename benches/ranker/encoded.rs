//! The command, for benchmarks that encode each word once: here `--encoder` names a store of words and vectors.

use palama::Space;

fn main() -> std::process::ExitCode {
    let look_up: palama::EncoderLoader = |path, _| {
        let store = Space::open(path).map_err(|error| error.to_string())?;
        let blank = vec![0.0; store.dimension()];
        Ok(Box::new(move |texts| {
            let vector =
                |text| store.words().find_exact(text).map_or(&blank[..], |row| store.vectors().row(row));
            Ok(texts.iter().flat_map(vector).copied().collect())
        }))
    };
    palama::cli::main(std::env::args_os().collect(), Some(look_up)).into()
}
