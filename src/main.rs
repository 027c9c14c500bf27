//! The `palama` command.

fn main() -> std::process::ExitCode {
    #[cfg(feature = "encoder")]
    let loader = Some(palama_encoder::load as palama::EncoderLoader);
    #[cfg(not(feature = "encoder"))]
    let loader = None;
    palama::cli::main(std::env::args_os().collect(), loader).into()
}
