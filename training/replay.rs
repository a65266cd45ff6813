//! The program that `train.py` runs to have stories read by the reader's own code.

fn main() -> anyhow::Result<()> {
    daybook::replay()
}
