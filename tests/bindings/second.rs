//! Another Rust static library, which brings its own copy of the runtime.

/// Unwinds once, so that the program holds two working copies of the panic machinery.
#[unsafe(no_mangle)]
pub extern "C" fn second_catches_its_panic() -> bool {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err()
}
