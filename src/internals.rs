//! What the benchmarks and fuzz targets reach in for. None of it is a stable interface.

pub use crate::api::{Body, Delivery, Input, Limits, Operation, WholeReply, batch};
pub use crate::budget::Budget;
pub use crate::engine::{Cpu, Kernel, dense};
pub use crate::error::{Code, Error};
pub use crate::geometry::{Point, Rect};
pub use crate::pattern::{Grid, Soup};
pub use crate::rule::Spelling;
pub use crate::simulation::World;
pub use crate::surface::Surface;
