//! Printing figures, each beside its target.

use std::process::ExitCode;

#[derive(Default)]
pub struct Figures {
    missed: Vec<String>,
}

impl Figures {
    /// A figure that has no target of its own.
    pub fn note(&self, what: &str, value: f64, unit: &str) {
        println!("{}", row(what, value, unit).trim_end());
    }

    /// A figure that must not be above `target`.
    pub fn at_most(&mut self, what: &str, value: f64, unit: &str, target: f64) {
        self.judge(what, value, unit, &format!("at most {target}"), value <= target);
    }

    /// A figure that must not be below `target`.
    pub fn at_least(&mut self, what: &str, value: f64, unit: &str, target: f64) {
        self.judge(what, value, unit, &format!("at least {target}"), value >= target);
    }

    fn judge(&mut self, what: &str, value: f64, unit: &str, target: &str, met: bool) {
        let verdict = if met { "met" } else { "MISSED" };
        println!("{}{target} {unit}: {verdict}", row(what, value, unit));
        self.missed.extend((!met).then(|| what.to_owned()));
    }

    pub fn verdict(self) -> ExitCode {
        if self.missed.is_empty() {
            return ExitCode::SUCCESS;
        }
        println!("\nMissed: {}.", self.missed.join("; "));
        ExitCode::FAILURE
    }
}

fn row(what: &str, value: f64, unit: &str) -> String {
    format!("  {what:<56}{value:>10.2} {unit:<6}")
}
