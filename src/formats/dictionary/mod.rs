//! Dictionaries: tables that people type or spreadsheets save, TBX, TIAD's translation sets and Apertium's XML.

mod alternatives;
mod columns;
mod details;
mod dix;
mod entries;
mod header;
mod pairs;
mod read;
mod rows;
mod score;
mod tbx;
mod transset;
mod workbook;
mod write;

pub(crate) use details::{BETWEEN_FORMS, Detail, Details};
pub(crate) use dix::is_dix;
pub(crate) use pairs::{Pairs, Purpose};
pub(crate) use write::push_pair;
