//! Answers that git gave a moment ago, to questions whose answer hardly ever changes.
//! One report or landing asks the same few many times, and each would cost a process.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::model::Result;

/// Even what two commits share can change, as when a shallow clone is deepened.
const KEPT: Duration = Duration::from_secs(2);

/// Whether git said yes, and its output.
pub type Answer = (bool, Vec<u8>);

static ANSWERS: Mutex<BTreeMap<String, (Instant, Answer)>> = Mutex::new(BTreeMap::new());

/// A failure is not kept.
pub fn answer(question: String, ask: impl FnOnce() -> Result<Answer>) -> Result<Answer> {
    let answers = || ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    answers().retain(|_, (asked, _)| asked.elapsed() < KEPT);
    if let Some((_, known)) = answers().get(&question) {
        return Ok(known.clone());
    }
    let answer = ask()?;
    answers().insert(question, (Instant::now(), answer.clone()));
    Ok(answer)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Error;

    #[test]
    fn a_failure_is_asked_again_and_another_question_has_its_own_answer() {
        answer("a".into(), || Err(Error::system("No.", "Again."))).unwrap_err();
        assert_eq!(answer("a".into(), || Ok((true, vec![1]))).unwrap(), (true, vec![1]));
        assert_eq!(answer("b".into(), || Ok((false, vec![]))).unwrap(), (false, vec![]));
    }
}
