//! A 3×3 convolution with its bias, residual and ReLU in one pass, over one position.
//!
//! A map is `[rows + 2, cols + 2, channels]` with a border of zeros, so that each of a window's
//! three rows is one run of numbers, and no cell is a special case.

/// Channels come in multiples of this.
pub(super) const LANES: usize = 16;
/// The cells computed together. With two vectors of channels each, their sums and operands just
/// fit AVX2's sixteen registers.
const TILE: usize = 6;

/// On a cache line of its own, so that no load of weights straddles two.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Lanes([f32; LANES]);

/// Where a board's cells lie in a map.
#[derive(Debug)]
pub(super) struct Frame {
    /// `cols + 2`.
    width: usize,
    /// The places in a map, the border's included.
    places: usize,
    /// Each cell's place, in reading order.
    cells: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Convolution {
    /// `[3, 3, inputs, outputs]`.
    weights: Vec<Lanes>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Frame {
    pub fn new(rows: usize, cols: usize) -> Self {
        let width = cols + 2;
        let cells = (0..rows * cols).map(|cell| (cell / cols + 1) * width + cell % cols + 1).collect();
        Self { width, places: (rows + 2) * width, cells }
    }

    pub fn places(&self) -> usize {
        self.places
    }

    pub fn cells(&self) -> &[usize] {
        &self.cells
    }
}

impl Convolution {
    /// `weights` is `[outputs, inputs, 3, 3]`, and the outputs are a multiple of [`LANES`].
    pub fn new(weights: &[f32], bias: &[f32]) -> Self {
        assert!(bias.len().is_multiple_of(LANES));
        let (inputs, groups) = (weights.len() / bias.len() / 9, bias.len() / LANES);
        let lanes = |index: usize| {
            let (tap, input, group) = (index / groups / inputs, index / groups % inputs, index % groups);
            Lanes(std::array::from_fn(|lane| weights[((group * LANES + lane) * inputs + input) * 9 + tap]))
        };
        Self { weights: (0..9 * inputs * groups).map(lanes).collect(), bias: bias.into(), inputs }
    }

    /// Sets the cells of `output` to `relu(convolution)`, or with `residual` to
    /// `relu(output + convolution)`.
    pub fn apply(&self, frame: &Frame, input: &[f32], output: &mut [f32], residual: bool) {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = x86::kernels(self.bias.len()).next() {
            return kernel(self, frame, input, output, residual);
        }
        self.portable(frame, input, output, residual);
    }

    fn portable(&self, frame: &Frame, input: &[f32], output: &mut [f32], residual: bool) {
        let (outputs, groups, run) = (self.bias.len(), self.bias.len() / LANES, 3 * self.inputs);
        for &place in &frame.cells {
            for (group, mut sums) in self.bias.as_chunks::<LANES>().0.iter().copied().enumerate() {
                for row in 0..3 {
                    let start = (place + row * frame.width - frame.width - 1) * self.inputs;
                    let weights = self.weights[row * run * groups..].chunks_exact(groups);
                    for (&number, weights) in input[start..start + run].iter().zip(weights) {
                        sums = std::array::from_fn(|lane| sums[lane] + number * weights[group].0[lane]);
                    }
                }
                for (out, sum) in output[place * outputs + group * LANES..].iter_mut().zip(sums) {
                    *out = (if residual { sum + *out } else { sum }).max(0.0);
                }
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Convolution, Frame, TILE};

    type Kernel = fn(&Convolution, &Frame, &[f32], &mut [f32], bool);

    /// The kernels that this processor can run for this many output channels, fastest first. They
    /// add in the same order, so they give the same bits.
    pub(super) fn kernels(outputs: usize) -> impl Iterator<Item = Kernel> {
        // SAFETY: each is handed out only if the processor has the features that it enables.
        let wide: Kernel =
            |layer, frame, input, output, residual| unsafe { avx512(layer, frame, input, output, residual) };
        let narrow: Kernel =
            |layer, frame, input, output, residual| unsafe { avx2(layer, frame, input, output, residual) };
        let has_wide = outputs.is_multiple_of(32) && is_x86_feature_detected!("avx512f");
        let has_narrow = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
        has_wide.then_some(wide).into_iter().chain(has_narrow.then_some(narrow))
    }

    macro_rules! kernel {
        ($name:ident, $features:literal, $lanes:literal, $vector:ty, $splat:ident, $fma:ident, $add:ident, $max:ident) => {
            #[target_feature(enable = $features)]
            fn $name(layer: &Convolution, frame: &Frame, input: &[f32], output: &mut [f32], residual: bool) {
                let (inputs, outputs, run) = (layer.inputs, layer.bias.len(), 3 * layer.inputs);
                assert!(input.len() == frame.places * inputs && output.len() == frame.places * outputs);
                assert!(outputs.is_multiple_of(2 * $lanes));
                for first in (0..outputs).step_by(2 * $lanes) {
                    for tile in frame.cells.chunks(TILE) {
                        // A short tile computes its last cell more than once.
                        let mut starts = [0; TILE];
                        for (at, start) in starts.iter_mut().enumerate() {
                            *start = (tile[at.min(tile.len() - 1)] - frame.width - 1) * inputs;
                        }
                        // SAFETY: a cell's window lies within the frame's places, which both maps hold.
                        // The weights are 3 × `run` aligned rows of `outputs`, and two vectors from
                        // `first` end within a row, as they do within the bias.
                        // The inner loop uses no intrinsic loads, whose debug checks would triple its time.
                        unsafe {
                            let bias = layer.bias.as_ptr().add(first).cast::<[$vector; 2]>().read_unaligned();
                            let mut sums = [bias; TILE];
                            let mut weights = layer.weights.as_ptr().cast::<f32>().add(first);
                            for row in 0..3 {
                                let mut numbers = input.as_ptr().add(row * frame.width * inputs);
                                for _ in 0..run {
                                    let [low, high] = weights.cast::<[$vector; 2]>().read();
                                    for at in 0..TILE {
                                        let number = $splat(numbers.wrapping_add(starts[at]).read());
                                        sums[at] = [$fma(number, low, sums[at][0]), $fma(number, high, sums[at][1])];
                                    }
                                    (numbers, weights) = (numbers.wrapping_add(1), weights.wrapping_add(outputs));
                                }
                            }
                            for (&place, [mut low, mut high]) in tile.iter().zip(sums) {
                                let out = output.as_mut_ptr().add(place * outputs + first).cast::<[$vector; 2]>();
                                if residual {
                                    let before = out.read_unaligned();
                                    (low, high) = ($add(low, before[0]), $add(high, before[1]));
                                }
                                out.write_unaligned([$max(low, $splat(0.0)), $max(high, $splat(0.0))]);
                            }
                        }
                    }
                }
            }
        };
    }

    kernel!(avx2, "avx2,fma", 8, __m256, _mm256_set1_ps, _mm256_fmadd_ps, _mm256_add_ps, _mm256_max_ps);
    kernel!(avx512, "avx512f", 16, __m512, _mm512_set1_ps, _mm512_fmadd_ps, _mm512_add_ps, _mm512_max_ps);

    #[test]
    fn each_kernel_agrees_with_the_portable_one() {
        let mut random = crate::game::Random::new(1);
        let mut numbers = |count: usize| (0..count).map(|_| random.unit() - 0.5).collect::<Vec<f32>>();
        for (rows, cols, inputs, outputs) in
            [(1, 1, 1, 16), (6, 6, 3, 32), (5, 7, 32, 32), (2, 4, 48, 48), (3, 1, 5, 64)]
        {
            let frame = Frame::new(rows, cols);
            let layer = Convolution::new(&numbers(9 * inputs * outputs), &numbers(outputs));
            let (input, before) = (numbers(frame.places * inputs), numbers(frame.places * outputs));
            for residual in [false, true] {
                let mut expected = before.clone();
                layer.portable(&frame, &input, &mut expected, residual);
                for kernel in kernels(outputs) {
                    let mut output = before.clone();
                    kernel(&layer, &frame, &input, &mut output, residual);
                    assert!(output.iter().zip(&expected).all(|(got, expected)| (got - expected).abs() < 1e-4));
                }
            }
        }
    }
}
