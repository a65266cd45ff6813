//! Runs BERT-like ONNX models on text.

mod any;
mod vector;
mod vocabulary;

pub use vector::{dot, unit};
pub use vocabulary::{Token, Vocabulary};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rten::{Model, ModelOptions, Value, ValueOrView, op_registry};
use rten_tensor::Tensor;

/// A model's inputs for one text, by name.
pub type Inputs = Vec<(&'static str, Value)>;

/// A loaded model.
pub struct Encoder {
    model: Model,
}

impl Encoder {
    pub fn load(onnx: &'static [u8]) -> Result<Encoder> {
        // Each operator that is listed adds to the binary. List more here when a model needs them.
        #[rustfmt::skip]
        let operators = op_registry!(
            Add, Cast, Concat, DynamicQuantizeLinear, Gelu, LayerNormalization, MatMul, MatMulInteger, Mul,
            ReduceMax, ReduceMean, Reshape, Shape, Slice, Softmax, Split, Transpose
        );
        let model = ModelOptions::with_ops(operators).prepack_weights(true).load_static_slice(onnx);
        Ok(Encoder { model: model.context("cannot load the model")? })
    }

    /// The model's first output for each text, flattened, using every core.
    ///
    /// Texts go through one at a time. A quantised model scales its numbers to the whole of its input, so in a batch a
    /// text's result would depend on its neighbours.
    pub fn run(&self, texts: Vec<Inputs>) -> Result<Vec<Vec<f32>>> {
        rten::thread_pool().run(|| texts.into_par_iter().map(|inputs| self.run_one(inputs)).collect())
    }

    fn run_one(&self, inputs: Inputs) -> Result<Vec<f32>> {
        let named = |(name, value): (&str, Value)| Ok((self.model.node_id(name)?, ValueOrView::from(value)));
        let inputs = inputs.into_iter().map(named).collect::<Result<_>>()?;
        let output = *self.model.output_ids().first().context("the model has no output")?;
        let [output] = self.model.run_n(inputs, [output], None).context("the model failed")?;
        Ok(Tensor::<f32>::try_from(output)?.into_data())
    }
}
