//! Loads a model that is not part of the program.

use anyhow::{Context, Result};
use rten::{ModelOptions, op_registry};

use super::Encoder;

impl Encoder {
    /// For a BERT as the usual exporters write it, quantised or not.
    pub fn load_any(onnx: Vec<u8>) -> Result<Encoder> {
        #[rustfmt::skip]
        let operators = op_registry!(
            Add, Cast, Concat, ConstantOfShape, DequantizeLinear, Div, DynamicQuantizeLinear, Equal, Erf, Expand, Gather,
            MatMul, MatMulInteger, Mul, Pow, ReduceMean, Reshape, Shape, Slice, Softmax, Sqrt, Sub, Transpose, Unsqueeze,
            Where
        );
        let model = ModelOptions::with_ops(operators).prepack_weights(true).load(onnx);
        Ok(Encoder { model: model.context("it is not a model that daybook can run")? })
    }
}
