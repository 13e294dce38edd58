//! GPT-2, with the names of its published weights.

use pontoon_torch::torch::{self, nn, nn::functional as F};
use pontoon_torch::{Module, Result, Tensor};
use serde::Deserialize;

/// From `config.json`.
#[derive(Deserialize)]
pub struct Config {
    vocab_size: i64,
    n_positions: i64,
    n_embd: i64,
    n_head: i64,
    n_layer: usize,
    embd_pdrop: f64,
    attn_pdrop: f64,
    resid_pdrop: f64,
}

/// The keys and the values of the tokens so far, for one block.
pub type Past = Option<(Tensor, Tensor)>;

/// A linear layer whose weight is stored transposed.
#[derive(Module)]
struct Dense {
    weight: Tensor,
    bias: Tensor,
}

impl Dense {
    fn new(inputs: i64, outputs: i64) -> Result<Self> {
        let weight = (torch::randn(&[inputs, outputs])? * 0.02).requires_grad_()?;
        Ok(Self { weight, bias: torch::zeros(&[outputs])?.requires_grad_()? })
    }

    fn forward(&self, x: &Tensor) -> Result<Tensor> {
        F::linear_with(x, self.weight.t()?).bias(&self.bias).call()
    }
}

#[derive(Module)]
struct Attention {
    c_attn: Dense,
    c_proj: Dense,
    dropout: nn::Dropout,
    #[module(skip)]
    heads: i64,
    #[module(skip)]
    weights_dropout: f64,
}

impl Attention {
    fn forward(&self, x: &Tensor, past: &mut Past) -> Result<Tensor> {
        // [query, key or value; batch; head; token; feature]
        let all = self.c_attn.forward(x)?.unflatten(-1, &[3, self.heads, -1])?.permute(&[2, 0, 3, 1, 4])?;
        let (query, mut key, mut value) = (all.at(0)?, all.at(1)?, all.at(2)?);
        // After the first call, tokens come one at a time and see all before them.
        let is_causal = past.is_none();
        if let Some((keys, values)) = past {
            key = torch::cat_with(&[&*keys, &key]).dim(2).call()?;
            value = torch::cat_with(&[&*values, &value]).dim(2).call()?;
        }
        let dropout = if self.dropout.is_training() { self.weights_dropout } else { 0.0 };
        let mixed = F::scaled_dot_product_attention_with(query, &key, &value)
            .dropout_p(dropout)
            .is_causal(is_causal)
            .call()?;
        *past = Some((key, value));
        self.dropout.forward(self.c_proj.forward(&mixed.transpose(1, 2)?.reshape_as(x)?)?)
    }
}

#[derive(Module)]
struct Mlp {
    c_fc: Dense,
    c_proj: Dense,
    dropout: nn::Dropout,
}

#[derive(Module)]
struct Block {
    ln_1: nn::LayerNorm,
    attn: Attention,
    ln_2: nn::LayerNorm,
    mlp: Mlp,
}

impl Block {
    fn new(config: &Config) -> Result<Self> {
        let (width, dropout) = (config.n_embd, || nn::Dropout::new_p(config.resid_pdrop));
        let attn = Attention {
            c_attn: Dense::new(width, 3 * width)?,
            c_proj: Dense::new(width, width)?,
            dropout: dropout()?,
            heads: config.n_head,
            weights_dropout: config.attn_pdrop,
        };
        let mlp = Mlp {
            c_fc: Dense::new(width, 4 * width)?,
            c_proj: Dense::new(4 * width, width)?,
            dropout: dropout()?,
        };
        Ok(Self { ln_1: nn::LayerNorm::new(&[width])?, attn, ln_2: nn::LayerNorm::new(&[width])?, mlp })
    }

    fn forward(&self, x: &Tensor, past: &mut Past) -> Result<Tensor> {
        let x = x + self.attn.forward(&self.ln_1.forward(x)?, past)?;
        let wide =
            F::gelu_with(self.mlp.c_fc.forward(&self.ln_2.forward(&x)?)?).approximate("tanh").call()?;
        Ok(x + self.mlp.dropout.forward(self.mlp.c_proj.forward(&wide)?)?)
    }
}

#[derive(Module)]
pub struct Gpt2 {
    #[module(name = "transformer.wte")]
    tokens: nn::Embedding,
    #[module(name = "transformer.wpe")]
    positions: nn::Embedding,
    dropout: nn::Dropout,
    #[module(name = "transformer.h")]
    blocks: Vec<Block>,
    #[module(name = "transformer.ln_f")]
    norm: nn::LayerNorm,
    /// The same tensor as that of `tokens`.
    #[module(name = "lm_head.weight")]
    head: Tensor,
}

impl Gpt2 {
    pub fn new(config: &Config) -> Result<Self> {
        let tokens = nn::Embedding::new(config.vocab_size, config.n_embd)?;
        Ok(Self {
            head: tokens.weight(),
            tokens,
            positions: nn::Embedding::new(config.n_positions, config.n_embd)?,
            dropout: nn::Dropout::new_p(config.embd_pdrop)?,
            blocks: (0..config.n_layer).map(|_| Block::new(config)).collect::<Result<_>>()?,
            norm: nn::LayerNorm::new(&[config.n_embd])?,
        })
    }

    /// The scores for what follows each token. `pasts` starts empty, and is kept for the next call.
    fn forward(&self, tokens: &Tensor, pasts: &mut Vec<Past>) -> Result<Tensor> {
        pasts.resize_with(self.blocks.len(), || None);
        let seen = pasts[0].as_ref().map_or(Ok(0), |(keys, _)| keys.size(2))?;
        let places = torch::arange(tokens.size(1)?)? + seen;
        let mut x = self.dropout.forward(self.tokens.forward(tokens)? + self.positions.forward(places)?)?;
        for (block, past) in self.blocks.iter().zip(pasts) {
            x = block.forward(&x, past)?;
        }
        F::linear(self.norm.forward(x)?, &self.head)
    }

    /// How badly it predicts each next token of these rows.
    pub fn loss(&self, rows: &Tensor) -> Result<Tensor> {
        let scores = self.forward(&rows.at((.., ..-1))?, &mut Vec::new())?;
        F::cross_entropy(scores.flatten_with().end_dim(1).call()?, rows.at((.., 1..))?.flatten()?)
    }

    /// The likeliest token each time.
    pub fn generate(&self, prompt: &[i64], count: usize) -> Result<Vec<i64>> {
        let (mut next, mut pasts, mut made) = (torch::tensor([prompt])?, Vec::new(), Vec::new());
        for _ in 0..count {
            let token = self.forward(&next, &mut pasts)?.at((0, -1))?.argmax()?.item()?;
            made.push(token);
            next = torch::tensor([[token]])?;
        }
        Ok(made)
    }
}
