//! Text however it was saved, and its lines, read in bounded memory.

use std::io::{BufRead, BufReader, Read, Result};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::text;

/// The most bytes of one line or one JSON record.
pub const LONGEST: usize = 16 << 20;

/// UTF-16 becomes UTF-8, byte-order marks at the start go, and lines that end with CR alone end with LF.
pub fn plain<'i>(input: &'i mut dyn BufRead) -> Result<Box<dyn BufRead + 'i>> {
    let start = input.fill_buf()?;
    if let Some(encoding) = text::utf16(start) {
        return Ok(Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input))));
    }
    let has_bare_returns = start.trim_ascii_end().contains(&b'\r') && !start.contains(&b'\n') && !start.contains(&0);
    while input.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
        input.consume(3);
    }
    Ok(if has_bare_returns { Box::new(BufReader::new(Returns(input))) } else { Box::new(input) })
}

struct Returns<R>(R);

impl<R: Read> Read for Returns<R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let length = self.0.read(buffer)?;
        buffer[..length].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        Ok(length)
    }
}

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
