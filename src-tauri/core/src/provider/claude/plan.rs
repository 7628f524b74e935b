//! What Claude Code's `rate_limit_info` says of a subscription.

use serde_json::Value;

use crate::model::{QuotaWindow, Timestamp};
use crate::provider::failure::{self, Failure};
use crate::provider::lines::text;

#[derive(Default)]
pub struct PlanLimits {
    /// The last one that was told. Only a subscription has any.
    info: Value,
    /// Some request was paid for on top of the subscription.
    pub overage: bool,
}

impl PlanLimits {
    pub fn learn(&mut self, info: Value) {
        let served_as_overage = info["rateLimitType"] == "overage" && info["status"] != "rejected";
        self.overage |=
            info["isUsingOverage"] == true || info["overageInUse"] == true || served_as_overage;
        self.info = info;
    }

    pub fn exists(&self) -> bool {
        !self.info.is_null()
    }

    fn rejected(&self) -> bool {
        self.info["status"] == "rejected"
    }

    pub fn resets_at(&self) -> Option<Timestamp> {
        if self.rejected() { failure::epoch(&self.info["resetsAt"]) } else { None }
    }

    /// The kind of limit that a refused request met.
    pub fn limit(&self) -> Failure {
        match model_of(text(&self.info, "/rateLimitType")) {
            Some(_) if self.rejected() => Failure::ModelLimit,
            _ => Failure::Limit,
        }
    }

    pub fn windows(&self) -> Vec<QuotaWindow> {
        let windows = self.info["unifiedWindows"].as_object().into_iter().flatten();
        let window = |(key, window): (&String, &Value)| {
            let model = model_of(key);
            let name = match model {
                Some(model) => format!("7 days, {model}"),
                None => key.replace("five_hour", "5 hours").replace("seven_day", "7 days"),
            };
            Some(QuotaWindow {
                name: name.replace('_', " "),
                used_percent: (window["utilization"].as_f64()? * 1e4).round() / 100.0,
                resets_at: failure::epoch(&window["resetsAt"]),
                model: model.map(Into::into),
            })
        };
        windows.filter_map(window).collect()
    }
}

/// The family of models to which a window is confined.
fn model_of(window: &str) -> Option<&str> {
    match window.strip_prefix("seven_day_")? {
        // The CLI itself calls this one the Fable limit.
        "overage_included" => Some("fable"),
        family => Some(family),
    }
}
