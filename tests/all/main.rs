//! Integration tests, in one binary so that they link once.
mod corpus;
mod device;
mod formats;
mod infer;
mod synthetic;
