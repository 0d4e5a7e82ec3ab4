//! A resnet's graph, as `docs/deep.md` specifies the net.

use super::{Builder, Outputs};
use crate::model::resnet::{LARGEST_OUTPUT, ResnetShape};
use crate::portable::graph::{Attribute, Side, Wire};

pub(super) fn build<'g>(builder: &Builder<'g>, shape: &ResnetShape) -> Outputs<'g> {
    let parameters = |layer: &str| ["weight", "bias"].map(|part| builder.weights(&format!("{layer}.{part}")));
    let convolve = |x: Wire<'g>, layer: &str, side: i64| {
        let attributes =
            [("kernel_shape", Attribute::Ints(vec![side; 2])), ("pads", Attribute::Ints(vec![side / 2; 4]))];
        x.apply("Conv", &parameters(layer), &attributes)
    };
    let dense = |x: Wire<'g>, layer: &str| x.apply("Gemm", &parameters(layer), &[("transB", Attribute::Int(1))]);
    let flat = |x: Wire<'g>| x.apply("Flatten", &[], &[]);
    let join = |first: Wire<'g>, second| first.apply("Concat", &[second], &[("axis", Attribute::Int(1))]);

    let mut x = convolve(builder.observation(), "stem", 3).relu();
    for block in 0..shape.blocks {
        let inner = convolve(x, &format!("blocks.{block}.first"), 3).relu();
        x = (convolve(inner, &format!("blocks.{block}.second"), 3) + x).relu();
    }

    let [mean, largest] = ["GlobalAveragePool", "GlobalMaxPool"].map(|pool| flat(x.apply(pool, &[], &[])));
    let mut value = dense(dense(join(mean, largest), "value.hidden").relu(), "value.output").reshape(&[-1]);
    if builder.tensor("value.scale").is_some() {
        let bounds = [-LARGEST_OUTPUT, LARGEST_OUTPUT].map(|bound| builder.graph.float(bound));
        value = value.apply("Clip", &bounds, &[]).apply("Sinh", &[], &[]) * builder.weights("value.scale");
    }

    let of_cells = shape.cell_actions.then(|| flat(convolve(x, "prior.cells", 1)));
    let of_others = (shape.actions > shape.cell_logits()).then(|| dense(flat(x), "prior.dense"));
    let logits = of_cells.into_iter().chain(of_others).reduce(join).expect("a game has an action");
    Outputs { value, logits, moves: Side::Fixed(shape.actions) }
}
