//! The files in `weights/`, which `training/train.py` writes.

macro_rules! embedded {
    ($($name:ident = $file:literal),* $(,)?) => {$(
        #[cfg(not(feature = "training"))]
        pub fn $name() -> &'static [u8] {
            static BYTES: &[u8] = include_bytes!(concat!("../../../weights/", $file));
            BYTES
        }

        #[cfg(feature = "training")]
        pub fn $name() -> &'static [u8] {
            static BYTES: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| super::recorder::weights($file));
            &BYTES
        }
    )*};
}

embedded!(
    encoder = "encoder.onnx",
    vocabulary = "vocab.txt",
    words = "words.bin",
    ngrams = "ngrams.bin",
    scorers = "scorers.json",
    matters = "matters.json"
);
