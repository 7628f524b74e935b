//! The `command` provider: any program that reads a prompt and answers with its exit code.

use serde::Deserialize;
use serde_json::Value;

use super::dialogue::{Dialogue, Exit, Step};
use super::{Call, Finished, lines};
use crate::model::{Outcome, Usage};

/// `EX_TEMPFAIL` and `EX_UNAVAILABLE` of sysexits.h.
const LIMITED: i32 = 75;
const OUTAGE: i32 = 69;

pub struct Plain<'a> {
    name: String,
    prompt: &'a str,
    last_line: Report,
}

/// Each field is read by itself, so that a bad one loses none of the others.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Report {
    cost_usd: Value,
    input_tokens: Value,
    output_tokens: Value,
    resets_at: Value,
}

impl<'a> Plain<'a> {
    pub fn new(call: &Call<'a>) -> Self {
        Self { name: call.name(), prompt: call.prompt, last_line: Report::default() }
    }
}

impl Dialogue for Plain<'_> {
    fn open(&mut self, steps: &mut Vec<Step>) {
        steps.extend([Step::Write(self.prompt.into()), Step::CloseInput]);
    }

    fn hear(&mut self, output: &[u8], steps: &mut Vec<Step>) {
        let Some(last) = lines::each(output).next_back() else { return };
        self.last_line = lines::object(last).unwrap_or_default();
        self.overhear(output, steps);
    }

    fn overhear(&mut self, output: &[u8], steps: &mut Vec<Step>) {
        let prose = lines::each(output).rfind(|line| !line.starts_with(b"{"));
        steps.extend(prose.map(|line| Step::activity(&lines::shown(line))));
    }

    fn finish(self: Box<Self>, exit: &Exit) -> Finished {
        let Self { name, last_line, .. } = *self;
        let outcome = match exit.code {
            0 => Outcome::Done,
            LIMITED => Outcome::Limited {
                resets_at: last_line.resets_at.as_str().and_then(|time| time.parse().ok()),
                message: exit.with_stderr(&format!("{name} reported a usage limit")),
                model: None,
            },
            OUTAGE => {
                Outcome::Outage { message: exit.with_stderr(&format!("{name} reported an outage")) }
            }
            _ => exit.failure(&name),
        };
        Finished { usage: last_line.usage(), ..outcome.into() }
    }
}

impl Report {
    fn usage(&self) -> Option<Usage> {
        let amount = |value: &Value| value.as_f64().filter(|amount| *amount >= 0.0);
        let [cost_usd, input, output] =
            [&self.cost_usd, &self.input_tokens, &self.output_tokens].map(amount);
        let tokens = |amount: Option<f64>| amount.unwrap_or(0.0) as u64;
        cost_usd.or(input).or(output).map(|_| Usage {
            cost_usd,
            covered: false,
            input_tokens: tokens(input),
            output_tokens: tokens(output),
        })
    }
}
