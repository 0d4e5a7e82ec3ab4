//! Pig's features: tables over its three counts. The logit of `roll` reads the same ones, and that of `hold` is 0.

use super::{Pig, ROLL, State};
use crate::Result;
use crate::game::{Action, Feature, Game, Layout, Patterns, Plan, Unit, check_same_rules};
use crate::portable::graph::{Array, Wire};
use crate::portable::{PortableFeatures, Sums, WeightTables};
use crate::settings;

const TABLES: usize = 4;
/// In the table that has all three counts, this many scores share an entry.
const BAND: usize = 5;

#[derive(Clone)]
pub(super) struct ScorePatterns {
    plan: Plan,
    target: usize,
}

impl ScorePatterns {
    pub fn new(game: &Pig, plan: &Plan) -> Result<Self> {
        check_same_rules(&plan.game, &game.spec(), &[])?;
        Ok(Self { plan: settings::fixed_plan(plan)?, target: game.target })
    }

    /// What each table's feature gets from the mover's score, from the opponent's, from the turn's total, and from
    /// the score that holding would give, if that one is `count`. Counts stop at the target.
    #[inline]
    fn terms(&self, count: usize) -> [[usize; TABLES]; 4] {
        let (side, bands) = (self.target + 1, self.target / BAND + 1);
        let start = |table: usize| table * side * side;
        [
            [count * side, 0, count * side, count / BAND * bands * side],
            [count, count, 0, count / BAND * side],
            [0, 0, start(2) + count, start(3) + count],
            [0, start(1) + count * side, 0, 0],
        ]
    }
}

impl Patterns<Pig> for ScorePatterns {
    fn layout(&self) -> Layout {
        let features = 1 + self.terms(self.target).iter().map(|terms| terms[TABLES - 1]).sum::<usize>();
        Layout { stages: 1, features, move_features: features, dense_head: false, unit: Unit::Logit }
    }

    fn plan(&self) -> Plan {
        self.plan.clone()
    }

    fn fork(&self) -> Box<dyn Patterns<Pig>> {
        Box::new(self.clone())
    }

    fn features(&mut self, state: &State, out: &mut Vec<Feature>) {
        let [own, other, total] = state.counts();
        let [a, b, c, d] = [own, other, total, own + total].map(|count| self.terms(count.min(self.target)));
        out.extend((0..TABLES).map(|table| Feature::new(a[0][table] + b[1][table] + c[2][table] + d[3][table])));
    }

    fn move_features(&mut self, state: &State, moves: &[Action], out: &mut Vec<Feature>, ends: &mut Vec<u32>) {
        for &action in moves {
            if action == ROLL {
                self.features(state, out);
            }
            ends.push(out.len() as u32);
        }
    }

    fn portable(&self) -> Option<Box<dyn PortableFeatures>> {
        let terms = Array::from_fn([4, self.target + 1, TABLES], |[part, count, table]| self.terms(count)[part][table]);
        Some(Box::new(PortablePig(terms)))
    }
}

/// [`ScorePatterns::terms`] as `[4, target + 1, tables]`.
struct PortablePig(Array);

impl PortableFeatures for PortablePig {
    fn definitions(&self) -> Vec<(&'static str, Array)> {
        vec![("counts.terms", self.0.clone())]
    }

    fn sums<'g>(&self, observation: Wire<'g>, tables: WeightTables<'g>) -> Sums<'g> {
        let (graph, side) = (observation.graph, self.0.shape[1]);
        let counts = (observation * graph.table([side], |[count]| count)).sum(&[2, 3]);
        let [own, other, total] = [0, 1, 2].map(|plane| counts.pick(1, plane));
        let term = |part: usize, count: Wire<'g>| graph.array(&self.0).pick(0, part).at(count);
        let features =
            term(0, own) + term(1, other) + term(2, total) + term(3, (own + total).min(graph.integer(side - 1)));
        let rolling = tables.prior_weights(features).sum(&[1]).unsqueeze(&[1]);
        Sums {
            stage: own.min(graph.integer(0)),
            value: tables.value_rows(features).sum(&[1]),
            prior: rolling * graph.table([2], |[action]| usize::from(action == ROLL.into())),
        }
    }
}
