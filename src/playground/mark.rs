//! A practice mark for the visitor's bot, with the feedback that `grade` gives.

use serde_json::json;

use super::draft::Draft;
use super::jobs::Job;
use crate::error::Result;
use crate::grading::feedback;
use crate::text::one_line;
use crate::verdict::of_refusal;

impl Job<'_> {
    pub fn mark(&self, draft: &Draft, address: Option<String>) -> Result<()> {
        let Some(rehearsal) = self.rehearsal else {
            refuse!(
                "this playground has no rubric. Ask your teacher for the address of one that has"
            );
        };
        let bot = draft.enter(self.host.scratch)?;
        if let Some(refusal) = bot.refusal().filter(|refusal| refusal.why.hides_the_bot()) {
            refuse!("{}", of_refusal(refusal));
        }
        let address = address.filter(|it| it.starts_with("http") && *it == one_line(it, 500));
        let page = self.page;
        let progress = |done, of| page.send(json!({"event": "progress", "done": done, "of": of}));
        let (marks, notes) =
            rehearsal.mark(&bot, self.host, (self.seed, address), self.cancel, progress)?;
        let most: f64 = marks.sections.iter().map(|section| section.max).sum();
        page.send(json!({
            "event": "end", "seed": self.seed, "score": marks.judged_score(), "max": most,
            "notes": notes,
            "text": feedback::text(&marks), "html": feedback::page(&marks),
        }))
    }
}
