//! The numbers that shape alpha-beta's techniques, in a group for each. A margin counts in logits of the
//! expected result, so that it suits any evaluation.

use plyground_core::settings;

use crate::game::SolverSettings;

/// All the groups. One has no effect while its technique is off.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AlphaBetaSettings {
    pub ordering: OrderingSettings,
    pub quiescence: QuiescenceSettings,
    pub nullmove: NullMoveSettings,
    pub selective: SelectiveSettings,
    pub probcut: ProbCutSettings,
    pub threats: ThreatSettings,
    pub endgame: EndgameSettings,
    pub solver: SolverSettings,
    pub clock: ClockSettings,
}

settings! {
    pub(crate) struct OrderingSettings {
        /// What the newest killer move gains in the order, where a logit of the prior is 100
        first_killer: i32 = 64, 0..=256;
        /// What the killer move before it gains
        second_killer: i32 = 32, 0..=256;
        /// How fast a move's history follows its cutoffs
        history_step: i32 = 32, 0..=256;
        /// A move is far from another if their rows or columns differ by more than this
        far_cells: i32 = 4, 1..=12;
        /// What a move loses in the order if it is far from both of the last two moves
        far_penalty: i32 = 0, 0..=400;
        /// Where every move fails low, keep the table's earlier move in place of the highest bound's
        keep_table_move: bool = false, false..=true;
        /// In place of the prior, take a softmax of the moves' evaluations, in logits times this; 0 keeps the prior
        value_prior: f32 = 0.0, 0.0..=32.0;
    }
}

settings! {
    pub(crate) struct QuiescenceSettings {
        /// The most optional threats in one line of quiescence
        quiescence_threats: i32 = 2, 0..=8;
    }
}

settings! {
    pub(crate) struct NullMoveSettings {
        /// The plies by which a null move's search is shorter than a real move's
        null_reduction: i32 = 2, 1..=6;
    }
}

settings! {
    pub(crate) struct SelectiveSettings {
        /// Reverse futility pruning cuts off where the evaluation is this many logits above beta
        futility_margin: f32 = 0.1, 0.0..=1.0;
        /// What that margin gains for each ply of depth
        futility_per_ply: f32 = 0.3, 0.0..=1.0;
        /// Razoring gives up a null-window node with at most this much depth left, if it is far below alpha
        razor_depth: i32 = 0, 0..=8;
        /// How far: this many logits for each ply of depth
        razor_margin: f32 = 0.2, 0.0..=2.0;
        /// Just above the leaves, at a null window, evaluate before trying any move
        frontier_cuts: bool = false, false..=true;
        /// Such a node returns beta from this many logits above it
        frontier_high: f32 = 0.19, 0.0..=1.0;
        /// Such a node returns alpha from this many logits below it
        frontier_low: f32 = 0.125, 0.0..=1.0;
        /// The plies that a late move loses for each factor of e by which its prior is below 1
        reduction: f32 = 0.8, 0.0..=2.0;
        /// The share of a move's reduction that applies at the root
        root_reduction: f32 = 1.0, 0.0..=2.0;
        /// The plies by which reductions are smaller at an open window
        open_window_plies: i32 = 0, 0..=4;
        /// The least depth that a reduction leaves
        reduced_depth: i32 = 1, 0..=3;
        /// At a null window, drop the remaining moves once the reduction reaches the depth
        drop_reduced: bool = false, false..=true;
        /// A position with more moves than this is wide, and drops its late moves
        wide_moves: i32 = 24, 4..=100;
        /// A wide position drops a move that would lose this many plies more than are left
        wide_slack: i32 = 2, 0..=8;
        /// A wide position tries at most this many moves, besides those for its depth
        wide_tried: i32 = 4, 1..=24;
        /// The further moves that it tries for each ply of depth
        wide_tried_per_ply: i32 = 2, 0..=12;
        /// The root first searches within this many logits of the last depth's value; 0 is a full window
        aspiration: f32 = 0.0, 0.0..=1.0;
        /// Remember 2 to this power of evaluations; 0 is none
        cache_bits: i32 = 0, 0..=20;
        /// Remember the priors of up to 2 to this power of positions, as the budget needs; 0 is none
        prior_cache_bits: i32 = 0, 0..=20;
    }
}

settings! {
    pub(crate) struct ProbCutSettings {
        /// ProbCut cuts off where the evaluation alone is this many deviations outside the window
        probcut_static: f32 = 1.5, 0.0..=4.0;
        /// It cuts off where its shallow search is this many deviations outside the window
        probcut_shallow: f32 = 1.5, 0.0..=4.0;
        /// It makes that search only if the evaluation is this many deviations outside the window
        probcut_gate: f32 = 0.0, 0.0..=1.5;
    }
}

settings! {
    pub(crate) struct ThreatSettings {
        /// A threat search may make one quiet threat for each two plies of depth past this
        quiet_threats_after: i32 = 4, 0..=24;
        /// The nodes of a threat search, which double with each quiet threat
        threat_nodes: i32 = 32, 1..=512;
    }
}

settings! {
    pub(crate) struct EndgameSettings {
        /// `solve=auto` solves this many plies in a millisecond
        solve_plies: f32 = 11.5, 4.0..=20.0;
        /// It solves one ply more each time that the time grows by this factor
        solve_growth: f32 = 2.5, 1.5..=5.0;
        /// Before a solve, deepen to this many plies short of the end; 0 deepens for a quarter of the budget
        solve_gap: i32 = 0, 0..=20;
        /// If a solve runs out of budget, play the move that was leading in it
        solve_partial: bool = false, false..=true;
        /// Selective solves start this many plies before the exact one
        selective_plies: i32 = 6, 0..=14;
        /// The margin of error of the first selective solve, in deviations
        first_confidence: f32 = 0.8, 0.1..=3.0;
        /// The margin of error of the second
        second_confidence: f32 = 1.5, 0.1..=3.0;
    }
}

settings! {
    pub(crate) struct ClockSettings {
        /// On a clock, start no new depth once a move has had this share of its usual time
        clock_share: f32 = 0.6, 0.1..=2.0;
        /// What that share gains when the best move changes; the gain halves with each further depth
        clock_doubt: f32 = 1.0, 0.0..=4.0;
    }
}
