//! Secrets that need no name: vendors' tokens, and what has a password's place in a URL, a header or a command.

use std::{
    ops::Range,
    sync::{LazyLock, OnceLock},
};

use regex::bytes::{Regex, RegexSet};

use super::value::Value;

/// What the group `s` of a pattern is.
#[derive(Clone, Copy)]
enum Group {
    Secret,
    /// A secret if it has letters and digits.
    Jumble,
    /// A secret if it looks like a password.
    Strong,
    /// The start of a word or a quoted string, which is a secret.
    Argument,
}

/// A cue, which is quick to look for, and the pattern that is compiled once a text has the cue. A pattern without a
/// group `s` is all secret. Both match bytes, which keeps them small. `…` is the rest of a shell command.
const RULES: [(&str, &str, Group); 31] = [
    ("PRIVATE KEY", r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)", Group::Secret),
    (r"xox|xapp", r"(?:xox[a-z]|xapp)[.-][A-Za-z0-9%.-]{5,}[A-Za-z0-9]", Group::Secret),
    (
        r"\b[sr]k[-_]",
        r"\b(?:[sr]k[-_](?:live|test|prod|proj|ant)[-_][\w-]{10,}|sk[-_][\w-]*[A-Za-z0-9]{20}[\w-]*)",
        Group::Secret,
    ),
    (
        r"gh[pousr]_|github_pat_|glpat-|AIza|syt_|A[KS]IA",
        r"\b(?:(?:gh[pousr]_|github_pat_|glpat-|AIza|syt_)[\w-]{20,}(?:\.\w{2}\.\w{9}|\.\w{9}\b)?|A[KS]IA[A-Z0-9]{16})",
        Group::Secret,
    ),
    (VENDORS, VENDORS, Group::Jumble),
    (r"hf_|npm_", r"\b(?:hf|npm)_[A-Za-z0-9]{20,}", Group::Secret),
    ("eyJ", r"\b(?:[sp]k\.)?eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?", Group::Secret),
    // Telegram's bots, and Discord's.
    (r"[0-9]:AA", r"[0-9]{8,10}:AA[\w-]{30,}", Group::Secret),
    (r"\.[\w-]{6}\.[\w-]{8}", r"\b[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}", Group::Jumble),
    // Mailchimp, Mailgun, Twilio, Airtable, Azure and Terraform.
    (
        r"[0-9a-f]{12}|Q~|atlasv1",
        r"\b(?:[0-9a-f]{32}-us[0-9]{1,2}|(?:key-|SK)[0-9a-f]{32}|pat\w{14}\.[0-9a-f]{64}|[\w~.]{3}[0-9]Q~[\w~.-]{31,34}|\w{14}\.atlasv1\.[\w=-]{60,})",
        Group::Secret,
    ),
    (
        "hook",
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/webhookb2|hooks\.zapier\.com/hooks/catch)/(?<s>[\w/@-]+)",
        Group::Secret,
    ),
    // A password may hold an `@`, and a slash too unless it could be a port.
    (r"://\S*@", r#"://[^\s/:"'<>]*:(?<s>[^\s/"<>]+|[^\s/"<>]*[A-Za-z][^\s/"<>]*/[^\s"<>@]*)@"#, Group::Secret),
    (r"://\S*@", r"://(?<s>[\w-]{20,})@", Group::Jumble),
    (r":[^\s:]+@", r#"(?:^|[\s"'`=])[\w.-]+:(?<s>[^\s/"'<>]+)@[\w.-]+[:/(]"#, Group::Strong),
    (
        r"[?&#;][\w-]+=",
        r#"(?i)[?&#;](?:[\w-]*(?:token|secret|signature|password|credential|apikey|[_-]key)|key|sig|pwd?|pass|passcode|auth|jwt|rlkey|hm)=(?<s>[^\s&#;"'`<>)\\\x80-\xff]+)"#,
        Group::Secret,
    ),
    (r"(?i)bearer ", r"(?i)\bbearer +(?<s>[\w.~+/=-]{7,}[\w=])", Group::Jumble),
    (
        r"(?i)authorization",
        r#"(?i)authorization[\\"'\]]*[ \t]*[:=,][ \t\\"'`]*(?:basic|bearer|token|bot|apikey|key|ssws|oauth) +(?<s>[\w.~+/=:|-]{7,}[\w=])"#,
        Group::Secret,
    ),
    (
        r"(?i)cookie",
        r#"(?i)\bcookie[\\"']*: *[\\"']*(?<s>[\w.-]+=[^\s"'`\\;]{8,}(?:; ?[\w.-]+=[^\s"'`\\;]*)*)"#,
        Group::Secret,
    ),
    (
        r"curl|lftp|https? -",
        r#"\b(?:curl|lftp|https?)… (?:-[a-zA-Z]*[uU] ?|-a |--(?:proxy-)?user[ =]|--auth[ =])[\\"']*[^\s:,"']+[:,](?<s>[^\s"'`\\]+)"#,
        Group::Secret,
    ),
    (r"mysql|mariadb|7z|rar ", r"\b(?:mysql\w*|mariadb[\w-]*|7z[az]?|(?:un)?rar)… -p(?<s>\S)", Group::Argument),
    ("sshpass", r"\bsshpass +-p *(?<s>\S)", Group::Argument),
    (
        r"login -|login \S+ -|mongo|ncftp",
        r"\b(?:(?:docker|podman|helm registry|az|oc|cf|skopeo) login|mongo(?:sh|dump|restore|export|import)?|ncftp\w*)\b… -p[ =](?<s>\S)",
        Group::Argument,
    ),
    (
        r"zip |sqlcmd|mosquitto|ipmitool|redis-cli|ldap|-generic-password|ssh-keygen",
        r"\b(?:(?:(?:un)?zip|sqlcmd|mosquitto_[ps]ub|ipmitool)… -P|redis-cli… -a|(?:ldap[a-z]+|add-generic-password)… -w|ssh-keygen… -N) (?<s>\S)",
        Group::Argument,
    ),
    (r" -[pP]", r" (?:-[uU]|--user(?:name)?)[ =]?\S+… -[pP] ?(?<s>\S+)", Group::Strong),
    (r"smbclient|rpcclient", r#"client… -U ?["']?[^\s%]+%(?<s>[^\s"']+)"#, Group::Secret),
    ("htpasswd", r"\bhtpasswd +-[a-zA-Z]*b[a-zA-Z]* +\S+ +\S+ +(?<s>\S)", Group::Argument),
    (
        r"sudo -S|-stdin|chpasswd|with-token",
        r#"\b(?:echo|printf) +(?:-n +)?(?<s>"[^"\n]+"|'[^'\n]+'|\S+) *\|…(?:sudo -S|-stdin|chpasswd|--with-token)"#,
        Group::Argument,
    ),
    (r" pass:", r"-pass(?:in|out|word)? pass:(?<s>\S)", Group::Argument),
    (r"(?i)identified ", r#"(?i)\bidentified (?:with \w+ )?by (?<s>['"])"#, Group::Argument),
    (
        r" (?:is|as) (?:the|your|our|my) ",
        r#"(?:^|[\s"'`*])(?<s>[^\s"'`*]+)["'`*]* (?:is|as) (?:the|your|our|my) (?:\w+ )?(?:password|passcode|pw)\b"#,
        Group::Strong,
    ),
    ("SecureString", r#"ConvertTo-SecureString +(?:-String +)?(?<s>['"])"#, Group::Argument),
];

/// How the services' tokens start, and the rest of one.
const VENDORS: &str = concat!(
    r"\b(?:gl(?:dt|rt|ft|ptt|cbt|oas|imt|agent|soat|ffct)-|GR1348941|do[opr]_v1_|dp\.(?:pt|st|sa|ct)\.|dckr_pat_|pypi-AgE",
    r"|rubygems_|CLOJARS_|shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-|whsec_|SG\.|xkeysib-|ya29\.|GOCSPX-|1//0|fio-u-|figd_|lin_api_",
    r"|ntn_|ATATT3|ATBB|PMAK-|pul-|hv[sbr]\.|glsa_|glc_|sntry[su]_|NR(?:AK|II)-|pscale_(?:tkn|pw|oauth)_|sbp_|sb_secret_",
    r"|nfp_|fo1_|fm2_|HRKU-|pplx-|gsk_|xai-|r8_|ABSK|LTAI|AKCp|dapi|dt0c01\.|tskey-|ops_eyJ|AGE-SECRET-KEY-1|sl\.(?:u\.)?[A-Z]",
    r"|EAA[AMC]|CFPAT-|sq[upa]_|sgp_|tfp_|pat-(?:na|eu)1-|sha256~)[\w.=+-]{19,}[\w=]"
);

pub fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    const VALID: &str = "the patterns are fixed and valid";
    static CUES: LazyLock<RegexSet> =
        LazyLock::new(|| RegexSet::new(RULES.iter().map(|(cue, ..)| format!("(?-u){cue}"))).expect(VALID));
    static PATTERNS: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

    for index in CUES.matches(text.as_bytes()) {
        let (_, source, group) = RULES[index];
        let compile = || Regex::new(&format!("(?-u){}", source.replace('…', r"(?:\\\r?\n|[^\n|;])*?"))).expect(VALID);
        for found in PATTERNS[index].get_or_init(compile).captures_iter(text.as_bytes()) {
            let place = found.name("s").unwrap_or(found.get_match()).range();
            let place = text.floor_char_boundary(place.start)..text.ceil_char_boundary(place.end);
            let matched = Value { text: &text[place.clone()], place, is_quoted: false, after: "" };
            let secret = match group {
                Group::Secret => Some(matched),
                Group::Jumble => Some(matched).filter(|value| value.is_jumble(8) && has_long_run(value.text)),
                Group::Strong => Some(matched).filter(Value::is_strong),
                Group::Argument => Value::at(text, matched.place.start),
            };
            secrets.extend(secret.filter(|value| !value.is_stand_in()).map(|value| value.place));
        }
    }
}

/// A file's name, such as `SG.harbor_final_cut_v12.mov`, is made of short words.
fn has_long_run(text: &str) -> bool {
    let is_run = |run: &str| run.len() >= 16 || (run.len() >= 8 && run.contains(|c: char| c.is_ascii_digit()));
    text.split(['_', '-', '.']).any(is_run)
}
