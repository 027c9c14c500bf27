//! Other tools' files, a module each.
