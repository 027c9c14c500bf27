//! t-SNE (van der Maaten and Hinton 2008), with sparse attraction and exact repulsion.

use rand::RngExt;

use crate::algebra::vectorised;
use crate::similarity::{self, Operand, Precision};
use crate::{Context, Match, Result, learners, random};

const PERPLEXITY: f32 = 20.0;
const NEIGHBORS: usize = 3 * PERPLEXITY as usize;
const ITERATIONS: usize = 450;
/// At first attraction is this much stronger, so that clusters form before they spread.
const EXAGGERATION: f32 = 12.0;
const EXAGGERATED_ITERATIONS: usize = 120;
const POINTS_PER_TASK: usize = 128;
/// Sums are kept in this many lanes, so that they vectorise and are the same on every processor.
const LANES: usize = 8;

/// Both coordinates of every point.
type Plane = [Vec<f32>; 2];

pub(super) fn embed(points: Operand, seed: u64, context: &Context) -> Result<Plane> {
    let count = points.rows();
    let bonds = bonds(points, context)?;
    let random = &mut random::seeded(seed, 0);
    let mut plane: Plane = [0, 1].map(|_| (0..count).map(|_| random.random_range(-1e-4..1e-4)).collect());
    let (mut velocities, mut gains) = (vec![[0.0f32; 2]; count], vec![[1.0f32; 2]; count]);
    let rate = count as f32 / EXAGGERATION;
    for iteration in 0..ITERATIONS {
        context.report("drawing the map", iteration, ITERATIONS)?;
        let (pull, momentum) =
            if iteration < EXAGGERATED_ITERATIONS { (EXAGGERATION, 0.5) } else { (1.0, 0.8) };
        let forces = context.map(count.div_ceil(POINTS_PER_TASK), |task| {
            let points = (task * POINTS_PER_TASK..count).take(POINTS_PER_TASK);
            points
                .map(|point| (attraction(&plane, point, &bonds[point]), repulsion(&plane, point)))
                .collect::<Vec<_>>()
        })?;
        let total: f32 = forces.iter().flatten().map(|(_, repulsion)| repulsion[2]).sum();
        for (point, (attraction, repulsion)) in forces.into_iter().flatten().enumerate() {
            for axis in 0..2 {
                let gradient = pull * attraction[axis] - repulsion[axis] / total;
                let (velocity, gain) = (&mut velocities[point][axis], &mut gains[point][axis]);
                *gain = if gradient * *velocity < 0.0 { *gain + 0.2 } else { (*gain * 0.8).max(0.01) };
                *velocity = momentum * *velocity - rate * *gain * gradient;
                plane[axis][point] += *velocity;
            }
        }
    }
    Ok(plane)
}

/// Each point's share of the joint probabilities, with both directions of every bond.
fn bonds(points: Operand, context: &Context) -> Result<Vec<Vec<Match>>> {
    let nearest = similarity::nearest(points, points, NEIGHBORS + 1, Precision::Exact, context)?;
    let mut bonds = vec![Vec::new(); points.rows()];
    for (point, matches) in (0..).zip(nearest.iter()) {
        let others: Vec<Match> = matches.iter().copied().filter(|found| found.row != point).collect();
        for (other, share) in others.iter().zip(shares_at_perplexity(&others)) {
            let score = share / (2 * points.rows()) as f32;
            bonds[point as usize].push(Match { row: other.row, score });
            bonds[other.row as usize].push(Match { row: point, score });
        }
    }
    Ok(bonds)
}

/// A softmax of cosines, whose sharpness is found by bisection.
fn shares_at_perplexity(others: &[Match]) -> Vec<f32> {
    let (mut low, mut high, mut shares) = (0.1f32, 1e4f32, Vec::new());
    for _ in 0..16 {
        let sharpness = (low * high).sqrt();
        shares = others.iter().map(|found| sharpness * found.score).collect();
        learners::softmax(&mut shares);
        let entropy: f32 = shares.iter().filter(|&&share| share > 0.0).map(|share| -share * share.ln()).sum();
        *(if entropy > PERPLEXITY.ln() { &mut low } else { &mut high }) = sharpness;
    }
    shares
}

fn attraction([xs, ys]: &Plane, point: usize, bonds: &[Match]) -> [f32; 2] {
    bonds.iter().fold([0.0; 2], |[sum_x, sum_y], bond| {
        let (dx, dy) = (xs[point] - xs[bond.row as usize], ys[point] - ys[bond.row as usize]);
        let weight = bond.score / (1.0 + dx * dx + dy * dy);
        [sum_x + weight * dx, sum_y + weight * dy]
    })
}

/// The push of all other points along both axes, and this point's part of the normaliser.
fn repulsion([xs, ys]: &Plane, point: usize) -> [f32; 3] {
    let (x, y) = (xs[point], ys[point]);
    let sums = vectorised(
        #[inline(always)]
        || {
            let mut sums = [[0.0f32; LANES]; 3];
            let mut add = |lane: usize, dx: f32, dy: f32| {
                let closeness = 1.0 / (1.0 + dx * dx + dy * dy);
                sums[0][lane] += closeness * closeness * dx;
                sums[1][lane] += closeness * closeness * dy;
                sums[2][lane] += closeness;
            };
            let ((x_blocks, x_rest), (y_blocks, y_rest)) = (xs.as_chunks::<LANES>(), ys.as_chunks::<LANES>());
            for (xs, ys) in x_blocks.iter().zip(y_blocks) {
                for lane in 0..LANES {
                    add(lane, x - xs[lane], y - ys[lane]);
                }
            }
            x_rest.iter().zip(y_rest).for_each(|(other_x, other_y)| add(0, x - other_x, y - other_y));
            sums
        },
    );
    let [along_x, along_y, closeness] = sums.map(|lanes| lanes.iter().sum::<f32>());
    // A point's closeness to itself is 1.
    [along_x, along_y, closeness - 1.0]
}
