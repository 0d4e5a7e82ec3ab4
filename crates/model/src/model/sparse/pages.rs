//! Memory for tables that are read at random.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// Numbers in pages of their own. So no row takes more cache lines than it must, and on Linux a large table gets huge
/// pages, which spare a look-up the search for its address.
#[derive(Debug)]
pub struct Pages<T> {
    memory: MmapMut,
    count: usize,
    numbers: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeros(count: usize) -> Self {
        let bytes = count * size_of::<T>();
        let bytes = if bytes > HUGE_PAGE / 2 { bytes.next_multiple_of(HUGE_PAGE) } else { bytes };
        let memory = MmapMut::map_anon(bytes).expect("there is memory for a table");
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        Self { memory, count, numbers: PhantomData }
    }

    pub fn new(numbers: &[T]) -> Self {
        let mut copy = Self::zeros(numbers.len());
        copy.copy_from_slice(numbers);
        copy
    }
}

impl<T: Pod> Default for Pages<T> {
    fn default() -> Self {
        Self::zeros(0)
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory[..self.count * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory[..self.count * size_of::<T>()])
    }
}
