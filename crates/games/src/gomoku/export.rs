//! Gomoku's features in exports: the shape on each line through a cell comes from a table of the
//! window of cells around it.

use super::Rule;
use super::patterns::{EDGE_DISTANCES, features_of, pair};
use super::shape::{COMBINATIONS, SHAPES, Shape, classify_window, reach};
use crate::game::{Grid, HIDDEN};
use crate::portable::graph::{Array, Wire};
use crate::portable::{PortableFeatures, Sums, WeightTables, c_array, c_constants};

/// The table of windows has 3^(2 × reach + 1) entries, and this is 1.6 million.
const LONGEST_REACH: usize = 6;
/// The digits in a window are 0 for an empty cell, 1 for the player's stone, and this for the
/// opponent's or for a cell off the board.
const BLOCKED: usize = 2;
const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (-1, 1)];

struct PortableGomoku {
    grid: Grid,
    connect: u32,
    rule: Rule,
    /// The cells of a window on each side of its middle.
    reach: usize,
    /// The move features in the set for one urgency.
    per_urgency: usize,
    edge_distances: Vec<u8>,
}

pub(super) fn portable(
    grid: Grid,
    connect: u32,
    rule: Rule,
    per_urgency: usize,
    edge_distances: &[u8],
) -> Option<Box<dyn PortableFeatures>> {
    let (reach, edge_distances) = (reach(connect, rule) as usize, edge_distances.into());
    (reach <= LONGEST_REACH)
        .then(|| Box::new(PortableGomoku { grid, connect, rule, reach, per_urgency, edge_distances }) as _)
}

fn power(base: usize, exponent: usize) -> usize {
    base.pow(exponent as u32)
}

/// The combination for each four shapes, as the digits of a number in base 13.
fn combinations() -> Array {
    Array::from_fn([power(SHAPES.len(), 4)], |[packed]| {
        let nibble = |line: usize| (packed / power(SHAPES.len(), line) % SHAPES.len()) << (4 * line);
        COMBINATIONS.numbers[(0..4).map(nibble).sum::<usize>()].into()
    })
}

/// The value features of each combination, for the mover and then for the opponent.
fn value_features() -> Vec<Vec<usize>> {
    let features = |row: usize| match row / 2 {
        0 => Vec::new(),
        combination => features_of(&COMBINATIONS.shapes, combination, row % 2).collect(),
    };
    (0..2 * COMBINATIONS.shapes.len()).map(features).collect()
}

/// The arrays that describe a batch of boards. Each has the axes `[batch, 2, cells]`, with the
/// mover first; those by line have a last axis for the four directions.
#[derive(Clone, Copy)]
struct Boards<'g> {
    windows_by_line: Wire<'g>,
    shapes_by_line: Wire<'g>,
    /// The four shapes as one number.
    packed: Wire<'g>,
    combinations: Wire<'g>,
    /// The two tables that led there.
    shape_table: Wire<'g>,
    combination_table: Wire<'g>,
}

impl PortableGomoku {
    /// The cells in a window.
    fn span(&self) -> usize {
        2 * self.reach + 1
    }

    /// The shape at the middle of each window.
    fn shapes(&self) -> Array {
        Array::from_fn([power(3, self.span())], |[window]| {
            classify_window(window, self.reach as u32, self.connect, self.rule) as usize
        })
    }

    /// The cell at a place of the window around `cell`, if it is on the board.
    fn neighbour(&self, cell: usize, direction: usize, place: usize) -> Option<usize> {
        let (Grid { rows, cols }, (down, across)) = (self.grid, DIRECTIONS[direction]);
        let offset = place as isize - self.reach as isize;
        let row = (cell / cols).checked_add_signed(down * offset).filter(|&row| row < rows)?;
        Some(row * cols + (cell % cols).checked_add_signed(across * offset).filter(|&col| col < cols)?)
    }

    fn read<'g>(&self, observation: Wire<'g>) -> Boards<'g> {
        let (graph, cells, span) = (observation.graph, self.grid.cells(), self.span());
        let planes = observation.reshape(&[0, 0, cells as i64]);
        let [own, other] = [0, 1].map(|swap| planes.gather(1, graph.table([2], |[side]| side ^ swap)));
        // Counted down from `BLOCKED`, a cell off the board is a zero.
        let openness = (graph.integer(BLOCKED) - own - other * BLOCKED).with_zero(3);
        let places =
            graph.table([cells, 4, span], |[cell, line, place]| self.neighbour(cell, line, place).unwrap_or(cells));
        let opened = (openness.gather(2, places) * graph.table([span], |[place]| power(3, place))).sum(&[4]);
        let windows_by_line = graph.integer(power(3, span) - 1) - opened;
        let (shape_table, combination_table) = (graph.array(&self.shapes()), graph.array(&combinations()));
        let shapes_by_line = shape_table.at(windows_by_line);
        let packed = (shapes_by_line * graph.table([4], |[line]| power(SHAPES.len(), line))).sum(&[3]);
        let combinations = combination_table.at(packed);
        Boards { windows_by_line, shapes_by_line, packed, combinations, shape_table, combination_table }
    }

    fn prior<'g>(&self, boards: Boards<'g>, empty: Wire<'g>, tables: WeightTables<'g>) -> Wire<'g> {
        let (graph, all) = (empty.graph, &COMBINATIONS.shapes);
        let by_combination = |value: &dyn Fn([Shape; 4]) -> usize| graph.table([all.len()], |[at]| value(all[at]));
        let [own, opponent] = [0, 1].map(|side| boards.combinations.pick(1, side));

        // The mover's five is the most pressing, then the opponent's, then each one's open four.
        let pressure = |side: usize| {
            by_combination(&|shapes| match shapes[0] {
                Shape::Five => 4 - side,
                Shape::OpenFour => 2 - side,
                _ => 0,
            })
        };
        let urgency = graph.integer(4) - pressure(0).at(own).max(pressure(1).at(opponent)).largest(&[1]);
        let base = (urgency * self.per_urgency).unsqueeze(&[1]);
        let pairs = 2 * all.len();
        let edges = pairs + power(SHAPES.len(), 2);
        let strongest = by_combination(&|shapes| shapes[0] as usize);
        let [first, second, third, fourth] = [
            own * 2,
            opponent * 2 + 1,
            strongest.at(own) * SHAPES.len() + strongest.at(opponent) + pairs,
            graph.table([self.grid.cells()], |[cell]| edges + usize::from(self.edge_distances[cell])),
        ]
        .map(|feature| tables.prior_weights(base + feature));

        let threat = by_combination(&|shapes| (shapes[0] >= Shape::ClosedThree).into());
        let double_two = by_combination(&|shapes| (shapes[1] >= Shape::BrokenTwo).into());
        let lively = threat.at(own).max(threat.at(opponent)).max(double_two.at(own));
        // The weight of a cell that loses or gains a combination; `rest` are the axes after the cells.
        let two_strongest = by_combination(&|shapes| pair(shapes[0], shapes[1]));
        let effect = |combinations: Wire<'g>, gained: usize, rest: &[i64]| {
            let kind = |side: usize| edges + EDGE_DISTANCES + (2 * side + gained) * power(SHAPES.len(), 2);
            let first = base.unsqueeze(&[2]) + graph.table([2, 1], |[side, _]| kind(side));
            let first = if rest.is_empty() { first } else { first.unsqueeze(rest) };
            tables.prior_weights(first + two_strongest.at(combinations)) * threat.at(combinations)
        };
        let (before, after) = self.changes(boards, empty);
        let nearby = (effect(before, 0, &[3, 4]) + effect(after, 1, &[3, 4])) * before.equals(after).negated();
        let effects = nearby.sum(&[1, 3, 4]) + effect(boards.combinations, 0, &[]).sum(&[1]);
        first + second + third + fourth + lively * effects
    }

    /// The combinations of the other cells in each cell's windows, before and after the mover plays
    /// there: `[batch, 2, cells, 4, span]`. The two are equal where there is no such cell or move.
    fn changes<'g>(&self, boards: Boards<'g>, empty: Wire<'g>) -> (Wire<'g>, Wire<'g>) {
        let (graph, cells, span) = (empty.graph, self.grid.cells(), self.span());
        let other = |[cell, line, place]: [usize; 3]| self.neighbour(cell, line, place).filter(|&other| other != cell);
        let others = graph.table([cells, 4, span], |at| other(at).unwrap_or(0));
        let their_lines = graph.table([cells, 4, span], |at| 4 * other(at).unwrap_or(0) + at[1]);
        let of_their_lines = |by_line: Wire<'g>| by_line.reshape(&[0, 0, 4 * cells as i64]).gather(2, their_lines);
        // The stone is the mover's own, and blocks the opponent.
        let stone = graph.table([2, cells, 4, span], |[side, cell, line, place]| {
            other([cell, line, place]).map_or(0, |_| [1, BLOCKED][side] * power(3, span - 1 - place))
        });
        let windows = of_their_lines(boards.windows_by_line) + stone * empty.unsqueeze(&[1, 3, 4]);
        let change = boards.shape_table.at(windows) - of_their_lines(boards.shapes_by_line);
        let packed =
            boards.packed.gather(2, others) + change * graph.table([4, 1], |[line, _]| power(SHAPES.len(), line));
        (boards.combinations.gather(2, others), boards.combination_table.at(packed))
    }
}

impl PortableFeatures for PortableGomoku {
    fn definitions(&self) -> Vec<(&'static str, Array)> {
        let (mut features, all) = (Array::padded(&value_features(), -1), &COMBINATIONS.shapes);
        features.shape = vec![all.len(), 2, features.shape[1]];
        vec![
            ("lines.shapes", self.shapes()),
            ("lines.combinations", combinations()),
            ("lines.members", Array::from_fn([all.len(), 4], |[combination, rank]| all[combination][rank] as usize)),
            ("lines.features", features),
        ]
    }

    fn sums<'g>(&self, observation: Wire<'g>, tables: WeightTables<'g>) -> Sums<'g> {
        let (graph, boards, features) = (observation.graph, self.read(observation), value_features());
        // A runtime adds up each combination's rows once, when it loads the graph.
        let indices = Array::padded(&features, 0);
        let counts =
            graph.table([features.len(), indices.shape[1], 1], |[row, at, _]| (at < features[row].len()).into());
        let folded = (tables.value_rows(graph.array(&indices)) * counts).sum(&[1]);
        let rows = boards.combinations * 2 + graph.table([2, 1], |[side, _]| side);
        let empty = observation.pick(1, 2).reshape(&[0, self.grid.cells() as i64]);
        Sums {
            stage: empty.pick(1, 0).min(graph.integer(0)),
            value: folded.at(rows).sum(&[1, 2]),
            prior: self.prior(boards, empty, tables),
        }
    }

    fn c_reader(&self) -> Option<String> {
        let features = Array::padded(&value_features(), -1);
        let constants = [
            ("CONNECT", self.connect as usize),
            ("REACH", self.reach),
            ("SHAPES", SHAPES.len()),
            ("WINDOWS", power(3, self.span())),
            ("LISTED", features.shape[1]),
        ];
        let parts = [
            c_constants(&constants),
            c_array("unsigned char", "prefix_shapes", self.shapes().values),
            c_array("uint16_t", "prefix_combinations", combinations().values),
            c_array("int32_t", "prefix_features", &features.values),
            include_str!("export.h").into(),
        ];
        Some(parts.join("\n"))
    }

    fn c_follower(&self, value_table: &[i16]) -> String {
        let (features, all) = (value_features(), &COMBINATIONS.shapes);
        let sum = |features: &[usize], lane: usize| -> i32 {
            features.iter().map(|feature| i32::from(value_table[feature * HIDDEN + lane])).sum()
        };
        let folded = features.iter().flat_map(|features| (0..HIDDEN).map(move |lane| sum(features, lane)));
        let constants = [
            ("COMBINATIONS", all.len()),
            ("PER_URGENCY", self.per_urgency),
            ("EDGE_DISTANCES", EDGE_DISTANCES),
            ("TWO", Shape::BrokenTwo as usize),
            ("THREE", Shape::ClosedThree as usize),
        ];
        let parts = [
            c_constants(&constants),
            c_array("int32_t", "prefix_powers", (0..self.span()).map(|place| power(3, place))),
            c_array("unsigned char", "prefix_members", all.iter().flatten().map(|&shape| shape as usize)),
            c_array("unsigned char", "prefix_edge_distances", &self.edge_distances),
            c_array("int32_t", "prefix_folded", folded),
            include_str!("follow.h").into(),
        ];
        parts.join("\n")
    }
}
