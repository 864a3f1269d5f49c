//! Choosing, at run time, the machine code for a rule and a processor.

use super::logic::{Conway, Logic};
use super::table::ShuffleTable;
use super::totals::Totals;
use super::vector::{Cpu, Isa};
use crate::cost::{self, Work};
use crate::rule::Rule;
use crate::surface::Surface;

/// A computation that is compiled once for each instruction set and kind of rule.
pub trait Routine {
    type Output;

    /// Does the computation. It must be `#[inline(always)]`, like all that it calls in its loops.
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Self::Output;
}

/// A rule, made ready to run on one instruction set.
#[derive(Clone)]
pub struct Kernel {
    cpu: Cpu,
    circuit: Circuit,
    is_isotropic: bool,
}

/// The fastest logic that can compute a rule.
#[derive(Clone)]
enum Circuit {
    Conway,
    Totals(Totals),
    ShuffleTable(Box<ShuffleTable>),
}

impl Kernel {
    pub fn new(rule: Rule, cpu: Cpu) -> Self {
        let circuit = if rule.is_life() {
            Circuit::Conway
        } else if rule.is_totalistic() {
            Circuit::Totals(Totals::new(rule))
        } else {
            Circuit::ShuffleTable(Box::new(ShuffleTable::new(rule)))
        };
        Self { cpu, circuit, is_isotropic: rule.is_isotropic() }
    }

    /// The most generations for which copies of the cells beyond the edges stay true.
    pub fn longest_step(&self, surface: Surface) -> u64 {
        if self.is_isotropic || !surface.has_turned_copies() { u64::MAX } else { 1 }
    }

    /// The cost of a generation, as a multiple of Conway's.
    pub fn cost_factor(&self) -> Work {
        match self.circuit {
            Circuit::Conway => cost::kernel::CONWAY,
            Circuit::Totals(_) => cost::kernel::TOTALISTIC,
            Circuit::ShuffleTable(_) => cost::kernel::TABLE,
        }
    }

    /// Runs the copy of `routine` that was compiled for this instruction set and kind of rule.
    #[inline]
    pub(super) fn run<R: Routine>(&self, routine: R) -> R::Output {
        match self.cpu {
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx512(isa) => self.run_on(isa, routine),
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(isa) => self.run_on(isa, routine),
            #[cfg(target_arch = "aarch64")]
            Cpu::Neon(isa) => self.run_on(isa, routine),
            Cpu::Portable(isa) => self.run_on(isa, routine),
            #[cfg(test)]
            Cpu::Emulated(isa) => self.run_on(isa, routine),
        }
    }

    fn run_on<I: Isa, R: Routine>(&self, isa: I, routine: R) -> R::Output {
        match &self.circuit {
            Circuit::Conway => enabled(
                isa,
                #[inline(always)]
                || routine.run(isa, &Conway),
            ),
            Circuit::Totals(totals) => enabled(
                isa,
                #[inline(always)]
                || routine.run(isa, totals),
            ),
            Circuit::ShuffleTable(table) => enabled(
                isa,
                #[inline(always)]
                || routine.run(isa, &**table),
            ),
        }
    }
}

/// Runs `code` in a function of its own, which is compiled with the instruction set enabled.
#[inline(never)]
fn enabled<T>(isa: impl Isa, code: impl FnOnce() -> T) -> T {
    pulp::Simd::vectorize(isa, code)
}
