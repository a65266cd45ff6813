//! Secrets as people and shells write them are masked, and what only looks like talk of one stays.

use serde_json::json;

use crate::support::{Studio, assert_has};

/// `⟦…⟧` is the secret, and `⏎` a line break.
const SPOKEN: &str = r#"
password:⏎⟦Zq81kfjw⟧
**Password:** ⟦Zq82kfjw⟧
Password - ⟦Zq83kfjw⟧
frame.io login: bo@kite.example⏎password - ⟦Sunny Day 42⟧
zip is locked with ⟦Tern#2026⟧
the password's ⟦Zq84kfjw⟧
I changed the password to ⟦Zq85kfjw⟧
pass: ⟦Zq86kfjw⟧
The password is ⟦Hunter2!⟧, change it
password for the review site: ⟦otter⟧
link is up, pw ⟦harbor26⟧.
PW: ⟦Tern#2026⟧
*pw*: `⟦b1ue-boat⟧`
vimeo password is "⟦harbor⟧"
the wifi password is ⟦sunflower⟧
The password for the zip is ⟦Mx7!plates⟧ and it expires on Friday
here is the link https://vimeo.example/123 (password: ⟦tern26⟧)
user: bev⏎pass: ⟦marmalade⟧
username bev password ⟦Zq91kfjw⟧
we will log in with bev / ⟦Zq92kfjw⟧ until June
login: bev@tern.example / ⟦Zq93kfjw⟧
creds are bev:⟦Zq94kfjw⟧
use ⟦Zq64kfjw⟧ as the password
⟦Zq65kfjw⟧ is the FTP password
passwords: ⟦Zq66kfjw⟧
password: ⟦harbor_tern⟧
Passcode: ⟦481516⟧
the door code is ⟦4815⟧
PIN: ⟦0420⟧
passphrase: ⟦correct horse battery staple⟧
my new password is now ⟦Zq95kfjw⟧
password → ⟦Zq96kfjw⟧
password = ⟦Zq97kfjw⟧
Passwort: ⟦Zq98kfjw⟧
mot de passe : ⟦Zq99kfjw⟧
contraseña: ⟦Zq80kfjw⟧
密码：⟦Zq79kfjw⟧
the API key is ⟦9f8e7d6c5b4a39281706f5e4⟧
licence key: ⟦ABCD-12EF-34GH-56IJ⟧
| Site | User | Password |⏎| --- | --- | --- |⏎| FTP | bev | ⟦Zq78kfjw⟧ |
"#;

const TYPED: &str = r#"
DB_PASS=⟦Zq87kfjw⟧
client_secret: ⟦Zq88kfjwZq88⟧
AWS_SECRET_ACCESS_KEY: ⟦wJalrXUtnFEMI/K7MDENG/bPxRfiCYZq89⟧
sftp://bev:⟦p@ssZq90⟧@host.example/in
postgres://app:⟦tr0ub4dor⟧@db.example:5432/shop
redis://:⟦tr0ub4dor⟧@cache.example
export API_KEY=⟦abcd1234⟧
export SMTP_PASSWORD='⟦two words⟧'
PGPASSWORD=⟦otter⟧ psql -h db.example
MYSQL_PWD=⟦otter⟧ mysql
SECRET_KEY_BASE=⟦0123456789abcdef0123456789abcdef⟧
$env:API_TOKEN = "⟦abcd1234efgh⟧"
mysql -u root -p⟦Zq71kfjw⟧ shop
sshpass -p '⟦Zq72kfjw⟧' ssh bev@host.example
curl -u bev:⟦Zq73kfjw⟧ https://api.example/v1
curl -H "Authorization: Bearer ⟦abc123def456ghi789⟧" https://api.example
curl -H 'X-Api-Key: ⟦abc123def456ghi789⟧' https://api.example
docker login -u bev -p ⟦Zq74kfjw⟧ registry.example
echo ⟦Zq75kfjw⟧ | sudo -S ls
deploy --password ⟦Zq76kfjw⟧ --verbose
deploy --token=⟦Zq77kfjwZq77⟧
zip -P ⟦plates26⟧ out.zip a.exr
aws configure set aws_secret_access_key ⟦wJalrXUtnFEMI/K7MDENG/bPxRfiCYZq89⟧
machine host.example login bev password ⟦Zq61kfjw⟧
{"user": "bev", "password": "⟦otter⟧"}
<password>⟦otter⟧</password>
Server=db;User Id=sa;Password=⟦Zq62kfjw⟧;
CREATE USER app WITH PASSWORD '⟦Zq63kfjw⟧';
const apiKey = '⟦abc123def456⟧';
//registry.example/:_authToken=⟦abc123def456⟧
https://files.example/a.png?t=⟦xoxe-1234-5678-abc⟧ next
https://a.example/f?id=7&access_token=⟦abc⟧&v=2
https://zoom.example/j/123?pwd=⟦aBc123⟧
"#;

const ORDINARY: &str = r#"
second pass: compositing
first pass: sh010_comp_v002 is up
beauty pass v003 is up
lighting pass - SH020
pass: approved
all tests pass: 128 of 128
I'll pass it to Tom tomorrow
the next pass is Friday
the password is wrong
the password is in 1Password
the password is the same as last time
password reset please
Can you resend the password? Thanks
I changed the password to something longer
Password: see my DM
the password expired on 2026-05-12
the password is case-sensitive
our secret is safe
the secret is timing
key: the boat must read as green
key frame 1001-1048
the key is consistency
key art: harbor_keyart_v12.psd
pin the message please
a token gesture
the login page is on Scene040 / Scene050
upload to the FTP in harbor/sc040/v003
the code is BLUEBIRD
project code: TERN-2026
user test with iPhone15Pro tomorrow
design token: colorPrimary500
ffmpeg -i a.mov -pass 1 -f null
--- PASS: TestLogin2Factor (0.00s)
password: db_password
token = next_token
let token = lexer.next();
password = getpass()
password = os.environ["DB_PASSWORD"]
password: String,
fn check(password: &str, token: Token) -> bool
self.password = password
api_key = settings.API_KEY
DB_PASS=$DB_PASS
password: ${{ secrets.DB_PASSWORD }}
PASSWORD_FILE=/run/secrets/db
max_tokens: 4096
cache_key = "user:42:profile"
PWD=/home/bev/shop
mkdir -p out/sc040 && ssh -p 2222 bev@host.example
docker run -u 1000 -p 8080:80 shop
git clone ssh://git@host.example:22/shop.git
https://host.example:8443/@bev/cut
pip install sk-learn-extras-for-everyone
the fix is in 9f8e7d6c5b4a39281706f5e49f8e7d6c5b4a3928
"#;

/// Made here, so that no scanner takes this file for a leak.
fn tokens() -> String {
    let starts =
        ["ghp_", "github_pat_", "glpat-", "sk-ant-", "sk_live_", "xoxb-", "AIza", "hf_", "SG.", "dop_v1_", "figd_"];
    let tokens = starts.map(|start| format!("{start}{}", "k3Xq".repeat(9)));
    let key = ["BEGIN", "END"].map(|edge| format!("-----{edge} RSA PRIVATE KEY-----")).join("⏎abc⏎");
    let others = [format!("AKIA{}", "Q".repeat(16)), key];
    tokens.iter().chain(&others).map(|token| format!("use ⟦{token}⟧ for now\n")).collect()
}

/// Each as it is written, and as it should be stored.
fn cases(lines: &str) -> Vec<(String, String)> {
    let secret = regex::Regex::new("(?s)⟦.*?⟧").unwrap();
    let lines = lines.lines().filter(|line| !line.is_empty()).map(|line| line.replace('⏎', "\n"));
    lines.map(|line| (line.replace(['⟦', '⟧'], ""), secret.replace_all(&line, "(masked)").into_owned())).collect()
}

#[track_caller]
fn assert_stored(cases: &[(String, String)], stored: &[&str]) {
    assert_eq!(cases.len(), stored.len());
    let wrong = cases.iter().zip(stored).filter(|((_, right), stored)| right != *stored);
    let wrong: Vec<String> = wrong.map(|((written, _), stored)| format!("{written:?} became {stored:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn import(cases: &[(String, String)]) -> Studio {
    let studio = Studio::new();
    let message = |(nth, (text, _)): (usize, &(String, String))| {
        let (at, labels) = (format!("2026-05-29T09:{:02}:{:02}Z", nth / 60, nth % 60), json!({"kinds": ["decision"]}));
        json!({"id": nth.to_string(), "chat": "team", "author": "tom", "at": at, "text": text, "labels": labels})
    };
    let log: String = cases.iter().enumerate().map(|case| format!("{}\n", message(case))).collect();
    studio.ok(&["import", &studio.export("log.jsonl", log)]);
    let messages = studio.list(&["messages"]);
    assert_stored(cases, &messages.iter().map(|message| message["text"].as_str().unwrap()).collect::<Vec<_>>());
    studio
}

#[test]
fn secrets_in_chat_reach_no_file_and_no_commit() {
    let studio = import(&cases(&[SPOKEN, TYPED, &tokens()].concat()));
    assert_has(&studio.section(29, 2), &["I changed the password to (masked)"]);
    assert_eq!(studio.files_with("kfjw"), [""; 0]);
    assert!(!studio.git(&["log", "-p"]).contains("kfjw"));
}

#[test]
fn ordinary_words_and_code_names_stay() {
    import(&cases(ORDINARY));
}

#[test]
fn a_masked_text_stays_as_it_is() {
    import(
        &cases(&[SPOKEN, TYPED].concat()).into_iter().map(|(_, masked)| (masked.clone(), masked)).collect::<Vec<_>>(),
    );
}

#[test]
fn a_transcript_is_masked_as_chat_is() {
    let (studio, cases) = (Studio::new(), cases(&[SPOKEN, TYPED, ORDINARY, &tokens()].concat()));
    let calls = cases.iter().map(|(text, _)| json!({"type": "tool_use", "input": {"command": text}}));
    let content: Vec<_> = calls.chain([json!({"type": "text", "text": "Done."})]).collect();
    let message = json!({"role": "assistant", "id": "m", "content": content});
    let record = json!({
        "type": "assistant", "sessionId": "a", "uuid": "1", "timestamp": "2026-05-13T09:00:00Z", "message": message,
        "env": {"DB_PASS": "otter", "render_pass": "beauty"},
    });
    let captured = studio.list(&["agent", "capture", &studio.export("a.jsonl", record.to_string())]);
    let copy: serde_json::Value = serde_json::from_str(&studio.read(captured[0]["archive"].as_str().unwrap())).unwrap();
    let calls = &copy["message"]["content"].as_array().unwrap()[..cases.len()];
    assert_stored(&cases, &calls.iter().map(|call| call["input"]["command"].as_str().unwrap()).collect::<Vec<_>>());
    assert_eq!(copy["env"], json!({"DB_PASS": "(masked)", "render_pass": "beauty"}));
}
