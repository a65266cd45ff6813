use anyhow::Result;
use console::style;

use super::{Context, Status, terminal::tame};
use crate::{
    action::doctor::{Finding, Level, doctor},
    schedule::health,
};

/// Try git, the settings, the reader, each source and output and the schedules, and say how to mend what fails
#[derive(clap::Args)]
#[command(after_help = "Example:\n  daybook doctor")]
pub struct Args {}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let mut findings = doctor(context.for_pass());
        findings.extend(health::findings(context.for_pass()));
        let line = |finding: &Finding| {
            let level = match finding.level {
                Level::Ok => style("ok").green(),
                Level::Warning => style("warning").yellow(),
                Level::Fault => style("fault").red(),
            };
            format!("{level:7}  {}\n", tame(&format!("{}: {}", finding.subject, finding.text)))
        };
        context.print(&findings, || findings.iter().map(line).collect())?;
        Ok(if findings.iter().any(|finding| finding.level == Level::Fault) { Status::Failed } else { Status::Done })
    }
}
