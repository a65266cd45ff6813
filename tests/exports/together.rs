//! Several exports at once.

use serde_json::json;

use super::{counts, discord, mail, telegram, whatsapp, zipped};
use crate::support::{Studio, assert_has, line_with};

fn everything() -> Vec<(&'static str, Vec<u8>)> {
    let chat = format!("{}13/05/2026, 09:30 - Mara Ilic: old.eml (file attached)\n", whatsapp::TALK);
    let attached = mail::ASKED.replace("<1_", "<9_");
    vec![
        (
            "ChatExport/result.json",
            telegram::chat("private_group", 7, &[telegram::said(1, 0, "Mara Ilic", "hi")]).into(),
        ),
        ("ChatExport/files/old.eml", attached.clone().into()),
        ("WhatsApp Chat with crew.zip", zipped(&[("_chat.txt", chat.as_bytes()), ("old.eml", attached.as_bytes())])),
        ("discord.json", discord::channel(&[discord::said(1, 0, "hello")]).into()),
        ("mail/a.eml", mail::ASKED.into()),
        ("mail/b.eml", mail::ASKED.replace("<1_", "<2_").replace("jon@tern", "tom@north").into()),
        ("mail/c.eml", mail::ASKED.replace("<1_", "<3_").replace("From:", "Cc:").replace("To:", "From:").into()),
        ("notes.txt", b"buy milk".into()),
    ]
}

#[test]
fn a_folder_or_zip_of_exports_is_read_whole_without_their_attachments() {
    let (from_folder, from_zip, files) = (Studio::new(), Studio::new(), everything());
    files.iter().for_each(|(name, content)| _ = from_folder.export(&format!("all/{name}"), content));
    assert_eq!(counts(&from_folder.json(&["import", "all"])), (11, 11));
    let zip = zipped(&files.iter().map(|(name, content)| (*name, &content[..])).collect::<Vec<_>>());
    assert_eq!(from_zip.take("all.zip", zip), (11, 11));
    assert_eq!(from_zip.list(&["messages"]), from_folder.list(&["messages"]));

    from_folder.export("all/half.zip", b"PK\x03\x04\x14\0\0");
    let ran = from_folder.run(&["import", "all"]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["half.zip", "damaged or unfinished"]);
}

#[test]
fn a_new_vault_has_one_person_for_one_name_and_one_zone_for_all() {
    let studio = Studio::bare();
    everything().iter().for_each(|(name, content)| _ = studio.export(&format!("all/{name}"), content));
    assert_has(&studio.run(&["import", "all"]).err, &["were read as Europe/Amsterdam"]);
    let settings = studio.read("daybook.yaml");
    assert_has(line_with(&settings, "{id: Mara Ilic"), &["side: studio", "\"9\"", "mara@north.example"]);
    assert_has(line_with(&settings, "name: Jon Reyes"), &["side: client", "\"77\"", "jon@tern.example"]);
    assert_has(line_with(&settings, "north.example+tern.example"), &["project: null", "audience: client"]);
    let messages = studio.list(&["messages"]);
    let on_whatsapp = messages.iter().find(|message| message["text"] == "they are on their way").unwrap();
    assert_eq!(on_whatsapp["at"], "2026-05-13T09:20:00+02:00");
}

#[test]
fn the_order_of_imports_does_not_change_the_threads() {
    let earlier = telegram::said(1, 0, "Mara Ilic", "#request could you send the plates?");
    let mut later = telegram::said(2, 600, "Jon Reyes", "#delivery here are the plates");
    later["reply_to_message_id"] = json!(1);
    let exports = [earlier, later].map(|record| telegram::chat("private_supergroup", 7, &[record]));
    let [forwards, backwards] = [[0, 1], [1, 0]].map(|order| {
        let studio = Studio::new();
        order.into_iter().for_each(|index| _ = studio.take("result.json", &exports[index]));
        studio.list(&["entries"])
    });
    assert_eq!(forwards[1]["closes"], json!(["telegram:7/1"]));
    assert_eq!(forwards, backwards);
}

#[test]
fn slackdumps_export_and_dump_give_the_same_messages() {
    let parent = json!({"type": "message", "user": "U1", "ts": "1778655600.000100", "files": [{"name": "a.eml"}], "blocks": null});
    let reply = json!({"type": "message", "user": "U1", "ts": "1778655660.000100", "thread_ts": "1778655600.000100", "text": "hi <@U1>"});
    let users = json!([{"id": "U1", "real_name": "Mara Ilic"}]).to_string();
    let studio = Studio::new();
    studio.export("export/users.json", &users);
    studio.export("export/channels.json", json!([{"id": "C1", "name": "client"}]).to_string());
    studio.export("export/dms.json", "null");
    studio.export("export/client/2026-05-13.json", json!([parent, reply]).to_string());
    studio.export("export/client/attachments/F1-a.eml", mail::ASKED);
    studio.export("export/__uploads/F1/a.eml", mail::ASKED);
    assert_eq!(counts(&studio.json(&["import", "export"])), (2, 2));

    let (dumped, mut nested) = (Studio::new(), parent);
    nested["slackdump_thread_replies"] = json!([reply]);
    dumped.export("dump/users.json", users);
    dumped.export("dump/C1.json", json!({"channel_id": "C1", "name": "client", "messages": [nested]}).to_string());
    dumped.export("dump/C1/F1-a.eml", mail::ASKED);
    dumped.ok(&["import", "dump"]);
    assert_eq!(dumped.column("text"), ["", "hi @Mara Ilic"]);
    assert_eq!(dumped.list(&["messages"]), studio.list(&["messages"]));
}
