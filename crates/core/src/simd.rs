//! One source for every processor's vector instructions, chosen at run time so that a plain build is fast.
//!
//! A kernel is either plain code that the compiler vectorises, inside [`widest`], or is written with the vectors of
//! `fearless_simd`, inside [`with_simd`]. Only code that is inlined there gains, so mark it `#[inline(always)]`.
//! Results do not depend on the instructions, since Rust never reorders or fuses floating-point operations unasked.

use std::sync::LazyLock;

pub use fearless_simd::prelude::*;
pub use fearless_simd::{f32x16, i16x8, i16x16, i16x32, i32x16, u16x16, u32x8, u64x4};

pub use crate::with_simd;

/// The vector instructions that code may use. Each variant holds the proof that the processor has them.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// What every processor of its kind has: NEON on Arm, and SSE2 on x86.
    Baseline,
    /// AVX2, with the bit instructions and FMA that came with it.
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    /// Only the nets have vectors long enough to gain from it.
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
}

impl Level {
    /// Those that this processor has, widest first.
    pub fn available() -> Vec<Self> {
        let mut levels = vec![Self::Baseline];
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2() {
            levels.extend(fearless_simd::Level::new().as_avx512().map(Self::Avx512));
            levels.push(Self::Avx2(avx2));
        }
        levels.rotate_left(1);
        levels
    }

    /// The widest that this processor has.
    pub fn best() -> Self {
        static BEST: LazyLock<Level> = LazyLock::new(|| Level::available()[0]);
        *BEST
    }
}

/// The proof of AVX2, if the processor has it and `PLYGROUND_NO_AVX` does not turn it off.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn avx2() -> Option<fearless_simd::Avx2> {
    static AVX2: LazyLock<Option<fearless_simd::Avx2>> = LazyLock::new(|| {
        let is_allowed = std::env::var_os("PLYGROUND_NO_AVX").is_none_or(|value| value.is_empty());
        fearless_simd::Level::new().as_avx2().filter(|_| is_allowed)
    });
    *AVX2
}

/// The proof of [`Level::Baseline`].
#[inline(always)]
pub fn baseline() -> impl Simd {
    cfg_select! {
        target_feature = "sse2" => { fearless_simd::Level::baseline().as_sse2().expect("the target has SSE2") }
        all(target_arch = "aarch64", target_feature = "neon") => {
            fearless_simd::Level::baseline().as_neon().expect("the target has NEON")
        }
        _ => { fearless_simd::Fallback::new() }
    }
}

/// Compiles an expression for each set of vector instructions, with `simd` as the proof that vectors are made from.
///
/// `with_simd!(|simd| …)` runs on AVX2 or the baseline, and `with_simd!(level, |simd| …)` on any [`Level`].
#[macro_export]
macro_rules! with_simd {
    (|$simd:pat_param| $kernel:expr) => {
        match () {
            #[cfg(target_arch = "x86_64")]
            () if let Some(avx2) = $crate::simd::avx2() => $crate::with_simd!(@on avx2, $simd, $kernel),
            () => $crate::with_simd!(@on $crate::simd::baseline(), $simd, $kernel),
        }
    };
    (@on $proof:expr, $simd:pat_param, $kernel:expr) => {{
        let proof = $proof;
        $crate::simd::Simd::vectorize(proof, #[inline(always)] || {
            let $simd = proof;
            $kernel
        })
    }};
    ($level:expr, |$simd:pat_param| $kernel:expr) => {
        match $level {
            $crate::simd::Level::Baseline => $crate::with_simd!(@on $crate::simd::baseline(), $simd, $kernel),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2(avx2) => $crate::with_simd!(@on avx2, $simd, $kernel),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512(avx512) => $crate::with_simd!(@on avx512, $simd, $kernel),
        }
    };
}

/// Runs plain code compiled for AVX2, if this processor has it.
#[inline(always)]
pub fn widest<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = avx2() {
        return avx2.vectorize(kernel);
    }
    kernel()
}

/// Quarters `a b c d` as `a c b d`. It costs nothing where a quarter is a register.
#[inline(always)]
pub fn swap_middle_quarters<S: Simd>(vector: i32x16<S>) -> i32x16<S> {
    let (low, high) = vector.split();
    let ((a, b), (c, d)) = (low.split(), high.split());
    a.combine(c).combine(b.combine(d))
}

/// The sum of 16 running sums, in an order that vectorises. The compiler may not choose one itself.
#[inline(always)]
pub fn total(sums: [f32; 16]) -> f32 {
    let quarter = |lane: usize| (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12]);
    let [a, b, c, d] = [quarter(0), quarter(1), quarter(2), quarter(3)];
    (a + c) + (b + d)
}

/// The nearest integer, modulo 2^16, for a magnitude below 2^22. Unlike `round` and a cast, this vectorises.
#[inline(always)]
pub fn rounded(float: f32) -> u16 {
    // Adding this leaves the rounded integer in a float's low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    (float + ROUNDER).to_bits() as u16
}

/// The hyperbolic tangent. The last bit of `f32::tanh` depends on the platform, and training would make that grow.
#[inline]
pub fn tanh(float: f32) -> f32 {
    let power = (2.0 * f64::from(float.clamp(-20.0, 20.0))).exp();
    ((power - 1.0) / (power + 1.0)) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_has_the_tanh_that_double_precision_rounds_to() {
        for float in (-3000..=3000).map(|step| step as f32 / 137.0).chain([f32::MAX, f32::NEG_INFINITY, 1e-4]) {
            assert_eq!(tanh(float), f64::from(float).tanh() as f32, "{float}");
        }
    }
}
