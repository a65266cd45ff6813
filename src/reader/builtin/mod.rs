//! The reader that works offline.

use anyhow::Result;

use super::{Reader, Reading, Scene, Turn};
use crate::model::Kind;

pub struct Builtin;

impl Builtin {
    pub fn full() -> Builtin {
        Builtin
    }

    /// With the n-gram model alone.
    pub fn fast() -> Builtin {
        Builtin
    }
}

impl Reader for Builtin {
    fn prepare(&mut self, _: &[&Turn], _: &Scene) -> Result<()> {
        Ok(())
    }

    fn read(&mut self, _: &Turn, _: &[Kind], _: &Scene) -> Result<Reading> {
        Ok(Reading::default())
    }
}
