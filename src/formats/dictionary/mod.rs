//! Dictionaries: tables that people type or spreadsheets save, TIAD's translation sets and Apertium's XML.

mod alternatives;
mod columns;
mod dix;
mod entries;
mod header;
mod pairs;
mod read;
mod rows;
mod score;
mod transset;
mod write;

pub(crate) use dix::is_dix;
pub(crate) use pairs::Pairs;
pub(crate) use write::push_pair;
