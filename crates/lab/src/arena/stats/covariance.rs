//! Running means and co-moments of vectors, by Welford's update.

pub(crate) struct Covariance {
    count: u64,
    means: Vec<f64>,
    /// `[size, size]`, flat.
    scatter: Vec<f64>,
}

impl Covariance {
    pub fn new(size: usize) -> Self {
        Self { count: 0, means: vec![0.0; size], scatter: vec![0.0; size * size] }
    }

    pub fn add(&mut self, sample: &[f64]) {
        self.count += 1;
        let count = self.count as f64;
        for (a, row) in self.scatter.chunks_exact_mut(sample.len()).enumerate() {
            let weighted = (sample[a] - self.means[a]) * (count - 1.0) / count;
            for (b, cell) in row.iter_mut().enumerate() {
                *cell += weighted * (sample[b] - self.means[b]);
            }
        }
        for (mean, value) in self.means.iter_mut().zip(sample) {
            *mean += (value - *mean) / count;
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn mean(&self, component: usize) -> f64 {
        self.means[component]
    }

    /// The sum, over the samples, of the product of two components' deviations from their means.
    pub fn scatter(&self, a: usize, b: usize) -> f64 {
        self.scatter[a * self.means.len() + b]
    }
}
