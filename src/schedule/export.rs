//! Units for the system's own scheduler. Each calls `run due` often and leaves the calendar to daybook, so none needs
//! making again when a schedule changes.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::json;

use super::limit;
use crate::{config::Config, deliver::fingerprint, model::words::slug, text::shell_word, vault::Vault};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum System {
    Cron,
    Systemd,
    Launchd,
    #[value(alias = "k8s")]
    Kubernetes,
}

/// A file for the system's scheduler.
#[derive(Serialize)]
pub struct Unit {
    /// The name to save it under.
    pub name: String,
    pub text: String,
}

struct Target {
    /// Letters, digits and hyphens.
    name: String,
    /// The command, word by word.
    words: Vec<String>,
    /// Says which secrets it needs.
    secrets: String,
    is_daemon: bool,
    /// When the system ends a `run due` that has not ended itself.
    seconds: u64,
}

/// With `is_daemon`, units that keep the daemon running instead.
pub fn units(system: System, vault: &Vault, config: &Config, is_daemon: bool) -> Result<Vec<Unit>> {
    let (program, root) = (std::env::current_exe()?, std::path::absolute(&vault.root)?);
    let (program, root) = (plain_path(&program)?, plain_path(&root)?);
    let name = config.studio.as_deref().map(slug).filter(|name| name.is_ascii() && !name.is_empty());
    let name = format!("daybook-{:.40}", name.unwrap_or_else(|| fingerprint(root)[..8].to_owned()));
    let verb: &[&str] = if is_daemon { &["daemon"] } else { &["run", "due"] };
    let variables: Vec<&str> = config.secret_variables().into_iter().collect();
    let target = Target {
        name: name.trim_end_matches('-').to_owned(),
        words: [program, "--vault", root].iter().chain(verb).map(|&word| word.to_owned()).collect(),
        secrets: if variables.is_empty() { "any secrets".to_owned() } else { variables.join(", ") },
        is_daemon,
        seconds: limit::from_outside()?.as_secs(),
    };
    match system {
        System::Cron | System::Kubernetes if is_daemon => bail!("--daemon is for systemd and launchd; leave it out"),
        System::Cron => Ok(vec![target.cron()]),
        System::Systemd => Ok(target.systemd()),
        System::Launchd => Ok(vec![target.launchd()]),
        System::Kubernetes => Ok(vec![target.kubernetes()?]),
    }
}

fn plain_path(path: &Path) -> Result<&str> {
    let text = path.to_str().with_context(|| format!("{} is not UTF-8; move it", path.display()))?;
    ensure!(!text.contains(char::is_control), "{text:?} has a control character, which a unit cannot hold; move it");
    Ok(text)
}

impl Target {
    /// For `sh`: takes in the file of secrets if there is one, and then runs the command.
    fn script(&self) -> String {
        let quoted: Vec<String> = self.words.iter().map(|word| shell_word(word)).collect();
        format!("set -a; f=\"$HOME/.config/{}.env\"; [ -r \"$f\" ] && . \"$f\"; exec {}", self.name, quoted.join(" "))
    }

    fn secrets_note(&self) -> String {
        format!("Put {} in ~/.config/{}.env, as NAME='value' lines.", self.secrets, self.name)
    }

    fn cron(&self) -> Unit {
        // To cron, a bare percent sign ends the command.
        let script = self.script().replace('%', "'\\%'");
        let text = format!("# Add this with `crontab -e`. {}\n* * * * * {script}\n", self.secrets_note());
        Unit { name: format!("{}.cron", self.name), text }
    }

    fn systemd(&self) -> Vec<Unit> {
        let Target { name, is_daemon, .. } = self;
        let quoted = |(nth, word): (usize, &String)| {
            let word = word.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%");
            format!("\"{}\"", if nth == 0 { word } else { word.replace('$', "$$") })
        };
        let command = self.words.iter().enumerate().map(quoted).collect::<Vec<_>>().join(" ");
        let once = format!("Type=oneshot\nSuccessExitStatus=3\nTimeoutStartSec={}", self.seconds);
        let (enabled, kind) = if *is_daemon {
            ("service", "Restart=on-failure\nRestartSec=60\nKillMode=mixed\n\n[Install]\nWantedBy=default.target")
        } else {
            ("timer", once.as_str())
        };
        let service = format!(
            "# Save in ~/.config/systemd/user, then: systemctl --user enable --now {name}.{enabled}\n\
             # To keep it running while you are logged out: loginctl enable-linger\n# {}\n\
             [Unit]\nDescription=daybook's scheduled jobs\n\n\
             [Service]\nExecStart={command}\nEnvironmentFile=-%h/.config/{name}.env\n{kind}\n",
            self.secrets_note()
        );
        let timer = "[Unit]\nDescription=Ask daybook each minute whether a job is due\n\n\
             [Timer]\nOnCalendar=minutely\nAccuracySec=5s\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n";
        let timer = (!is_daemon).then(|| Unit { name: format!("{name}.timer"), text: timer.to_owned() });
        [Unit { name: format!("{name}.service"), text: service }].into_iter().chain(timer).collect()
    }

    fn launchd(&self) -> Unit {
        let name = &self.name;
        let script = format!("exec 2>>\"$HOME/Library/Logs/{name}.log\"; {}", self.script());
        let script = crate::text::escape_markup(&script);
        let when = if self.is_daemon { "KeepAlive</key><true/>" } else { "StartInterval</key><integer>60</integer>" };
        let text = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- Save in ~/Library/LaunchAgents, then: launchctl bootstrap gui/$UID ~/Library/LaunchAgents/{name}.plist
     {} -->
<plist version="1.0">
<dict>
  <key>Label</key><string>{name}</string>
  <key>ProgramArguments</key>
  <array>
    <string>/bin/sh</string>
    <string>-c</string>
    <string>{script}</string>
  </array>
  <key>RunAtLoad</key><true/>
  <key>{when}
</dict>
</plist>
"#,
            self.secrets_note()
        );
        Unit { name: format!("{name}.plist"), text }
    }

    fn kubernetes(&self) -> Result<Unit> {
        let name = &self.name;
        let container = json!({
            "name": "daybook",
            "image": concat!("daybook:", env!("CARGO_PKG_VERSION")),
            // Status 3 means that the jobs ran and a source was down, which the journal says. It is no failed Job.
            "command": ["sh", "-c", "daybook \"$@\" || [ $? = 3 ]", "sh"],
            "args": ["--vault", "/vault", "run", "due"],
            "envFrom": [{"secretRef": {"name": name, "optional": true}}],
            "volumeMounts": [{"name": "vault", "mountPath": "/vault"}],
        });
        let pod = json!({
            "restartPolicy": "Never",
            "securityContext": {"runAsNonRoot": true, "runAsUser": 1000, "fsGroup": 1000},
            "containers": [container],
            "volumes": [{"name": "vault", "persistentVolumeClaim": {"claimName": name}}],
        });
        let job =
            json!({"spec": {"backoffLimit": 0, "activeDeadlineSeconds": self.seconds, "template": {"spec": pod}}});
        let spec = json!({"schedule": "*/5 * * * *", "concurrencyPolicy": "Forbid", "startingDeadlineSeconds": 240, "jobTemplate": job});
        let cron_job = json!({"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": name}, "spec": spec});
        let text = format!(
            "# Keep the vault, with its .daybook folder, on the PersistentVolumeClaim {name},\n\
             # and {} in the Secret {name}. Set `image` to your build of the Dockerfile.\n{}",
            self.secrets,
            serde_yaml::to_string(&cron_job)?
        );
        Ok(Unit { name: format!("{name}.yaml"), text })
    }
}
