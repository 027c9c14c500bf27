//! Reading several texts as one stream of blocks, on every thread.

use std::ops::ControlFlow;
use std::path::Path;

use super::damage::Damage;
use crate::formats::open_plain_text;
use crate::runtime::pipeline;
use crate::{Context, Error, Result};

/// Calls `work` on blocks of whole lines, and `take` on the results in order, with their file.
pub(super) fn read_blocks<T: Send>(
    inputs: &[impl AsRef<Path>],
    stage: &'static str,
    context: &Context,
    work: impl Fn(&[u8]) -> T + Sync,
    mut take: impl FnMut(T, &Path) -> Result<()> + Send,
) -> Result<()> {
    let paths = inputs.iter().map(AsRef::as_ref);
    for path in paths.clone().filter(|&path| path != Path::new("-")) {
        path.metadata().map_err(Error::io(path))?;
    }
    for path in paths {
        let input = open_plain_text(path)?;
        let (meter, mut damage) = (input.meter(), Damage::default());
        pipeline::run(
            input.blocks(),
            |block| block.map(|block| (Damage::of(&block), work(&block))),
            |result| {
                let (more, result) = result.map_err(Error::io(path))?;
                damage.add(more);
                damage.check(false, path)?;
                take(result, path).map(ControlFlow::Continue)
            },
            |_| meter.report(stage, context),
            context,
        )?;
        damage.check(true, path)?;
    }
    Ok(())
}
