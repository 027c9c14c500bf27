//! Integration tests, in one binary so that they link once.
mod align;
mod cli;
mod corpus;
mod device;
mod export;
mod formats;
mod infer;
mod layers;
mod limits;
mod methods;
mod outputs;
mod report;
mod search;
mod sentences;
mod store;
mod synthetic;
mod words;
