use crate::*;
pub fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().map_or(default, |v| v.parse().unwrap())
}
pub fn score(name: &str, model: &Alignment, context: &Context) -> Result<()> {
    let Ok(dev) = std::env::var("DEV") else { return Ok(()) };
    let dev = Lexicon::open(dev)?;
    let context = &Context::new().with_threads(context.threads());
    let p = |r| -> Result<f64> {
        Ok(100.0
            * serde_json::to_value(evaluate(
                &model.translator(Side::Source).with_retrieval(r),
                &dev,
                context,
            )?)
            .unwrap()["p_at_1"]
                .as_f64()
                .unwrap())
    };
    println!(
        "{name}: csls {:.1} rerank {:.1} {} cpu {}",
        p(Retrieval::Csls)?,
        p(Retrieval::Rerank)?,
        model.verdict().rating,
        std::fs::read_to_string("/proc/self/stat").unwrap().split(' ').nth(13).unwrap()
    );
    if let Ok(out) = std::env::var("MODELS") {
        model.save(format!("{out}.{name}.plm"))?;
    }
    Ok(())
}
pub fn pairs(found: Option<&super::Pairs>) -> Option<super::Pairs> {
    if let (Some(found), Ok(out)) = (found, std::env::var("MODELS")) {
        println!(
            "{} pairs cpu {}",
            found.len(),
            std::fs::read_to_string("/proc/self/stat").unwrap().split(' ').nth(13).unwrap()
        );
        std::fs::write(out + ".pairs", serde_json::to_vec(found).unwrap()).unwrap();
    }
    serde_json::from_slice(&std::fs::read(std::env::var("USEPAIRS").ok()?).unwrap()).ok()
}
