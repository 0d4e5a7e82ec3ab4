//! Tuples in exports.

use std::fmt::Write;

use super::graph::{Array, Wire};
use super::{C_FROM_BITS, PortableFeatures, Sums, WeightTables, c_array, c_lists};

/// One image of a tuple. Its feature is `start + Σ digit(cells[i]) * radix^i`.
#[derive(Clone)]
pub struct Lookup {
    pub start: usize,
    pub cells: Vec<usize>,
}

/// How a value is read from tuples. A cell's code is 1 + the first plane that marks it, or else 0.
/// Codes past those stand for the `overlaps`.
pub struct TupleReading {
    pub cells: usize,
    /// Sets of planes that mark a cell together, and no other plane with them.
    pub overlaps: Vec<Vec<usize>>,
    /// The digit for each code. Its length is the radix, and planes past the codes are not read.
    pub digits: Vec<usize>,
    pub lookups: Vec<Lookup>,
    /// The look-ups are in this many runs of one length, each with sums of its own.
    pub groups: usize,
    /// The stage for each number of cells whose code is not 0.
    pub stages: Vec<usize>,
    /// The features in a stage.
    pub features: usize,
    pub scale: usize,
}

impl TupleReading {
    fn lookup_cells(&self, filler: i32) -> Array {
        Array::padded(&self.lookups.iter().map(|lookup| lookup.cells.clone()).collect::<Vec<_>>(), filler)
    }

    fn group_length(&self) -> usize {
        self.lookups.len() / self.groups
    }

    pub fn starts(&self) -> Array {
        Array::list(self.lookups.iter().map(|lookup| lookup.start))
    }

    pub fn definitions(&self) -> Vec<(&'static str, Array)> {
        let overlaps = (!self.overlaps.is_empty()).then(|| ("tuples.overlaps", Array::padded(&self.overlaps, -1)));
        let always = [
            ("tuples.digits", Array::list(self.digits.iter().copied())),
            ("tuples.cells", self.lookup_cells(-1)),
            ("tuples.starts", self.starts()),
            ("tuples.stages", Array::list(self.stages.iter().copied())),
            ("tuples.scale", Array::list([self.scale])),
        ];
        always.into_iter().chain(overlaps).collect()
    }

    /// The number of marked cells `[batch]`, and the feature of each look-up `[batch, look-ups]`.
    pub fn read<'g>(&self, observation: Wire<'g>) -> (Wire<'g>, Wire<'g>) {
        let (graph, radix, cells) = (observation.graph, self.digits.len(), self.cells);
        let planes = radix - 1 - self.overlaps.len();
        let marks = observation.reshape(&[0, 0, cells as i64]).gather(1, graph.table([planes], |[plane]| plane));
        // The first plane that marks a cell has the highest rank.
        let rank = (marks * graph.table([planes, 1], |[plane, _]| planes - plane)).largest(&[1]);
        let mut digits = graph.table([planes + 1], |[rank]| self.digits[(planes + 1 - rank) % (planes + 1)]).at(rank);
        for (set, &digit) in self.overlaps.iter().zip(&self.digits[planes + 1..]) {
            let agree = marks.equals(graph.table([planes, 1], |[plane, _]| set.contains(&plane).into()));
            let found = agree.sum(&[1]).equals(graph.integer(planes));
            digits = digits * found.negated() + found * digit;
        }
        let places = self.lookup_cells(cells as i32);
        let powers = graph.table([places.shape[1]], |[place]| radix.pow(place as u32));
        let entries = (digits.with_zero(2).gather(1, graph.array(&places)) * powers).sum(&[2]);
        (rank.min(graph.integer(1)).sum(&[1]), entries + graph.array(&self.starts()))
    }

    /// The sums for what [`read`](Self::read) returned, beside those of a prior.
    pub fn sums<'g>(
        &self,
        (marked, indices): (Wire<'g>, Wire<'g>),
        tables: WeightTables<'g>,
        prior: Wire<'g>,
    ) -> Sums<'g> {
        let stage = marked.graph.table([self.stages.len()], |[marked]| self.stages[marked]).at(marked);
        let indices = indices + (stage * self.features).unsqueeze(&[1]);
        let value = match self.groups {
            1 => tables.value_rows(indices).sum(&[1]),
            groups => tables.value_rows(indices.reshape(&[0, groups as i64, self.group_length() as i64])).sum(&[2]),
        };
        Sums { stage, value, prior }
    }

    pub fn c_reader(&self) -> String {
        self.fill(include_str!("tuples.h"))
    }

    /// A checkout may give `template` any line ends.
    fn fill(&self, template: &str) -> String {
        let radix = self.digits.len();
        let mut lookups = String::new();
        for (at, Lookup { start, cells }) in self.lookups.iter().enumerate() {
            let term = |(place, cell): (usize, &usize)| format!(" + {} * d[{cell}]", radix.pow(place as u32));
            let terms: String = cells.iter().enumerate().map(term).collect();
            let group = (self.groups > 1).then(|| format!(" + {} * PREFIX_UNITS", at / self.group_length()));
            writeln!(lookups, "    prefix_add(sums{}, stage, {start}{terms});", group.unwrap_or_default()).ok();
        }
        [
            c_array("unsigned char", "prefix_digits", &self.digits),
            c_array("unsigned char", "prefix_stages", &self.stages),
            template.replace("/* look-ups */", lookups.trim()),
        ]
        .concat()
    }

    /// All but `prefix_logits`.
    pub fn c_follower(&self) -> String {
        let (radix, mut readers) = (self.digits.len(), vec![Vec::new(); self.cells]);
        for (index, lookup) in self.lookups.iter().enumerate() {
            for (place, &cell) in lookup.cells.iter().enumerate() {
                readers[cell].extend([index, radix.pow(place as u32)]);
            }
        }
        [
            format!("\n#define PREFIX_RADIX {radix}\n#define PREFIX_LOOKUPS {}\n\n", self.lookups.len()),
            c_array("int32_t", "prefix_starts", self.starts().values),
            c_lists("prefix_readers", &readers),
            include_str!("tuple_follow.h").into(),
            if radix == 3 && self.cells <= 64 { C_FROM_BITS } else { "" }.into(),
        ]
        .concat()
    }
}

/// Tuples whose moves read the position before them.
pub struct PortableTuples {
    pub reading: TupleReading,
    /// For each action, the look-ups that it concerns, and what is added to their features.
    pub concerned: Vec<Vec<usize>>,
    pub shifts: Vec<Vec<usize>>,
}

impl PortableFeatures for PortableTuples {
    fn definitions(&self) -> Vec<(&'static str, Array)> {
        let mut definitions = self.reading.definitions();
        definitions.push(("tuples.move_lookups", Array::padded(&self.concerned, -1)));
        definitions.push(("tuples.move_shifts", Array::padded(&self.shifts, 0)));
        definitions
    }

    fn sums<'g>(&self, observation: Wire<'g>, tables: WeightTables<'g>) -> Sums<'g> {
        let (graph, read @ (_, indices)) = (observation.graph, self.reading.read(observation));
        let concerned = Array::padded(&self.concerned, 0);
        let counts = graph.table([concerned.shape[0], concerned.shape[1]], |[action, at]| {
            usize::from(at < self.concerned[action].len())
        });
        let features = indices.gather(1, graph.array(&concerned)) + graph.array(&Array::padded(&self.shifts, 0));
        self.reading.sums(read, tables, (tables.prior_weights(features) * counts).sum(&[2]))
    }

    fn c_reader(&self) -> Option<String> {
        Some(self.reading.c_reader())
    }

    fn c_follower(&self, _: &[i16]) -> String {
        let pairs = |(lookups, shifts): (&Vec<usize>, &Vec<usize>)| {
            lookups.iter().zip(shifts).flat_map(|(&lookup, &shift)| [lookup, shift]).collect()
        };
        let concerns: Vec<Vec<usize>> = self.concerned.iter().zip(&self.shifts).map(pairs).collect();
        self.reading.c_follower() + &c_lists("prefix_concerns", &concerns) + include_str!("tuple_prior.h")
    }

    fn blank_features(&self) -> Vec<usize> {
        self.reading.lookups.iter().map(|lookup| lookup.start).collect()
    }

    fn scale(&self) -> f32 {
        self.reading.scale as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_c_source_has_its_look_ups_under_any_line_ends() {
        let lookups = vec![Lookup { start: 9, cells: vec![1, 0] }];
        let reading = TupleReading {
            cells: 2,
            overlaps: Vec::new(),
            digits: vec![0, 1, 2],
            lookups,
            groups: 1,
            stages: vec![0; 3],
            features: 18,
            scale: 1,
        };
        let lines: Vec<&str> = include_str!("tuples.h").lines().collect();
        for end in ["\n", "\r\n"] {
            assert!(reading.fill(&lines.join(end)).contains("prefix_add(sums, stage, 9 + 1 * d[1] + 3 * d[0]);"));
        }
    }
}
