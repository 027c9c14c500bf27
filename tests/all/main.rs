//! Integration tests, in one binary so that they link once.
mod device;
mod corpus;
mod formats;
mod synthetic;
