//! Post-processing, the published methods, and the experiments around them.

mod commands;
mod planted;
mod steps;

use palama::{AlignOptions, Alignment, Context, Method, Retrieval, Side, evaluate};

use crate::synthetic;

/// P@1 by CSLS on planted translations that no test trains on.
fn accuracy(alignment: &Alignment) -> f64 {
    let translator = alignment.translator(Side::Source).with_retrieval(Retrieval::Csls);
    let gold = synthetic::dictionary(200..alignment.source().len());
    evaluate(&translator, &gold, &Context::new()).unwrap().p_at_1
}

fn seeded(method: Method) -> AlignOptions {
    AlignOptions::default().with_method(method).with_dictionary(synthetic::dictionary(0..150))
}
