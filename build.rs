//! Gives the shared library its versioned name, which rustc does not.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        // Not `rustc-cdylib-link-arg`, which cargo passes on to the libraries of crates that use this one.
        println!("cargo::rustc-link-arg=-Wl,-soname,libpalama.so.0");
        // Keeps `dlclose` from unmapping the code of the worker threads.
        println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    }
}
