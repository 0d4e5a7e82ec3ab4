//! A model as an ONNX graph with the outputs `value` and `logits`.

mod nnue;
mod pattern;
mod proto;
mod resnet;

use prost::Message;
use safetensors::Dtype;

use super::ExportSource;
use crate::model::{Body, Tensor};
use crate::portable::graph::{Attribute, Element, Graph, Node, Side, Wire};

/// Those of ONNX 1.8, which runtimes have read since 2020.
const IR_VERSION: i64 = 7;
const OPERATOR_SET: i64 = 13;
const BATCH: Side = Side::Any("batch");

/// A graph in the making, with the model's tensors at hand.
struct Builder<'a> {
    graph: &'a Graph,
    exported: &'a ExportSource,
    tensors: Vec<Tensor>,
}

/// The graph's results: `[batch]`, and `[batch, moves]`.
struct Outputs<'g> {
    value: Wire<'g>,
    logits: Wire<'g>,
    moves: Side,
}

impl<'a> Builder<'a> {
    fn input(&self, name: &'static str, element: Element, sides: &[Side]) -> Wire<'a> {
        self.graph.add(Node::Input { name, element, shape: [&[BATCH], sides].concat() })
    }

    fn observation(&self) -> Wire<'a> {
        self.input("observation", Element::F32, &self.exported.observation.map(Side::Fixed))
    }

    fn tensor(&self, name: &str) -> Option<&Tensor> {
        self.tensors.iter().find(|tensor| tensor.name == name)
    }

    /// One of the model's tensors, which it must have.
    fn weights(&self, name: &str) -> Wire<'a> {
        self.reshaped(name, None)
    }

    fn reshaped(&self, name: &str, shape: Option<Vec<usize>>) -> Wire<'a> {
        let tensor = self.tensor(name).expect("a model has the tensors of its kind");
        self.graph.add(Node::Constant {
            name: Some(name.into()),
            element: if tensor.dtype == Dtype::I16 { Element::I16 } else { Element::F32 },
            shape: shape.unwrap_or_else(|| tensor.shape.clone()),
            bytes: tensor.bytes.clone(),
        })
    }
}

pub(super) fn encode(exported: &ExportSource) -> Vec<u8> {
    let graph = Graph::default();
    let builder = Builder { graph: &graph, exported, tensors: exported.model.tensors() };
    let Outputs { value, logits, moves } = match exported.model.body() {
        Body::Sparse(weights) => match weights.shape() {
            Some(shape) => nnue::build(&builder, shape),
            None => pattern::build(&builder, weights.form().expect("a pattern model has a table")),
        },
        Body::Resnet(net) => resnet::build(&builder, &net.shape),
    };
    let outputs = [(value.node, "value", &[BATCH][..]), (logits.node, "logits", &[BATCH, moves])];
    let mut metadata = exported.model.metadata();
    metadata.insert("game".into(), exported.game.clone());
    let model = proto::Model {
        ir_version: IR_VERSION,
        producer_name: "plyground".into(),
        producer_version: env!("CARGO_PKG_VERSION").into(),
        graph: Some(translate(graph.into_nodes(), &outputs)),
        opset_import: vec![proto::OperatorSet { domain: String::new(), version: OPERATOR_SET }],
        metadata_props: metadata.into_iter().map(|(key, value)| proto::Entry { key, value }).collect(),
    };
    model.encode_to_vec()
}

/// Each output is an operation's node, with its name and shape.
fn translate(nodes: Vec<Node>, outputs: &[(usize, &str, &[Side])]) -> proto::Graph {
    let name = |(place, node): (usize, &Node)| match (node, outputs.iter().find(|output| output.0 == place)) {
        (_, Some(&(_, name, _))) | (&Node::Input { name, .. }, _) => name.into(),
        (Node::Constant { name: Some(name), .. }, _) => name.clone(),
        (Node::Constant { .. }, _) => format!("constant{place}"),
        (Node::Operation { operator, .. }, _) => format!("{}{place}", operator.to_lowercase()),
    };
    let names: Vec<String> = nodes.iter().enumerate().map(name).collect();
    let mut graph = proto::Graph { name: "model".into(), ..Default::default() };
    graph.output.extend(outputs.iter().map(|&(_, name, shape)| value_info(name, Element::F32, shape)));
    // Only what an output depends on is written, and an input that was asked for twice only once.
    let mut is_used: Vec<bool> = (0..nodes.len()).map(|place| outputs.iter().any(|output| output.0 == place)).collect();
    for (place, node) in nodes.iter().enumerate().rev() {
        if let (true, Node::Operation { inputs, .. }) = (is_used[place], node) {
            inputs.iter().for_each(|&input| is_used[input] = true);
        }
    }
    let mut written = std::collections::HashSet::new();
    for ((node, name), _) in
        nodes.into_iter().zip(&names).zip(is_used).filter(|&((_, name), is_used)| is_used && written.insert(name))
    {
        match node {
            Node::Input { element, shape, .. } => graph.input.push(value_info(name, element, &shape)),
            Node::Constant { element, shape, bytes, .. } => graph.initializer.push(proto::Tensor {
                dims: shape.into_iter().map(|side| side as i64).collect(),
                data_type: element as i32,
                name: name.clone(),
                raw_data: bytes,
            }),
            Node::Operation { operator, inputs, attributes, outputs } => graph.node.push(proto::Node {
                input: inputs.into_iter().map(|input| names[input].clone()).collect(),
                output: (0..outputs).map(|at| if at == 0 { name.clone() } else { format!("{name}_{at}") }).collect(),
                op_type: operator.into(),
                attribute: attributes.into_iter().map(attribute).collect(),
            }),
        }
    }
    graph
}

fn attribute((name, value): (&str, Attribute)) -> proto::Attribute {
    let name = name.into();
    match value {
        Attribute::Int(i) => proto::Attribute { name, i: Some(i), ints: Vec::new(), kind: proto::Attribute::INT },
        Attribute::Ints(ints) => proto::Attribute { name, i: None, ints, kind: proto::Attribute::INTS },
    }
}

fn value_info(name: &str, element: Element, shape: &[Side]) -> proto::ValueInfo {
    let dimension = |side: &Side| match *side {
        Side::Fixed(length) => proto::Dimension { dim_value: Some(length as i64), dim_param: None },
        Side::Any(name) => proto::Dimension { dim_value: None, dim_param: Some(name.into()) },
    };
    let shape = proto::TensorShape { dim: shape.iter().map(dimension).collect() };
    let tensor_type = proto::TensorType { elem_type: element as i32, shape };
    proto::ValueInfo { name: name.into(), kind: proto::Type { tensor_type } }
}
