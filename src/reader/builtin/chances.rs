//! What the models and the scorers answer with, and so pass to each other.

use crate::model::Kind;

/// One for each kind, then whether the message closes something, then whether it repeats something.
pub const OUTPUTS: usize = Kind::ALL.len() + 2;
pub const CLOSES: usize = OUTPUTS - 2;
pub const REPEATS: usize = OUTPUTS - 1;
pub type Outputs = [f32; OUTPUTS];

/// In the order of [`Kind::ALL`].
pub type KindChances = [f32; Kind::ALL.len()];
