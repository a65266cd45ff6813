//! Loads a model that is not part of the program.

use anyhow::{Context, Result, ensure};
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

    /// For all-mpnet-base-v2 as its publisher has it. The graph, which `mpnet.py` writes, points into that very file.
    pub fn load_mpnet(safetensors: Vec<u8>) -> Result<Encoder> {
        ensure!(safetensors.len() == 437_971_872, "it is not the whole of all-mpnet-base-v2");
        #[rustfmt::skip]
        let operators = op_registry!(
            Add, Gather, Gelu, Gemm, LayerNormalization, MatMul, Mul, Reshape, Shape, Slice, Softmax, Sub, Transpose
        );
        let mut options = ModelOptions::with_ops(operators);
        let model = options.external_data("weights.data", safetensors).load_static_slice(include_bytes!("mpnet.onnx"));
        Ok(Encoder { model: model.context("cannot load the model")? })
    }
}
