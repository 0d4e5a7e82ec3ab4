//! Choosing SIMD code at run time, so that a plain build is fast and runs everywhere.

/// Whether the processor has AVX2 and the bit instructions that came with it (x86-64-v3).
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn available() -> bool {
    use std::sync::LazyLock;
    static AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });
    *AVAILABLE
}

/// The vector instructions that code may use. Holding one proves that the processor has them.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// The target's baseline, which on 64-bit Arm includes NEON.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Detected),
    #[cfg(target_arch = "x86_64")]
    Avx512(Detected),
}

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Detected(());

impl Level {
    /// Those that this processor has, widest first.
    pub fn available() -> Vec<Self> {
        let mut levels = vec![Self::Portable];
        #[cfg(target_arch = "x86_64")]
        if available() {
            levels.push(Self::Avx2(Detected(())));
            if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl") {
                levels.push(Self::Avx512(Detected(())));
            }
        }
        levels.reverse();
        levels
    }

    pub fn best() -> Self {
        Self::available()[0]
    }

    /// As [`widest`], compiled for this level. The kernel is told it as a constant.
    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce(Self) -> T) -> T {
        match self {
            Self::Portable => kernel(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) => widest(
                #[inline(always)]
                || kernel(Self::Avx2(proof)),
            ),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(proof) => {
                #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl")]
                fn wide<T>(kernel: impl FnOnce(Level) -> T, proof: Detected) -> T {
                    kernel(Level::Avx512(proof))
                }
                // SAFETY: the level proves that the processor has every feature that `wide` enables.
                #[allow(unsafe_code)]
                unsafe {
                    wide(kernel, proof)
                }
            }
        }
    }
}

/// Runs `kernel` compiled for AVX2, if this processor has it.
///
/// Only code inlined into the closure gains, so mark it and what it calls `#[inline(always)]`.
/// Results do not depend on the path: Rust never reorders or fuses floating-point operations.
#[inline(always)]
pub fn widest<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if available() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn wide<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        // SAFETY: the processor has every feature that `wide` enables.
        #[allow(unsafe_code)]
        return unsafe { wide(kernel) };
    }
    kernel()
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
