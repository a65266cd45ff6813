//! Lines of any length, read in bounded memory.

use std::io::{BufRead, Read, Result};

/// The most bytes of one line or one JSON record.
pub const LONGEST: usize = 16 << 20;

/// Replaces `line` with the next one, without its ending and cut at [`LONGEST`]. Returns whether there was one.
pub fn next(input: &mut dyn BufRead, line: &mut Vec<u8>) -> Result<bool> {
    line.clear();
    let length = input.take(LONGEST as u64).read_until(b'\n', line)?;
    if line.pop_if(|last| *last == b'\n').is_none() && length == LONGEST {
        input.skip_until(b'\n')?;
    }
    while line.pop_if(|last| *last == b'\r').is_some() {}
    Ok(length > 0)
}
