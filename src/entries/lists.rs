//! Lists of numbers, end to end.

pub(super) struct Lists {
    starts: Vec<usize>,
    values: Vec<u32>,
}

impl Lists {
    pub fn new() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }

    /// Moves `values` into a further list.
    pub fn push(&mut self, values: &mut Vec<u32>) {
        self.values.append(values);
        self.starts.push(self.values.len());
    }

    pub fn of(&self, index: usize) -> &[u32] {
        &self.values[self.starts[index]..self.starts[index + 1]]
    }

    /// For each of `count` values, the `places` that hold it, in order.
    pub fn inverted<I: IntoIterator<Item = u32>>(
        places: usize,
        count: usize,
        held: impl Fn(usize) -> I,
    ) -> Self {
        let mut starts = vec![0; count + 2];
        (0..places).flat_map(&held).for_each(|value| starts[value as usize + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut values = vec![0; starts[count + 1]];
        for place in 0..places {
            for value in held(place) {
                values[starts[value as usize + 1]] = place as u32;
                starts[value as usize + 1] += 1;
            }
        }
        Self { starts, values }
    }
}
