//! Work that several runs on the same two spaces have in common.

use std::collections::HashMap;

use super::{Opening, Problem, starts};
use crate::transform::{Step, Transform};
use crate::{Context, Result, Space};

#[derive(Default)]
pub(crate) struct Shared {
    fitted: [Vec<(Vec<Step>, Transform)>; 2],
    /// By random seed, and by whether spelling is forbidden.
    openings: HashMap<(u64, bool), Opening>,
}

impl Shared {
    /// `steps`, fitted to the space of `side`.
    pub(crate) fn fit(
        &mut self,
        side: usize,
        steps: &[Step],
        space: &Space,
        context: &Context,
    ) -> Result<Transform> {
        if let Some((_, transform)) = self.fitted[side].iter().find(|(known, _)| known == steps) {
            return Ok(transform.clone());
        }
        let transform = Transform::fit(steps, space.vectors(), context)?;
        self.fitted[side].push((steps.to_vec(), transform.clone()));
        Ok(transform)
    }

    /// The pairs that `auto` would start from.
    pub(crate) fn opening(&mut self, problem: &Problem, context: &Context) -> Result<Opening> {
        let key = (problem.options.seed, problem.options.structure_only);
        if let Some(opening) = self.openings.get(&key) {
            return Ok(opening.clone());
        }
        let opening = starts::opening::find(problem, context)?;
        Ok(self.openings.entry(key).or_insert(opening).clone())
    }
}
