//! Tuples of cells laid out for look-up: one table for each tuple, and one lane for each of its
//! symmetric images.
//!
//! A lane holds its cells as a balanced ternary number, with +1 for black and −1 for white. Seen
//! from white's side it is just negated, and a changed cell adds a fixed vector to the lanes.

use std::collections::HashSet;

use crate::game::Grid;

/// Ten cells have 3^10 values, the most that fit an `i16`.
pub(super) const LONGEST_TUPLE: usize = 10;

/// Sixteen lanes: one AVX2 register.
pub(super) type Lanes = [i16; 16];

struct Table {
    start: usize,
    /// The reorderings of the tuple that are the tuple itself in a mirror.
    mirrors: Vec<Vec<usize>>,
}

pub(super) struct Lookups {
    /// The tuples that were kept.
    pub tuples: Vec<Vec<usize>>,
    /// The entries of all tables together.
    pub features: usize,
    /// For each lane, the feature that stands for all its cells being empty.
    pub centres: Vec<i32>,
    /// For each cell, what a black disc there adds to the lanes.
    pub steps: Vec<Lanes>,
    /// The registers that the lanes fill.
    pub registers: usize,
    tables: Vec<Table>,
}

impl Lookups {
    /// Drops each tuple that covers the same cells as an image of an earlier one.
    pub fn new(grid: Grid, candidates: Vec<Vec<usize>>) -> Self {
        let sorted = |cells: &[usize]| {
            let mut cells = cells.to_vec();
            cells.sort_unstable();
            cells
        };
        let (maps, mut covered) = (grid.cell_maps(), HashSet::new());
        let (mut tuples, mut tables, mut lanes, mut centres, mut features) = (vec![], vec![], vec![], vec![], 0);
        for tuple in candidates {
            if covered.contains(&sorted(&tuple)) {
                continue;
            }
            let (entries, mut mirrors) = (3usize.pow(tuple.len() as u32), Vec::new());
            for map in &maps {
                let image: Vec<usize> = tuple.iter().map(|&cell| map[cell]).collect();
                if covered.insert(sorted(&image)) {
                    centres.push((features + entries / 2) as i32);
                    lanes.push(image);
                } else if let Some(order) = image.iter().map(|cell| tuple.iter().position(|own| own == cell)).collect()
                {
                    mirrors.push(order);
                }
            }
            tables.push(Table { start: features, mirrors });
            tuples.push(tuple);
            features += entries;
        }
        let registers = lanes.len().div_ceil(16);
        let mut steps = vec![[0; 16]; grid.cells() * registers];
        for (lane, cells) in lanes.iter().enumerate() {
            for (digit, cell) in cells.iter().enumerate() {
                steps[cell * registers + lane / 16][lane % 16] = 3i16.pow(digit as u32);
            }
        }
        Self { tuples, features, centres, steps, registers, tables }
    }

    /// The lowest feature among `index` and its mirror images.
    pub fn canonical(&self, index: usize) -> usize {
        let table = &self.tables[self.tables.partition_point(|table| table.start <= index) - 1];
        let mirrored = |order: &Vec<usize>| {
            let mut digits = index - table.start;
            order.iter().fold(table.start, |image, &to| {
                let digit = digits % 3;
                digits /= 3;
                image + digit * 3usize.pow(to as u32)
            })
        };
        table.mirrors.iter().map(mirrored).fold(index, usize::min)
    }
}
