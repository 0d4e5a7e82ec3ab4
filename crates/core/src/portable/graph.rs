//! A computation on arrays, written down so that it can run outside Plyground.
//!
//! Each method of [`Wire`] is the ONNX operator of that name, at operator set 13. Arithmetic
//! broadcasts as in numpy. Indices and sums of weights stay int32, which every runtime keeps exact.

use std::cell::RefCell;
use std::ops::{Add, Mul, Sub};

/// The type of an array's elements. The numbers are ONNX's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    F32 = 1,
    I16 = 5,
    I32 = 6,
    I64 = 7,
}

/// Integers in row-major order.
#[derive(Clone, Debug)]
pub struct Array {
    pub shape: Vec<usize>,
    pub values: Vec<i32>,
}

impl Array {
    /// The array that has `value(at)` at each list of coordinates.
    pub fn from_fn<const N: usize>(shape: [usize; N], mut value: impl FnMut([usize; N]) -> usize) -> Self {
        let element = |mut flat: usize| {
            let mut at = [0; N];
            for axis in (0..N).rev() {
                (at[axis], flat) = (flat % shape[axis], flat / shape[axis]);
            }
            value(at) as i32
        };
        Self { values: (0..shape.iter().product()).map(element).collect(), shape: shape.into() }
    }

    /// An array with one axis.
    pub fn list(values: impl IntoIterator<Item = usize>) -> Self {
        let values: Vec<i32> = values.into_iter().map(|value| value as i32).collect();
        Self { shape: vec![values.len()], values }
    }

    /// A row for each list, filled up with `filler` to the length of the longest, and at least to 1.
    pub fn padded(rows: &[Vec<usize>], filler: i32) -> Self {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0).max(1);
        let element = |at: usize| rows[at / width].get(at % width).map_or(filler, |&value| value as i32);
        Self { shape: vec![rows.len(), width], values: (0..rows.len() * width).map(element).collect() }
    }

    /// Little-endian.
    pub fn bytes(&self) -> Vec<u8> {
        self.values.iter().flat_map(|value| value.to_le_bytes()).collect()
    }
}

#[derive(Clone, Debug)]
pub enum Attribute {
    Int(i64),
    Ints(Vec<i64>),
}

/// Where an array comes from. A node refers to earlier ones by their places in the graph.
#[derive(Debug)]
pub enum Node {
    Input {
        name: &'static str,
        element: Element,
        shape: Vec<Side>,
    },
    Constant {
        /// The name of a model's tensor.
        name: Option<String>,
        element: Element,
        shape: Vec<usize>,
        bytes: Vec<u8>,
    },
    Operation {
        operator: &'static str,
        inputs: Vec<usize>,
        attributes: Vec<(&'static str, Attribute)>,
        /// Only the first output is ever used.
        outputs: usize,
    },
}

/// The length of an axis of an input or an output.
#[derive(Clone, Copy, Debug)]
pub enum Side {
    Fixed(usize),
    Any(&'static str),
}

/// The nodes so far.
#[derive(Debug, Default)]
pub struct Graph(RefCell<Vec<Node>>);

/// An array in a [`Graph`].
#[derive(Clone, Copy, Debug)]
pub struct Wire<'g> {
    pub graph: &'g Graph,
    pub node: usize,
}

impl Graph {
    pub fn add(&self, node: Node) -> Wire<'_> {
        let mut nodes = self.0.borrow_mut();
        nodes.push(node);
        Wire { graph: self, node: nodes.len() - 1 }
    }

    pub fn into_nodes(self) -> Vec<Node> {
        self.0.into_inner()
    }

    pub fn array(&self, array: &Array) -> Wire<'_> {
        self.add(Node::Constant { name: None, element: Element::I32, shape: array.shape.clone(), bytes: array.bytes() })
    }

    /// As [`Array::from_fn`].
    pub fn table<const N: usize>(&self, shape: [usize; N], value: impl FnMut([usize; N]) -> usize) -> Wire<'_> {
        self.array(&Array::from_fn(shape, value))
    }

    pub fn integer(&self, value: usize) -> Wire<'_> {
        self.table([], |[]| value)
    }

    pub fn float(&self, value: f32) -> Wire<'_> {
        self.add(Node::Constant { name: None, element: Element::F32, shape: vec![], bytes: value.to_le_bytes().into() })
    }

    /// The form in which operators take axes and shapes.
    fn longs(&self, values: &[i64]) -> Wire<'_> {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.add(Node::Constant { name: None, element: Element::I64, shape: vec![values.len()], bytes })
    }
}

impl Wire<'_> {
    /// Any operator, with this as its first input.
    pub fn apply(self, operator: &'static str, others: &[Self], attributes: &[(&'static str, Attribute)]) -> Self {
        let inputs = [self].iter().chain(others).map(|wire| wire.node).collect();
        self.graph.add(Node::Operation { operator, inputs, attributes: attributes.into(), outputs: 1 })
    }

    pub fn cast(self, to: Element) -> Self {
        self.apply("Cast", &[], &[("to", Attribute::Int(to as i64))])
    }

    /// A side of 0 stays as it was, and one of −1 takes what is left.
    pub fn reshape(self, shape: &[i64]) -> Self {
        self.apply("Reshape", &[self.graph.longs(shape)], &[])
    }

    pub fn unsqueeze(self, axes: &[i64]) -> Self {
        self.apply("Unsqueeze", &[self.graph.longs(axes)], &[])
    }

    /// `numpy.take`: the axes of `indices` take the place of `axis`.
    pub fn gather(self, axis: i64, indices: Self) -> Self {
        self.apply("Gather", &[indices], &[("axis", Attribute::Int(axis))])
    }

    /// `self[indices]`.
    pub fn at(self, indices: Self) -> Self {
        self.gather(0, indices)
    }

    /// The slice at one place of `axis`, without that axis.
    pub fn pick(self, axis: i64, index: usize) -> Self {
        self.gather(axis, self.graph.integer(index))
    }

    /// Adds a zero to the end of the last of `rank` axes, for indices that point at nothing.
    pub fn with_zero(self, rank: usize) -> Self {
        let pads: Vec<i64> = (1..=2 * rank).map(|end| i64::from(end == 2 * rank)).collect();
        self.apply("Pad", &[self.graph.longs(&pads)], &[])
    }

    pub fn sum(self, axes: &[i64]) -> Self {
        self.apply("ReduceSum", &[self.graph.longs(axes)], &[("keepdims", Attribute::Int(0))])
    }

    pub fn largest(self, axes: &[i64]) -> Self {
        self.apply("ReduceMax", &[], &[("axes", Attribute::Ints(axes.into())), ("keepdims", Attribute::Int(0))])
    }

    /// The running sum along `axis`, each element included in its own.
    pub fn running_sum(self, axis: usize) -> Self {
        self.apply("CumSum", &[self.graph.integer(axis)], &[])
    }

    /// The last axis, which has `length` elements, with the largest first.
    pub fn sorted(self, length: usize) -> Self {
        let inputs = vec![self.node, self.graph.longs(&[length as i64]).node];
        self.graph.add(Node::Operation { operator: "TopK", inputs, attributes: Vec::new(), outputs: 2 })
    }

    pub fn min(self, other: Self) -> Self {
        self.apply("Min", &[other], &[])
    }

    pub fn max(self, other: Self) -> Self {
        self.apply("Max", &[other], &[])
    }

    /// 1 where the two are equal, and else 0.
    pub fn equals(self, other: Self) -> Self {
        self.apply("Equal", &[other], &[]).cast(Element::I32)
    }

    /// 1 for 0, and 0 for 1.
    pub fn negated(self) -> Self {
        self.graph.integer(1) - self
    }

    pub fn matmul(self, other: Self) -> Self {
        self.apply("MatMul", &[other], &[])
    }

    pub fn relu(self) -> Self {
        self.apply("Relu", &[], &[])
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Wire<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.apply(stringify!($operator), &[other], &[])
            }
        }

        impl $operator<usize> for Wire<'_> {
            type Output = Self;

            fn $method(self, other: usize) -> Self {
                self.$method(self.graph.integer(other))
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul);
