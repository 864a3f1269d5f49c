//! Choosing, at run time, the machine code for a rule and a processor.

use super::logic::{Conway, Logic, Totals};
use super::table::Table;
use super::vector::{Cpu, Isa};
use crate::cost::{self, Work};
use crate::rule::Rule;
use crate::surface::Surface;

/// A computation that is compiled once for each instruction set and kind of rule.
pub trait Routine {
    type Output;

    /// Must be `#[inline(always)]`, like all that it calls in its loops.
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Self::Output;
}

#[derive(Clone)]
pub struct Kernel {
    cpu: Cpu,
    circuit: Circuit,
    is_isotropic: bool,
}

#[derive(Clone)]
enum Circuit {
    Conway,
    Totals(Box<Totals>),
    Table(Box<Table>),
}

impl Kernel {
    pub fn new(rule: Rule, cpu: Cpu) -> Self {
        let circuit = match rule {
            _ if rule.is_life() => Circuit::Conway,
            _ if rule.is_totalistic() => Circuit::Totals(Box::new(Totals::new(rule))),
            _ => Circuit::Table(Box::new(Table::new(rule))),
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
            Circuit::Table(_) => cost::kernel::TABLE,
        }
    }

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
                || routine.run(isa, &(isa, &**totals)),
            ),
            Circuit::Table(table) => enabled(
                isa,
                #[inline(always)]
                || routine.run(isa, &(isa, &**table)),
            ),
        }
    }
}

/// Runs `code` in a function of its own, which is compiled with the instruction set enabled.
#[inline(never)]
fn enabled<T>(isa: impl Isa, code: impl FnOnce() -> T) -> T {
    pulp::Simd::vectorize(isa, code)
}
