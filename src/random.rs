//! Seeded random numbers that are the same on every platform.

use rand::SeedableRng;

pub(crate) type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// An independent generator for each `stream` of a seed, so that parallel work stays repeatable.
pub(crate) fn seeded(seed: u64, stream: u64) -> Random {
    Random::seed_from_u64(xxhash_rust::xxh3::xxh3_64_with_seed(&stream.to_le_bytes(), seed))
}
