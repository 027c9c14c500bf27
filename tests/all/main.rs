//! Integration tests, in one binary so that they link once.
mod align;
mod cli;
mod corpus;
mod device;
mod formats;
mod infer;
mod methods;
mod store;
mod synthetic;
